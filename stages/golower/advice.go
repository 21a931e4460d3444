package golower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/source"
)

// This file advises the specializer on a call whose arguments have nothing static in them. Only speed depends on it.

// mostInlined is how many instructions a function may have, with those that it calls, to be entered in any case.
const mostInlined = 120

// A weight sums up a function and those that it calls by name.
type weight struct {
	// size is past mostInlined if there is a loop.
	size int
	// readsStatic says that one of them uses a variable that is folded, other than an error or the library's.
	readsStatic bool
}

func (l *lowering) isWorthEntering(function *ssa.Function) bool {
	// The body of a range over a function has no real form, so it could not be given to a real iterator.
	results := function.Signature.Results()
	givesFunction := results.Len() == 1 && gotype.IsA[*types.Signature](results.At(0).Type())
	w := l.weightOf(function)
	return w.size <= mostInlined || w.readsStatic || givesFunction
}

func (l *lowering) weightOf(function *ssa.Function) weight {
	if known, isKnown := l.weights[function]; isKnown {
		return known
	}
	if !l.IsEntered(function) || !source.HasBody(function) {
		return weight{}
	}
	l.weights[function] = weight{size: mostInlined + 1} // in case it is recursive
	var w weight
	for _, block := range function.Blocks {
		w.size += len(block.Instrs)
		for _, successor := range block.Succs {
			if successor.Dominates(block) {
				w.size += mostInlined
			}
		}
		for _, instruction := range block.Instrs {
			for _, used := range operandsOf(instruction) {
				more := l.weightOfUse(used)
				w.size, w.readsStatic = min(w.size+more.size, mostInlined+1), w.readsStatic || more.readsStatic
			}
		}
	}
	l.weights[function] = w
	return w
}

func (l *lowering) weightOfUse(used ssa.Value) weight {
	switch used := used.(type) {
	case *ssa.Function:
		return l.weightOf(used)
	case *ssa.Global:
		variable := used.Object().(*types.Var)
		isError := variable.Type() == types.Universe.Lookup("error").Type()
		return weight{readsStatic: !l.Standard[variable.Pkg()] && !isError && l.isFolded(variable)}
	}
	return weight{}
}
