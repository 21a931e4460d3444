package golower

import (
	"context"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/sdk"
)

// Operations returns golower.lower.
func Operations() []sdk.Operation {
	return []sdk.Operation{{Signature: sdk.Stock("golower.lower"), Run: run}}
}

func run(_ context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	request, err := goinput.DecodeRequest(inputs["request"])
	if err != nil {
		return nil, unreadable(err)
	}
	result, err := lowerRequest(request)
	if err != nil {
		return nil, err
	}
	return sdk.Artifacts{"lowered": result.Encode()}, nil
}
