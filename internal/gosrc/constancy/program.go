package constancy

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// A Program is the Go that is analysed, and what has been found of its variables so far.
type Program struct {
	source   *goinput.Program
	ssa      *ssa.Program
	packages map[*types.Package]*goinput.Package
	// entries are the functions that are specialized, and constructors those that make their static values.
	entries, constructors []*ssa.Function
	// replaced has the entries whose calls go to a generated function.
	replaced []*ssa.Function
	// testsAreBuilt says that the packages' tests are part of the program.
	testsAreBuilt bool

	// doubts has an element for each variable that has been asked about. It is nil for a constant.
	doubts    map[*types.Var]*Doubt
	byPackage map[*types.Package]*packageAnalysis
	// unbuilt has the syntax of the files that this build leaves out, for each package that has been asked about.
	unbuilt map[*types.Package][]unbuiltFile
	// withReferences remembers which types hold a reference.
	withReferences map[types.Type]bool
}

// A Doubt says why something could not be shown.
type Doubt struct {
	// Reason is a clause, and Pos is where in the source it is seen.
	Reason string
	Pos    token.Pos
	// Differs says that this is more than a doubt: the value comes from the environment, the command line or the like.
	Differs bool
}

func doubtAt(pos token.Pos, format string, args ...any) *Doubt {
	return &Doubt{Reason: fmt.Sprintf(format, args...), Pos: pos}
}

// NewProgram takes a request, its checked source, and SSA that has a package for each of those.
func NewProgram(request *goinput.Request, source *goinput.Program, built *ssa.Program) *Program {
	p := &Program{
		source: source, ssa: built, packages: map[*types.Package]*goinput.Package{},
		doubts: map[*types.Var]*Doubt{}, byPackage: map[*types.Package]*packageAnalysis{},
		unbuilt: map[*types.Package][]unbuiltFile{}, withReferences: map[types.Type]bool{},
		testsAreBuilt: request.TestsAreBuilt,
	}
	for i, checked := range source.Packages {
		p.packages[checked.Types] = &request.Packages[i]
	}
	target := built.Package(source.Target().Types)
	for _, wanted := range request.Specializations {
		if entry := source.Entry(wanted.Entry); entry != nil {
			p.entries = appendFunction(p.entries, built.FuncValue(entry))
			if wanted.Replaces {
				p.replaced = appendFunction(p.replaced, built.FuncValue(entry))
			}
		}
		for _, instance := range wanted.Instances {
			for _, static := range instance.Statics {
				p.constructors = appendFunction(p.constructors, target.Func(static.Call))
			}
		}
	}
	return p
}

// appendFunction adds a function to a list, unless it is missing, generic or there already.
func appendFunction(list []*ssa.Function, function *ssa.Function) []*ssa.Function {
	if function == nil || isGeneric(function) || slices.Contains(list, function) {
		return list
	}
	return append(list, function)
}

func (p *Program) isStandard(pkg *types.Package) bool {
	return p.packages[pkg] != nil && p.packages[pkg].Standard
}

// packageOf returns the package that declares a function, or the generic function or method that it comes from.
func packageOf(function *ssa.Function) *types.Package {
	for function.Parent() != nil {
		function = function.Parent()
	}
	switch {
	case function.Pkg != nil:
		return function.Pkg.Pkg
	case function.Object() != nil:
		return function.Object().Pkg()
	}
	return nil
}

// hasBody builds a function if need be, and reports whether it is written in Go.
func hasBody(function *ssa.Function) bool {
	if function.Pkg != nil {
		function.Pkg.Build()
	}
	return len(function.Blocks) > 0
}

// holdsReference reports whether a value of a type can lead to memory that may be written. A string cannot.
func (p *Program) holdsReference(t types.Type) bool {
	holds, known := p.withReferences[t]
	if known {
		return holds
	}
	switch under := t.Underlying().(type) {
	case *types.Basic:
		holds = under.Kind() == types.UnsafePointer
	case *types.Array:
		holds = p.holdsReference(under.Elem())
	case *types.Struct, *types.Tuple:
		holds = slices.ContainsFunc(partsOf(under), p.holdsReference)
	default:
		holds = true
	}
	p.withReferences[t] = holds
	return holds
}

// innermost returns t, or the type of its elements. One element stands for all of an array.
func innermost(t types.Type) types.Type {
	for {
		array, isArray := t.Underlying().(*types.Array)
		if !isArray {
			return t
		}
		t = array.Elem()
	}
}

// withoutArrays returns the underlying type of t, or of its elements.
func withoutArrays(t types.Type) types.Type { return innermost(t).Underlying() }

// partsOf lists the types of a struct's fields or a tuple's members. It gives nil for any other type.
func partsOf(t types.Type) (parts []types.Type) {
	switch t := withoutArrays(t).(type) {
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Tuple:
		for member := range t.Variables() {
			parts = append(parts, member.Type())
		}
	}
	return parts
}

// targetOf returns the type of the memory that a pointer, slice, map or channel refers to, or nil for any other
// type. That of a map is a pair of a key and a value.
func targetOf(reference types.Type) types.Type {
	switch t := reference.Underlying().(type) {
	case *types.Pointer:
		return t.Elem()
	case *types.Slice:
		return t.Elem()
	case *types.Chan:
		return t.Elem()
	case *types.Map:
		key, value := types.NewField(0, nil, "Key", t.Key(), false), types.NewField(0, nil, "Value", t.Elem(), false)
		return types.NewStruct([]*types.Var{key, value}, nil)
	}
	return nil
}

var errorType = types.Universe.Lookup("error").Type()
