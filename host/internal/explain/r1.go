package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// MarkR1 marks every operation from the stock specializer's report on this source, and
// returns what became of each function that it reached.
func (s *Sheet) MarkR1(report *canon.R1Report) (functions []Function) {
	reached := map[core.FunctionID]*canon.R1Function{}
	for i := range report.Functions {
		reached[report.Functions[i].ID] = &report.Functions[i]
	}
	for _, f := range s.program.Functions {
		r := reached[f.ID]
		for _, op := range operationsOf(f) {
			if r == nil {
				s.mark(op, Removed, s.nameOf(f.ID)+" is never called with these static values")
			} else {
				s.markR1(op, r.Fates[op.number])
			}
		}
		if r != nil {
			functions = append(functions, s.function(r))
		}
	}
	return functions
}

func (s *Sheet) markR1(op operation, fate canon.Fate) {
	why := cmp.Or(s.dependsOn(op), "needs a value that is not known early, or would raise")
	if callee, _, ok := op.Callee(); ok {
		why = "calls a variant of " + s.nameOf(callee)
	}
	switch fate {
	case canon.Folded:
		s.mark(op, Evaluated, "")
	case canon.Kept:
		s.mark(op, Kept, why)
	case canon.Folded | canon.Kept:
		s.mark(op, Partly, why)
	default:
		s.mark(op, Removed, "never reached with these static values")
	}
}

func (s *Sheet) function(r *canon.R1Function) Function {
	names := s.names.Function(r.ID)
	f := Function{Name: names.Name, Unfolded: r.Unfolded, Variants: []string{}, Unknown: []string{}}
	for _, v := range r.Variants {
		var known []string
		for i, argument := range v.Arguments {
			if argument != "_" {
				known = append(known, names.Locals[i].Name+" = "+argument)
			}
		}
		where := fmt.Sprintf("residual function %d", v.Residual)
		if v.Inlined {
			where = "inlined"
		}
		f.Variants = append(f.Variants, cmp.Or(strings.Join(known, ", "), "nothing known")+" ("+where+")")
	}
	for _, w := range r.Widened {
		f.Unknown = append(f.Unknown, fmt.Sprintf("`%s` was made unknown: the call on line %d changes it, and it is not marked `static`",
			names.Locals[w.Position].Name, s.lineOf(s.names.Function(w.Caller).Nodes[w.Node])))
	}
	return f
}
