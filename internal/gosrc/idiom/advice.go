package idiom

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

// Advice weighs functions, and remembers their weights.
type Advice struct {
	source   *source.Source
	isFolded func(*types.Var) bool
	weights  map[*ssa.Function]weight
}

// NewAdvice takes a test of whether a package-level variable is folded.
func NewAdvice(program *source.Source, isFolded func(*types.Var) bool) *Advice {
	return &Advice{program, isFolded, map[*ssa.Function]weight{}}
}

// IsWorthEntering reports whether a function is small, or reads something static by itself.
func (a *Advice) IsWorthEntering(function *ssa.Function) bool {
	// The body of a range over a function has no real form, so it could not be given to a real iterator.
	results := function.Signature.Results()
	givesFunction := results.Len() == 1 && gotype.IsA[*types.Signature](results.At(0).Type())
	// A real strings.Builder points to itself, and only the library can keep that from putting it on the heap.
	receiver := function.Signature.Recv()
	takesBuilder := receiver != nil && receiver.Type().String() == "*strings.Builder"
	w := a.weightOf(function)
	return w.size <= mostInlined || w.readsStatic || givesFunction || takesBuilder
}

// IsSmall reports whether a function has no loop, and is short with all that it calls.
func (a *Advice) IsSmall(function *ssa.Function) bool {
	return a.weightOf(function).size <= mostInlined
}

func (a *Advice) weightOf(function *ssa.Function) weight {
	if known, isKnown := a.weights[function]; isKnown {
		return known
	}
	if !a.source.IsEntered(function) || !source.HasBody(function) {
		return weight{}
	}
	a.weights[function] = weight{size: mostInlined + 1} // in case it is recursive
	var w weight
	for _, block := range function.Blocks {
		w.size += len(block.Instrs)
		for _, successor := range block.Succs {
			if successor.Dominates(block) {
				w.size += mostInlined
			}
		}
		for _, instruction := range block.Instrs {
			for _, used := range instruction.Operands(nil) {
				more := a.weightOfUse(*used)
				w.size, w.readsStatic = min(w.size+more.size, mostInlined+1), w.readsStatic || more.readsStatic
			}
		}
	}
	a.weights[function] = w
	return w
}

func (a *Advice) weightOfUse(used ssa.Value) weight {
	switch used := used.(type) {
	case *ssa.Function:
		return a.weightOf(used)
	case *ssa.Global:
		variable := used.Object().(*types.Var)
		isError := variable.Type() == types.Universe.Lookup("error").Type()
		return weight{readsStatic: !a.source.Standard[variable.Pkg()] && !isError && a.isFolded(variable)}
	}
	return weight{}
}

// MayBeInlined reports whether a function is about short enough for the Go compiler to inline.
func MayBeInlined(function *ssa.Function) bool {
	const mostInstructions = 40
	count := 0
	for _, block := range function.Blocks {
		count += len(block.Instrs)
	}
	return count <= mostInstructions
}
