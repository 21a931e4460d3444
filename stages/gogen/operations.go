package gogen

import (
	"context"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/sdk"
)

// Operations returns gogen.emit and gogen.file.
func Operations() []sdk.Operation {
	return []sdk.Operation{
		{Signature: sdk.Stock("gogen.emit"), Run: runEmit},
		{Signature: sdk.Stock("gogen.file"), Run: runFile},
	}
}

func runEmit(_ context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	text, err := emit(gofile.Program{Core: inputs["program"], Names: inputs["names"]})
	if err != nil {
		return nil, err
	}
	return sdk.Artifacts{"go": text}, nil
}

func runFile(_ context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	request, err := gofile.DecodeRequest(inputs["request"])
	if err != nil {
		return nil, err
	}
	text, err := printFile(request)
	if err != nil {
		return nil, err
	}
	return sdk.Artifacts{"go": text}, nil
}
