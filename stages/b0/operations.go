package b0

import (
	"context"

	"github.com/nauxflow/nauxflow/sdk"
)

// Operations returns b0.certify.
func Operations() []sdk.Operation {
	return []sdk.Operation{{Signature: sdk.Stock("b0.certify"), Run: run}}
}

func run(_ context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	q, err := admit(inputs["source"], inputs["request"])
	if err != nil {
		return nil, err
	}
	certificate, err := certify(q)
	if err != nil {
		return nil, err
	}
	return sdk.Artifacts{"certificate": certificate}, nil
}
