package difftest

import (
	"context"
	"encoding/binary"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/internal/layer"
)

// Operations returns difftest.compare.
func Operations() []sdk.Operation {
	return []sdk.Operation{{Signature: sdk.Stock("difftest.compare"), Run: run}}
}

func run(_ context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	source, declaration, err := canon.DecodeDeclared(inputs["source"], inputs["declaration"])
	if err != nil {
		return nil, err
	}
	residual, err := canon.DecodeVerified(inputs["residual"])
	if err != nil {
		return nil, layer.Place("residual", err)
	}
	// An operation is pure, so its seed has to come from its inputs.
	identity := canon.HashOf(inputs["residual"])
	report, err := compare(source, residual, declaration, binary.BigEndian.Uint64(identity[:]))
	if err != nil {
		return nil, err
	}
	return sdk.Artifacts{"report": report.Encode()}, nil
}
