package gogen

import (
	"context"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/internal/layer"
)

// Operations returns gogen.emit.
func Operations() []sdk.Operation {
	return []sdk.Operation{{Signature: sdk.Stock("gogen.emit"), Run: run}}
}

func run(_ context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	program, err := canon.DecodeVerified(inputs["program"])
	if err != nil {
		return nil, layer.Place("residual", err)
	}
	names := &core.Names{}
	if file, ok := inputs["names"]; ok {
		if names, err = canon.DecodeNames(file); err != nil {
			return nil, layer.Place("names", err)
		}
	}
	text, err := emit(program, canon.HashOf(inputs["program"]), names)
	if err != nil {
		return nil, err
	}
	return sdk.Artifacts{"go": text}, nil
}
