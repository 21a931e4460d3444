// Package original writes the function that calls the original, for a fall-back or for another build. The user's
// program has to make the static values for it, without the files and the environment that nauxflow had, and
// the generated file must hold nothing that the entry cannot read. There are two ways: rebuild.go copies the
// recorded value, and repeat.go runs the gocall again.
//
// It is trusted. A repeated gocall is right because it is shown to give the same value in every process. A copy is
// right because it differs from the recorded value only in what the original cannot read, and in addresses that it
// cannot see. The search for what can be read errs on one side: whatever it does not follow counts as read.
package original

import (
	"fmt"
	"go/types"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/nauxflow/nauxflow/internal/gosrc/constancy"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
)

// An Input is one specialization, with the program that it is of.
type Input struct {
	*goinput.Program
	// Standard has the packages of the standard library.
	Standard  map[*types.Package]bool
	Constancy *constancy.Program

	Wanted *goinput.Specialization
	Entry  *ssa.Function
	// Heaps has one for each instance.
	Heaps []*goinput.Heap

	// StaticPosition returns which of an instance's statics a parameter is, or -1.
	StaticPosition func(param *types.Var) int
	// ArgumentName returns what the generated function calls a parameter. A receiver is at position 0.
	ArgumentName func(position int) string
	IsFrozen     func(variable *types.Var) bool
	// LiteralAt returns the function literal at a place, or nil.
	LiteralAt func(place goinput.Place) *ssa.Function
}

type job struct {
	Input
	// params are the entry's, with its receiver.
	params         []*types.Var
	canonicalTypes typeutil.Map
}

// A file is the glue's second file, which has imports of its own.
type file struct {
	*job
	*spell.Namer
}

// canonical returns one and the same Type for all types that are identical to t. It is no alias.
func (j *job) canonical(t types.Type) types.Type {
	if known, ok := j.canonicalTypes.At(t).(types.Type); ok {
		return known
	}
	t = types.Unalias(t)
	j.canonicalTypes.Set(t, t)
	return t
}

// isStandard reports whether a function belongs to the standard library.
func (j *job) isStandard(function *ssa.Function) bool {
	for function.Parent() != nil {
		function = function.Parent()
	}
	return function.Object() != nil && j.Standard[function.Object().Pkg()]
}

// method returns the function that a concrete type has for a method, or nil.
func (j *job) method(receiver types.Type, declaredIn *types.Package, name string) *ssa.Function {
	selection := j.Entry.Prog.MethodSets.MethodSet(receiver).Lookup(declaredIn, name)
	if selection == nil {
		return nil
	}
	return j.Entry.Prog.MethodValue(selection)
}

// code formats a piece of Go.
func code(format string, args ...any) string { return fmt.Sprintf(format, args...) }

func template(format string, args ...any) string { return spell.Template(format, args...) }

// isReference also holds for nil itself.
func isReference(t types.Type) bool {
	return gotype.IsReference(t) || gotype.IsKind(t, types.UntypedNil)
}
