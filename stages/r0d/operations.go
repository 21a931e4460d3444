package r0d

import (
	"context"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/r0a"
)

// Operations returns r0d.validate.
func Operations() []sdk.Operation {
	return []sdk.Operation{{Signature: sdk.Stock("r0d.validate"), Run: run}}
}

func run(_ context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	// The inputs are hashed while the replay runs. The verdict is given only if that succeeds.
	verdict := make(chan *canon.Verdict, 1)
	go func() { verdict <- canon.Admit("r0d.validate", inputs, 0) }()
	admitted, err := r0a.Admit(inputs)
	if err != nil {
		return nil, err
	}
	steps, err := validate(admitted, inputs["residual"], inputs["evidence"])
	if err != nil {
		return nil, err
	}
	v := <-verdict
	v.Steps = steps
	return sdk.Artifacts{"verdict": v.Encode()}, nil
}
