package r0b

import (
	"context"

	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/r0a"
)

// Operations returns r0b.evaluate and r0b.evaluate_local.
func Operations() []sdk.Operation {
	return []sdk.Operation{offer("r0b.evaluate", Evaluate), offer("r0b.evaluate_local", evaluateLocal)}
}

func offer[R interface{ Encode() []byte }](name string, evaluate func(*r0a.Admitted) (R, error)) sdk.Operation {
	admitAndRun := func(_ context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
		admitted, err := r0a.Admit(inputs)
		if err != nil {
			return nil, err
		}
		record, err := evaluate(admitted)
		if err != nil {
			return nil, err
		}
		return sdk.Artifacts{"record": record.Encode()}, nil
	}
	return sdk.Operation{Signature: sdk.Stock(name), Run: admitAndRun}
}
