// Package route lets a generated file get at run time to the real thing that a static value stands for: the pointer
// that it returns, the slice that it gives to a kept call, or the error that it compares with.
//
// A route starts at a root, and goes by fields, elements, entries, pointers and interfaces. The lowering finds the
// routes in the snapshot with a [Finder]. The host has [Write] turn those that a residual needs into Go.
//
// A search ends after 100,000 references. The rest of so large a value has no route, and R1 keeps the entry instead.
//
// It is trusted. It is right because a root is at run time as it was recorded: it is a variable that is folded, or a
// static parameter that is made once, for the original too. So the same steps lead to the same thing. Each step is
// checked by Go or by package reflect, and none uses an offset or makes a slice longer than Go allows. A parameter
// may be made as a copy, which lacks some parts and has others twice. copies.go says which of those will do.
package route

import (
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
)

// Roots are where the routes of one instance may start.
type Roots struct {
	// Variables has all that are in the snapshot, and IsFolded says which are always as they are there.
	Variables []*types.Var
	IsFolded  func(*types.Var) bool
	// Parameters returns the static parameters that the generated file can make. It is called only if need be.
	Parameters func() []Parameter
	// StandAlone says that the generated file is outside the source package.
	StandAlone bool
}

// A Parameter is a static parameter, as the generated file can make it.
type Parameter struct {
	Name  string
	Value goinput.Value
	// Address is the Go that makes it, once, and points to it.
	Address string
	// Copy says what a copy of it has. It is nil if there can be no copy.
	Copy Part
	// CanRepeat says that it can be made again as it was at first.
	CanRepeat bool
}

// A Finder finds routes in one snapshot.
type Finder struct {
	program *goinput.Program
	heap    *goinput.Heap
	roots   Roots
	*steps

	// searches are in the order of preference. Each is made when those before it have failed.
	searches      []*search
	hasParameters bool
	// isCopyTooLarge says that the search of a copy was given up.
	isCopyTooLarge bool
	// inVariables has the objects that any variable leads to, once that is needed.
	inVariables map[int]bool

	sizes          map[types.Type]int64
	canonicalTypes map[types.Type]types.Type
	identical      typeutil.Map
}

// NewFinder returns a Finder that writes Go with the names of a glue's first file. standard has the packages of the
// standard library.
func NewFinder(
	program *goinput.Program, standard map[*types.Package]bool, names *spell.Namer, heap *goinput.Heap, roots Roots,
) *Finder {
	f := &Finder{
		program: program, heap: heap, roots: roots, steps: newSteps(names, standard),
		sizes: map[types.Type]int64{}, canonicalTypes: map[types.Type]types.Type{},
	}
	var variables []*anchor
	for _, variable := range roots.Variables {
		if names.CanRefer(variable) && roots.IsFolded(variable) {
			value, _ := heap.Variable(variable)
			variables = append(variables, &anchor{first: value, count: 1, route: &route{step: f.variable(variable)}})
		}
	}
	f.searches = []*search{f.newSearch(variables, withoutReflect), f.newSearch(variables, withReflect)}
	if roots.StandAlone {
		f.searches = append(f.searches, f.ownErrors())
	}
	return f
}

// CanFind reports whether there is a route to a place, for a pointer to it or a slice that starts there.
func (f *Finder) CanFind(place goinput.Value) bool { return f.find(place) != nil }

// CanFindHeld reports whether there is a route to the value that a place holds.
func (f *Finder) CanFindHeld(place goinput.Value) bool { return f.findHeld(place) != nil }

func (f *Finder) find(place goinput.Value) *route {
	return f.first(func(s *search) *route { return s.routeTo(place) })
}

func (f *Finder) findHeld(place goinput.Value) *route {
	return f.first(func(s *search) *route {
		if found := s.routeTo(place); found != nil {
			return found
		}
		return s.routeToHolder(place)
	})
}

// first returns the first route that any search gives.
func (f *Finder) first(try func(*search) *route) *route {
	for i := 0; ; i++ {
		if i == len(f.searches) && !f.hasParameters {
			f.addParameters()
		}
		if i == len(f.searches) {
			return nil
		}
		// Mere size is no reason to repeat a gocall, and so to give its arguments away.
		if f.isCopyTooLarge && i >= len(f.searches)-searchesOfRepeated {
			return nil
		}
		if found := try(f.searches[i]); found != nil {
			return found
		}
	}
}

// searchesOfRepeated counts the last searches that addParameters adds.
const searchesOfRepeated = 2

// addParameters prefers a copy, which gives away no arguments of a gocall. Its routes are right in the other way too.
func (f *Finder) addParameters() {
	f.hasParameters = true
	var repeated []*anchor
	for _, parameter := range f.roots.Parameters() {
		root := anchor{first: parameter.Value, count: 1}
		if parameter.Copy != nil {
			copied := root
			copied.route, copied.part = &route{step: f.parameter(parameter, "")}, parameter.Copy
			f.searches = append(f.searches, f.newSearch([]*anchor{&copied}, inCopy))
		}
		if parameter.CanRepeat {
			const why = "the generated function needs a part of it that a copy would not have"
			root.route = &route{step: f.parameter(parameter, why)}
			repeated = append(repeated, &root)
		}
	}
	f.searches = append(f.searches, f.newSearch(repeated, withoutReflect), f.newSearch(repeated, withReflect))
}

// ownErrors gives a file that stands alone its own copy of each error that is from errors.New and that only
// unexported variables of the source package lead to. Its callers cannot name the original, to tell the two apart.
func (f *Finder) ownErrors() *search {
	var private, public []*types.Var
	for _, variable := range f.roots.Variables {
		if variable.Exported() || variable.Pkg() != f.program.Target().Types {
			public = append(public, variable)
		} else if f.roots.IsFolded(variable) && types.IsInterface(variable.Type()) {
			private = append(private, variable)
		}
	}
	s, isPublic := f.newSearch(nil, withoutReflect), f.objectsOf(public)
	for _, variable := range private {
		v, _ := f.heap.Variable(variable)
		if !isRecorded(v) || v.Elem().Type.String() != "*errors.errorString" || !isRecorded(v.Elem()) {
			continue
		}
		if made := v.Elem().Elem(); !isPublic[made.Address.Object] {
			s.addHolder(v, &route{step: f.ownError(variable, made.Field(0).Text())})
		}
	}
	return s
}

func (f *Finder) sizeOf(t types.Type) int64 {
	size, isKnown := f.sizes[t]
	if !isKnown {
		size = f.program.Sizes.Sizeof(t)
		f.sizes[t] = size
	}
	return size
}

// canonical returns one and the same Type for all types that are identical to t.
func (f *Finder) canonical(t types.Type) types.Type {
	if f.canonicalTypes[t] == nil {
		if f.identical.At(t) == nil {
			f.identical.Set(t, types.Unalias(t))
		}
		f.canonicalTypes[t] = f.identical.At(t).(types.Type)
	}
	return f.canonicalTypes[t]
}

// isAlike reports whether a pointer to one type can be converted into a pointer to another.
func isAlike(a, b types.Type) bool { return types.IdenticalIgnoreTags(a.Underlying(), b.Underlying()) }

func isRecorded(reference goinput.Value) bool { return !reference.IsNil() && reference.Opaque() == "" }
