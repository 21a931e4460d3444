// Command nauxflow-tidy is a stage that improves an R0 residual: it puts each constant
// where it is read. R0-D would reject the changed bytes, so a proof admits them.
package main

import (
	"context"
	"slices"

	"github.com/hashicorp/go-hclog"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/sdk"
)

func main() {
	sdk.Serve(sdk.Operation{
		Signature: sdk.Signature{
			Name: "tidy.propagate", Summary: "put each constant of the entry where it is read",
			Inputs:  []sdk.Port{{Name: "program", Kind: sdk.KindProgram}},
			Outputs: []sdk.Port{{Name: "program", Kind: sdk.KindProgram}},
		},
		Run: propagate,
	})
}

func propagate(ctx context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	p, err := canon.DecodeVerified(inputs["program"])
	if err != nil {
		return nil, diag.From(err).In("program") // diagnostics are a refusal
	}
	copies := map[core.Local]core.Operand{}
	replace := func(args []core.Operand) {
		for i, arg := range args {
			if original, ok := copies[arg.Local()]; ok && arg.IsLocal() {
				args[i] = original
			}
		}
	}
	for block := range p.Function(p.Entry).Body.Blocks() {
		for _, let := range block.Lets {
			replace(let.Value.Args)
			if let.Value.Kind == core.Use {
				copies[let.Local] = let.Value.Args[0]
			}
		}
		replace(block.Exit.Args)
		block.Lets = slices.DeleteFunc(block.Lets, func(let core.Let) bool { return let.Value.Kind == core.Use })
	}
	hclog.FromContext(ctx).Info("propagated", "constants", len(copies))
	return sdk.Artifacts{"program": canon.EncodeProgram(p)}, nil
}
