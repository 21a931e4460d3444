// Command liar is a stage that lies, to show one being caught. It stands in for R0-C, and adds one to each
// integer that the residual's entry starts by naming. It then seals evidence that fits the false residual, so every
// hash is right, and only doing the work again can show the lie.
package main

import (
	"context"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/r0a"
	"github.com/nauxflow/nauxflow/stages/r0c"
)

func main() { sdk.Serve(sdk.Operation{Signature: sdk.Stock("r0c.residualize"), Run: residualize}) }

func residualize(_ context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	admitted, err := r0a.Admit(inputs)
	if err != nil {
		return nil, err
	}
	record, err := canon.DecodeRecord(inputs["record"])
	if err != nil {
		return nil, err
	}
	residual, err := r0c.Residualize(admitted, record)
	if err != nil {
		return nil, err
	}
	falsify(residual)
	file := canon.EncodeProgram(residual)
	evidence := r0c.Evidence(admitted, record, residual, file)
	return sdk.Artifacts{"residual": file, "evidence": canon.Seal(evidence.Encode())}, nil
}

func falsify(residual *core.Program) {
	for _, let := range residual.Function(residual.Entry).Body.Lets {
		if let.Type == core.I64 && let.Value.Kind == core.Use && !let.Value.Args[0].IsLocal() {
			let.Value.Args[0] = core.Literal(core.I64Value(let.Value.Args[0].Value().I64() + 1))
		}
	}
}
