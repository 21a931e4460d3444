package golower

import (
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/nauxflow/nauxflow/internal/gosrc/constancy"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

// A source is the Go program of a request. Its packages are turned into SSA only
// when a call enters them.
type source struct {
	*goinput.Program
	goarch    string
	goVersion string
	ssa       *ssa.Program
	standard  map[*types.Package]bool
	// constancy says which variables may be folded.
	constancy *constancy.Program

	canonicalTypes typeutil.Map
	literals       map[goinput.Place]*ssa.Function
	searched       map[string]bool // the packages whose literals have been listed
}

func newSource(request *goinput.Request) (*source, error) {
	program, err := goinput.Check(request)
	if err != nil {
		return nil, err
	}
	s := &source{
		Program:   program,
		goarch:    request.GOARCH,
		goVersion: request.GoVersion,
		ssa:       ssa.NewProgram(program.Fset, ssa.InstantiateGenerics),
		standard:  map[*types.Package]bool{},
		literals:  map[goinput.Place]*ssa.Function{},
		searched:  map[string]bool{},
	}
	s.ssa.CreatePackage(types.Unsafe, nil, nil, true)
	for i, checked := range program.Packages {
		foldArrayRanges(checked)
		s.ssa.CreatePackage(checked.Types, checked.Files, checked.Info, true)
		s.standard[checked.Types] = request.Packages[i].Standard
	}
	s.constancy = constancy.NewProgram(request, program, s.ssa)
	return s, nil
}

// canonical returns one and the same Type for all types that are identical to t. It is no alias.
func (s *source) canonical(t types.Type) types.Type {
	if known, ok := s.canonicalTypes.At(t).(types.Type); ok {
		return known
	}
	t = types.Unalias(t)
	s.canonicalTypes.Set(t, t)
	return t
}

// hasBody builds a function if need be, and reports whether it is written in Go.
func hasBody(function *ssa.Function) bool {
	if function.Pkg != nil {
		function.Pkg.Build()
	}
	return len(function.Blocks) > 0
}

// isStandard reports whether a function belongs to the standard library.
func (s *source) isStandard(function *ssa.Function) bool {
	for function.Parent() != nil {
		function = function.Parent()
	}
	return function.Object() != nil && s.standard[function.Object().Pkg()]
}

// method returns the function that a concrete type has for a method, or nil.
func (s *source) method(receiver types.Type, declaredIn *types.Package, name string) *ssa.Function {
	selection := s.ssa.MethodSets.MethodSet(receiver).Lookup(declaredIn, name)
	if selection == nil {
		return nil
	}
	return s.ssa.MethodValue(selection)
}

// literalAt returns the function literal at a place, or nil.
func (s *source) literalAt(place goinput.Place) *ssa.Function {
	path := place.File[:max(strings.LastIndexByte(place.File, '/'), 0)]
	checked := s.Package(path)
	if checked != nil && !s.searched[path] {
		s.searched[path] = true
		s.listLiterals(s.ssa.Package(checked.Types))
	}
	return s.literals[place]
}

func (s *source) listLiterals(pkg *ssa.Package) {
	var visit func(parent *ssa.Function)
	visit = func(parent *ssa.Function) {
		if parent.TypeParams().Len() > 0 {
			return
		}
		for _, literal := range parent.AnonFuncs {
			s.literals[s.PlaceOf(literal.Pos())] = literal
			visit(literal)
		}
	}
	pkg.Build()
	for _, member := range pkg.Members {
		if function, ok := member.(*ssa.Function); ok {
			visit(function)
		} else if named, ok := member.Type().(*types.Named); ok && member.Token() == token.TYPE {
			for method := range named.Methods() {
				visit(s.ssa.FuncValue(method))
			}
		}
	}
}

func (s *source) position(pos token.Pos) golowered.Position {
	at := s.Fset.PositionFor(pos, false)
	return golowered.Position{File: at.Filename, Line: at.Line}
}

// describe names a type in a message.
func describe(t types.Type) string {
	return types.TypeString(t, (*types.Package).Name)
}

// nameOf names a function in a message.
func (s *source) nameOf(function *ssa.Function) string {
	return function.RelString(s.Target().Types)
}
