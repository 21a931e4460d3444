package golower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/goinput"
)

// isFolded reports whether a package-level variable is shown constant, or is frozen.
func (j *job) isFolded(*types.Var) bool { return true }

// whyNotRepeatable says why a function that makes a static value cannot be called again in the user's
// program, as a clause. It is empty if the function gives the same value in every process.
func (j *job) whyNotRepeatable(*ssa.Function) string { return "" }

func fullName(variable *types.Var) string { return variable.Pkg().Path() + "." + variable.Name() }

// variable returns a pointer to a package-level variable.
func (b *builder) variable(variable *types.Var) value {
	if b.Sizes.Sizeof(variable.Type()) == 0 {
		// There is nothing to record or to assume.
		empty := func(heap *goinput.Heap) (goinput.Value, bool) {
			return heap.At(goinput.Address{}, variable.Type()), true
		}
		return b.root(variable, empty)
	}
	b.routine.variables[variable] = true
	return b.root(variable, func(heap *goinput.Heap) (goinput.Value, bool) { return heap.Variable(variable) })
}
