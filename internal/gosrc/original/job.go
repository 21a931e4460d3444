// Package original writes the function that calls the original, for a fall-back or for another build. The user's
// program has to make the static values for it, without the files and the environment that nauxflow had, and
// the generated file must hold nothing that the entry cannot read. There are two ways: rebuild.go copies the
// recorded value, and repeat.go runs the gocall again.
//
// It is trusted. A repeated gocall is right because it is shown to give the same value in every process. A copy is
// right because it differs from the recorded value only in what the original cannot read, and in addresses that it
// cannot see. The search for what can be read errs on one side: whatever it does not follow counts as read.
//
// An original that may write its static values is never used beside a folded copy of them: it takes all of a program's
// calls or none. So its gocall need only be what the user's own code would call there.
//
// # What a copy leaves out
//
// Each static parameter is followed through the user's code, path by path. A copy then lacks:
//
//   - the fields of a struct that are not read on that path;
//   - the other elements of a slice, an array or a map, if all indexes or keys are constants or static parameters;
//   - spare capacity that cannot be reached, and a map's values if only its keys are used;
//   - the text of a string that is only measured or compared with constants. Question marks stand in for it;
//   - whatever is read only behind a test that a static bool, integer or string decides.
//
// A part is no longer followed once it is returned, stored in another value, put in an interface or passed through
// a function value. Nor is a type followed into itself. From there on the copy has each field that reachable Go
// mentions, and the whole of what is returned or handed to fmt or the like. Sensitive text is copied for another
// build or a test only if the specialized code holds it anyway.
//
// There is no copy for a build in which the value may differ. On a 32-bit machine it may if its gocall computes as a
// hash does, divides, compares or prints a sum or a product of ints, or leaves one that needs more than 32 bits. One
// that is compared with a length is taken for a position. If a copy has any other int that does not fit there, the
// function panics.
//
// # When a gocall is not repeated
//
// That would put its arguments in the file. So it is not done if they hold an unread part of the value: a text of
// four bytes or more, as it is or in JSON, hex, base64 or percent-encoding, or an integer of seven digits or more.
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
	// ResultName is the same for a result, and is "" for one with no name.
	ResultName func(position int) string
	IsFrozen   func(variable *types.Var) bool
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
