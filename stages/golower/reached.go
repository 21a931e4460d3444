package golower

import (
	"go/types"
	"slices"

	"github.com/nauxflow/nauxflow/internal/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/constancy"
)

// This file finds what the static values lead to in the snapshots, whether or not the lowered code goes there.

// A piece is an object of a snapshot, or a map, that code can write.
type piece struct {
	isMap  bool
	number int
}

// piecesOf returns the memory of some values, and all that they lead to.
func (j *job) piecesOf(roots []goinput.Value, heap *goinput.Heap) map[piece]bool {
	pieces := map[piece]bool{}
	add := func(v goinput.Value) {
		// Nothing can change the text of an errors.New.
		if j.Sizes.Sizeof(v.Type) > 0 && v.Type.String() != "errors.errorString" {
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

// recordedVariables lists the variables that any instance's snapshot has, each once.
func (j *job) recordedVariables() (variables []*types.Var) {
	seen := map[*types.Var]bool{}
	for i := range j.wanted.Instances {
		for _, recorded := range j.wanted.Instances[i].Snapshot.Variables {
			variable := j.Package(recorded.Package).Types.Scope().Lookup(recorded.Name).(*types.Var)
			if !seen[variable] {
				seen[variable], variables = true, append(variables, variable)
			}
		}
	}
	return variables
}

// staticRoots returns an instance's static parameters, and those of some variables that it has.
func (j *job) staticRoots(heap *goinput.Heap, variables []*types.Var) (roots []goinput.Value) {
	for _, param := range j.parameters() {
		if position := j.staticPosition(param); position >= 0 {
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

// sharesStaticMemory reports whether a variable leads to memory that a static parameter or a frozen variable leads
// to as well. The residual has its own copy of that, and would not see a write through the variable.
func (j *job) sharesStaticMemory(variable *types.Var) bool {
	if j.sharing != nil {
		return j.sharing[variable]
	}
	j.sharing = map[*types.Var]bool{}
	recorded := j.recordedVariables()
	frozen := slices.DeleteFunc(slices.Clone(recorded), func(v *types.Var) bool { return !j.isFrozen(v) })
	for _, heap := range j.heaps {
		static := j.piecesOf(j.staticRoots(heap, frozen), heap)
		for _, other := range recorded {
			root, isRecorded := heap.Variable(other)
			if !isRecorded || len(static) == 0 {
				continue
			}
			for shared := range j.piecesOf([]goinput.Value{root}, heap) {
				j.sharing[other] = j.sharing[other] || static[shared]
			}
		}
	}
	return j.sharing[variable]
}

// describeStatics tells the search for writes which memory is static, and what code that holds.
func (l *lowering) describeStatics() *constancy.Statics {
	statics := &constancy.Statics{Entry: l.entry}
	for i, param := range l.parameters() {
		if l.staticPosition(param) >= 0 {
			statics.Parameters = append(statics.Parameters, i)
		}
	}
	for _, variable := range l.recordedVariables() {
		switch {
		case l.standard[variable.Pkg()] && !l.isFrozen(variable):
		case l.constancy.WhyNotConstant(variable) == nil:
			statics.Shown = append(statics.Shown, variable)
		case l.isFrozen(variable) || l.sharesStaticMemory(variable):
			statics.Promised = append(statics.Promised, variable)
		}
	}
	variables := slices.Concat(statics.Shown, statics.Promised)
	for _, layout := range l.statics.layouts {
		for reference := range layout.heap.Reached(l.staticRoots(layout.heap, variables)) {
			l.addContent(&statics.Contents, reference, layout)
		}
	}
	return statics
}

// addContent lists what an interface or a function value holds.
func (l *lowering) addContent(contents *constancy.Contents, reference goinput.Value, in *layout) {
	t := l.canonical(reference.Type)
	_, isFunction := t.Underlying().(*types.Signature)
	switch {
	case !isFunction && !types.IsInterface(t):
	case reference.Opaque() != "" || isFunction && in.codeOf(reference.Function()) == nil:
		contents.Unknown = appendOnce(contents.Unknown, t)
	case isFunction:
		f := reference.Function()
		contents.Functions = appendOnce(contents.Functions,
			constancy.FunctionValue{Type: t, Function: in.codeOf(f), IsBound: f.Receiver != 0 && len(f.Captured) == 1})
	default:
		contents.Types = appendOnce(contents.Types, l.canonical(reference.Elem().Type))
	}
}

func appendOnce[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
