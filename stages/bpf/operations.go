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

func run(_ context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	filter, err := importFilter(inputs["program"])
	if err != nil {
		return nil, err
	}
	return sdk.Artifacts{"value": canon.EncodeValue(filter)}, nil
}
