package r0a

import (
	"context"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/b0"
	"github.com/nauxflow/nauxflow/stages/internal/layer"
)

// Operations returns r0a.admit.
func Operations() []sdk.Operation {
	return []sdk.Operation{{Signature: sdk.Stock("r0a.admit"), Run: run}}
}

func run(_ context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	certified, err := b0.Verify(inputs["source"], inputs["b0_request"], inputs["certificate"])
	if err != nil {
		return nil, err
	}
	declaration, err := canon.DecodeDeclaration(inputs["declaration"])
	if err != nil {
		return nil, layer.Place("declaration", err)
	}
	q := newRequest(certified, declaration.Slots, declaration.R0)
	if err := check(certified, q); err != nil {
		return nil, err
	}
	return sdk.Artifacts{"request": q.Encode()}, nil
}
