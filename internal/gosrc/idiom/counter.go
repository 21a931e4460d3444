package idiom

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// ProgramCounter returns the variable that indexes a slice, if a loop takes its next value from a field of the element
// that it has picked, as in pc = code[pc].next. It is nil for any other index. Only speed depends on it.
func ProgramCounter(element *ssa.IndexAddr) *ssa.Phi {
	counter, isVariable := element.Index.(*ssa.Phi)
	if !isVariable {
		return nil
	}
	seen := map[*ssa.Phi]bool{}
	var comesFromElement func(v ssa.Value) bool
	comesFromElement = func(v ssa.Value) bool {
		switch v := v.(type) {
		case *ssa.Phi:
			isNew := !seen[v]
			seen[v] = true
			return isNew && slices.ContainsFunc(v.Edges, comesFromElement)
		case *ssa.Convert:
			return comesFromElement(v.X)
		case *ssa.UnOp:
			field, isField := v.X.(*ssa.FieldAddr)
			return isField && field.X == element
		}
		return false
	}
	if !comesFromElement(counter) {
		return nil
	}
	return counter
}

// PicksCallee reports whether an element is loaded only to be called, as in nodes[i].Eval(env) or steps[i](state).
// Only speed depends on it.
func PicksCallee(element *ssa.IndexAddr) bool {
	load, isLoad := onlyUserOf(element).(*ssa.UnOp)
	if !isLoad {
		return false
	}
	call, isCall := onlyUserOf(load).(*ssa.Call)
	return isCall && call.Call.Value == load
}
