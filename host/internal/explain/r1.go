package explain

import (
	"cmp"
	"fmt"
	"slices"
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
				s.markR1(op, r.Fates[op.number], s.whyLookup(op, r.Lookups))
			}
		}
		if r != nil {
			functions = append(functions, s.function(r))
		}
	}
	return functions
}

// whyLookup says why an operation still reads static data at an unknown index, or returns "" if it does not.
func (s *Sheet) whyLookup(op operation, lookups []canon.R1Lookup) string {
	const still = "static data is still read at an unknown index, "
	if op.Let == nil {
		return ""
	}
	let := uint32(op.number - 1) // an rvalue comes right after its Let
	i, found := slices.BinarySearchFunc(lookups, let, func(l canon.R1Lookup, node uint32) int {
		return cmp.Compare(l.Node, node)
	})
	if !found {
		return ""
	}
	lookup := lookups[i]
	if lookup.TooManyValues {
		return fmt.Sprintf(still+"because `%s` of %s takes too many values to specialize for each",
			s.parameterName(lookup.Function, lookup.Position), s.nameOf(lookup.Function))
	}
	return still + "which " + cmp.Or(s.dependsOn(op), "depends on the dynamic input")
}

func (s *Sheet) parameterName(function core.FunctionID, position uint32) string {
	names := s.names.Function(function)
	if names == nil || int(position) >= len(names.Locals) {
		return fmt.Sprintf("parameter %d", position+1)
	}
	return names.Locals[position].Name
}

func (s *Sheet) markR1(op operation, fate canon.Fate, whyLookup string) {
	why := cmp.Or(whyLookup, s.dependsOn(op), "needs a value that is not known early, or would raise")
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
				known = append(known, s.parameterName(r.ID, uint32(i))+" = "+argument)
			}
		}
		where := fmt.Sprintf("residual function %d", v.Residual)
		if v.Inlined {
			where = "inlined"
		}
		f.Variants = append(f.Variants, cmp.Or(strings.Join(known, ", "), "nothing known")+" ("+where+")")
	}
	for _, w := range r.Widened {
		call := s.names.Function(w.Caller).Nodes[w.Node]
		f.Unknown = append(f.Unknown, fmt.Sprintf("`%s` was made unknown: the call on line %d changes it",
			s.parameterName(r.ID, w.Position), s.lineOf(call)))
	}
	return f
}
