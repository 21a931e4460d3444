package r0c

import (
	"context"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/internal/layer"
	"github.com/nauxflow/nauxflow/stages/r0a"
)

// Operations returns r0c.residualize and r0c.substitute.
func Operations() []sdk.Operation {
	return []sdk.Operation{offer("r0c.residualize", runC2), offer("r0c.substitute", runC1)}
}

func offer(name string, run func(*r0a.Admitted, *canon.Record) (sdk.Artifacts, error)) sdk.Operation {
	admitAndRun := func(_ context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
		admitted, err := r0a.Admit(inputs)
		if err != nil {
			return nil, err
		}
		record, err := canon.DecodeRecord(inputs["record"])
		if err != nil {
			return nil, layer.Place("r0b.record", err)
		}
		return run(admitted, record)
	}
	return sdk.Operation{Signature: sdk.Stock(name), Run: admitAndRun}
}

func runC2(a *r0a.Admitted, record *canon.Record) (sdk.Artifacts, error) {
	residual, err := Residualize(a, record)
	if err != nil {
		return nil, err
	}
	file := canon.EncodeProgram(residual)
	return sdk.Artifacts{"residual": file, "evidence": canon.Seal(Evidence(a, record, residual, file).Encode())}, nil
}

func runC1(a *r0a.Admitted, record *canon.Record) (sdk.Artifacts, error) {
	j, err := newJob(a, record)
	if err != nil {
		return nil, err
	}
	residual, err := j.substitute()
	if err != nil {
		return nil, err
	}
	return sdk.Artifacts{"residual": canon.EncodeProgram(residual)}, nil
}
