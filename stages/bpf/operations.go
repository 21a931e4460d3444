package bpf

import (
	"context"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/sdk"
)

// Operations returns bpf.import.
func Operations() []sdk.Operation {
	return []sdk.Operation{{Signature: sdk.Stock("bpf.import"), Run: run}}
}

func run(ctx context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	filter, warnings, err := importFilter(inputs["program"])
	if err != nil {
		return nil, err
	}
	sdk.Warn(ctx, warnings...)
	return sdk.Artifacts{"value": canon.EncodeValue(filter)}, nil
}
