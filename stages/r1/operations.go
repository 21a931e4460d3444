package r1

import (
	"context"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/sdk"
)

// Operations returns r1.specialize.
func Operations() []sdk.Operation {
	return []sdk.Operation{{Signature: sdk.Stock("r1.specialize"), Run: runSpecialize}}
}

func runSpecialize(_ context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	source, declaration, err := canon.DecodeDeclared(inputs["source"], inputs["declaration"])
	if err != nil {
		return nil, err
	}
	r, err := specialize(source, declaration)
	if err != nil {
		return nil, err
	}
	return sdk.Artifacts{
		"residual": canon.EncodeProgram(r.residual), "witness": r.witness.Encode(), "report": r.report.Encode(),
	}, nil
}
