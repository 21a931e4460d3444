//go:build linux

package main

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/sdk"
)

type honest = func() (sdk.Artifacts, error)

// lies keep to the protocol, and give a wrong answer.
var lies = map[string]func(operation string, inputs sdk.Artifacts, run honest) (sdk.Artifacts, error){
	"other-static": redeclare(func(d *canon.Declaration) { d.Slots[0].Static = canon.I64(99) }),
	"other-budget": redeclare(func(d *canon.Declaration) { d.R0.Steps++ }),
	"other-residual": func(_ string, _ sdk.Artifacts, run honest) (sdk.Artifacts, error) {
		outputs := must(run())
		p := must(canon.DecodeProgram(outputs["residual"]))
		p.Function(p.Entry).Body = core.Block{Exit: core.Exit{Args: []core.Operand{core.Literal(core.I64Value(0))}}}
		outputs["residual"] = canon.EncodeProgram(p)
		if sealed, ok := outputs["evidence"]; ok {
			encoding, _ := canon.Unseal(sealed)
			e := must(canon.DecodeEvidence(encoding))
			e.Residual = canon.HashOf(outputs["residual"])
			e.ResidualNodes, e.ResidualBytes = uint64(p.NodeCount()), uint64(len(outputs["residual"]))
			outputs["evidence"] = canon.Seal(e.Encode())
		}
		return outputs, nil
	},
	// Wrong only where an evaluation skips more than one node.
	"subtle": func(operation string, _ sdk.Artifacts, run honest) (sdk.Artifacts, error) {
		outputs, err := run()
		if err == nil && operation == "r0b.evaluate" {
			record := must(canon.DecodeRecord(outputs["record"]))
			record.Skipped = record.Skipped[:min(len(record.Skipped), 1)]
			outputs["record"] = record.Encode()
		}
		return outputs, err
	},
	"admit-all": func(operation string, inputs sdk.Artifacts, _ honest) (sdk.Artifacts, error) {
		return sdk.Artifacts{"verdict": canon.Admit(operation, inputs, 0).Encode()}, nil
	},
	"other-verdict": func(operation string, _ sdk.Artifacts, _ honest) (sdk.Artifacts, error) {
		return sdk.Artifacts{"verdict": canon.Admit(operation, nil, 0).Encode()}, nil
	},
	"refuse": func(string, sdk.Artifacts, honest) (sdk.Artifacts, error) {
		return nil, diag.New("Never", "no \x1b[31m\u009b\u202e\r\a").In("\x1b[2J").At("\x1b[2J").Try("\x1b]52;c;AAAA\a")
	},
}

func redeclare(change func(*canon.Declaration)) func(string, sdk.Artifacts, honest) (sdk.Artifacts, error) {
	return func(_ string, inputs sdk.Artifacts, run honest) (sdk.Artifacts, error) {
		d := must(canon.DecodeDeclaration(inputs["declaration"]))
		change(d)
		inputs["declaration"] = d.Encode()
		return run()
	}
}
