// Package reach finds what the static values of a specialization lead to in its snapshots, whether or not the lowered
// code goes there: which other variables share that memory, and which code its interfaces and functions hold.
//
// It is trusted. It is right because it follows every reference that was recorded, and counts one that was not as
// holding any code.
package reach

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/constancy"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/original"
)

// Statics are the static parameters and the recorded variables of all the instances of a specialization.
type Statics struct {
	original.Input
	// Variables lists those that any instance's snapshot has, each once.
	Variables []*types.Var

	params []*types.Var
	// sharing is made on first need.
	sharing map[*types.Var]bool
}

// New returns the statics of a specialization.
func New(input original.Input) *Statics {
	s := &Statics{Input: input, params: goinput.ParametersOf(input.Entry.Object().(*types.Func))}
	seen := map[*types.Var]bool{}
	for i := range s.Wanted.Instances {
		for _, recorded := range s.Wanted.Instances[i].Snapshot.Variables {
			variable := s.Package(recorded.Package).Types.Scope().Lookup(recorded.Name).(*types.Var)
			if !seen[variable] {
				seen[variable], s.Variables = true, append(s.Variables, variable)
			}
		}
	}
	return s
}

// VariablesOf lists the variables that one instance's snapshot has.
func (s *Statics) VariablesOf(heap *goinput.Heap) []*types.Var {
	return slices.DeleteFunc(slices.Clone(s.Variables), func(variable *types.Var) bool {
		_, isRecorded := heap.Variable(variable)
		return !isRecorded
	})
}

// roots returns an instance's static parameters, and those of some variables that it has.
func (s *Statics) roots(heap *goinput.Heap, variables []*types.Var) (roots []goinput.Value) {
	for _, param := range s.params {
		if position := s.StaticPosition(param); position >= 0 {
			roots = append(roots, heap.Parameter(position, param.Type()))
		}
	}
	for _, variable := range variables {
		if root, isRecorded := heap.Variable(variable); isRecorded {
			roots = append(roots, root)
		}
	}
	return roots
}

// A piece is an object of a snapshot, or a map, that code can write.
type piece struct {
	isMap  bool
	number int
}

// piecesOf returns the memory of some values, and all that they lead to.
func (s *Statics) piecesOf(roots []goinput.Value, heap *goinput.Heap) map[piece]bool {
	pieces := map[piece]bool{}
	add := func(v goinput.Value) {
		// Nothing can change the text of an errors.New.
		if s.Sizes.Sizeof(v.Type) > 0 && v.Type.String() != "errors.errorString" {
			pieces[piece{number: v.Address.Object}] = true
		}
	}
	for _, root := range roots {
		add(root)
	}
	for reference := range heap.Reached(roots) {
		switch reference.Type.Underlying().(type) {
		case *types.Interface: // what it holds cannot be written
		case *types.Map:
			pieces[piece{isMap: true, number: reference.Identity()}] = true
		default:
			for _, target := range heap.Targets(reference) {
				add(target)
			}
		}
	}
	return pieces
}

// SharesMemory reports whether a variable leads to memory that a static parameter or a frozen variable leads to as
// well. The residual has its own copy of that, and would not see a write through the variable.
func (s *Statics) SharesMemory(variable *types.Var) bool {
	if s.sharing != nil {
		return s.sharing[variable]
	}
	s.sharing = map[*types.Var]bool{}
	frozen := slices.DeleteFunc(slices.Clone(s.Variables), func(v *types.Var) bool { return !s.IsFrozen(v) })
	for _, heap := range s.Heaps {
		static := s.piecesOf(s.roots(heap, frozen), heap)
		for _, other := range s.Variables {
			root, isRecorded := heap.Variable(other)
			if !isRecorded || len(static) == 0 {
				continue
			}
			for shared := range s.piecesOf([]goinput.Value{root}, heap) {
				s.sharing[other] = s.sharing[other] || static[shared]
			}
		}
	}
	return s.sharing[variable]
}

// Code is what the lowering knows of the types and functions in a snapshot.
type Code struct {
	// Canonical returns one and the same Type for all types that are identical.
	Canonical func(types.Type) types.Type
	// Of returns the code of a function value, or nil if that is not known.
	Of func(*goinput.Heap, *goinput.Function) *ssa.Function
}

// Describe tells the search for writes which memory is static, and what code that holds.
func (s *Statics) Describe(code Code) *constancy.Statics {
	described := &constancy.Statics{Entry: s.Entry}
	for i, param := range s.params {
		if s.StaticPosition(param) >= 0 {
			described.Parameters = append(described.Parameters, i)
		}
	}
	for _, variable := range s.Variables {
		switch {
		case s.Standard[variable.Pkg()] && !s.IsFrozen(variable):
		case s.Constancy.WhyNotConstant(variable) == nil:
			described.Shown = append(described.Shown, variable)
		case s.IsFrozen(variable) || s.SharesMemory(variable):
			described.Promised = append(described.Promised, variable)
		}
	}
	variables := slices.Concat(described.Shown, described.Promised)
	for _, heap := range s.Heaps {
		for reference := range heap.Reached(s.roots(heap, variables)) {
			code.addContent(&described.Contents, reference, heap)
		}
	}
	return described
}

// addContent lists what an interface or a function value holds.
func (c Code) addContent(contents *constancy.Contents, reference goinput.Value, heap *goinput.Heap) {
	t := c.Canonical(reference.Type)
	_, isFunction := t.Underlying().(*types.Signature)
	switch {
	case !isFunction && !types.IsInterface(t):
	case reference.Opaque() != "" || isFunction && c.Of(heap, reference.Function()) == nil:
		contents.Unknown = appendOnce(contents.Unknown, t)
	case isFunction:
		f := reference.Function()
		isBound := f.Receiver != 0 && len(f.Captured) == 1
		contents.Functions = appendOnce(contents.Functions,
			constancy.FunctionValue{Type: t, Function: c.Of(heap, f), IsBound: isBound})
	default:
		contents.Types = appendOnce(contents.Types, c.Canonical(reference.Elem().Type))
	}
}

func appendOnce[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
