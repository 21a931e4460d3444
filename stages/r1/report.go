package r1

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// report says what became of each function that was reached.
func (s *specializer) report() *canon.R1Report {
	report := &canon.R1Report{Steps: s.steps}
	for i := range s.functions {
		if f := &s.functions[i]; f.calls > 0 || f == s.entry.function {
			report.Functions = append(report.Functions, f.report())
		}
	}
	return report
}

func (f *function) report() canon.R1Function {
	report := canon.R1Function{ID: f.original.ID, Unfolded: f.unfolded, Fates: f.fates}
	number := 0
	for n := range f.Nodes() {
		if n.Kind != core.TermNode {
			f.fates[number] = f.fates[number-1]
		}
		number++
	}
	for _, v := range f.variants {
		arguments := make([]string, len(v.args))
		for i, arg := range v.args {
			arguments[i] = arg.describe(f.Params[i].Type)
		}
		report.Variants = append(report.Variants, canon.R1Variant{Inlined: v.inlined, Residual: v.id, Arguments: arguments})
	}
	for _, p := range f.params {
		if p.wasKnown {
			by := p.widenedBy
			report.Widened = append(report.Widened, canon.R1Widening{Position: uint32(p.position), Caller: by.function.original.ID, Node: uint32(by.node)})
		}
	}
	return report
}
