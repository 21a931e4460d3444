// Package source holds the Go of a request as SSA, and matches what a snapshot records with it.
//
// It is trusted. It is right because go/types and go/ssa are, but for one difference from Go that ranges.go mends.
package source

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

// A Source is the Go program of a request. Its packages are turned into SSA only
// when a call enters them.
type Source struct {
	*goinput.Program
	GOARCH    string
	GoVersion string
	SSA       *ssa.Program
	Standard  map[*types.Package]bool
	// Constancy says which variables may be folded.
	Constancy *constancy.Program

	canonicalTypes typeutil.Map
	neverProbes    map[*ssa.Function]bool
	literals       map[goinput.Place]*ssa.Function
	searched       map[string]bool // the packages whose literals have been listed
}

// New checks the packages of a request.
func New(request *goinput.Request) (*Source, error) {
	program, err := goinput.Check(request)
	if err != nil {
		return nil, err
	}
	s := &Source{
		Program:   program,
		GOARCH:    request.GOARCH,
		GoVersion: request.GoVersion,
		SSA:       ssa.NewProgram(program.Fset, ssa.InstantiateGenerics),
		Standard:  map[*types.Package]bool{},
		literals:  map[goinput.Place]*ssa.Function{},
		searched:  map[string]bool{},

		neverProbes: map[*ssa.Function]bool{},
	}
	s.SSA.CreatePackage(types.Unsafe, nil, nil, true)
	for i, checked := range program.Packages {
		foldArrayRanges(checked)
		s.SSA.CreatePackage(checked.Types, checked.Files, checked.Info, true)
		s.Standard[checked.Types] = request.Packages[i].Standard
	}
	s.Constancy = constancy.NewProgram(request, program, s.SSA)
	return s, nil
}

// Canonical returns one and the same Type for all types that are identical to t. It is no alias.
func (s *Source) Canonical(t types.Type) types.Type {
	if known, ok := s.canonicalTypes.At(t).(types.Type); ok {
		return known
	}
	t = types.Unalias(t)
	s.canonicalTypes.Set(t, t)
	return t
}

// HasBody builds a function if need be, and reports whether it is written in Go.
func HasBody(function *ssa.Function) bool {
	if function.Pkg != nil {
		function.Pkg.Build()
	}
	return len(function.Blocks) > 0
}

// IsStandard reports whether a function belongs to the standard library.
func (s *Source) IsStandard(function *ssa.Function) bool {
	for function.Parent() != nil {
		function = function.Parent()
	}
	return function.Object() != nil && s.Standard[function.Object().Pkg()]
}

// Method returns the function that a concrete type has for a method, or nil.
func (s *Source) Method(receiver types.Type, declaredIn *types.Package, name string) *ssa.Function {
	selection := s.SSA.MethodSets.MethodSet(receiver).Lookup(declaredIn, name)
	if selection == nil {
		return nil
	}
	return s.SSA.MethodValue(selection)
}

// LiteralAt returns the function literal at a place, or nil.
func (s *Source) LiteralAt(place goinput.Place) *ssa.Function {
	path := place.File[:max(strings.LastIndexByte(place.File, '/'), 0)]
	checked := s.Package(path)
	if checked != nil && !s.searched[path] {
		s.searched[path] = true
		s.listLiterals(s.SSA.Package(checked.Types))
	}
	return s.literals[place]
}

func (s *Source) listLiterals(pkg *ssa.Package) {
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
				visit(s.SSA.FuncValue(method))
			}
		}
	}
}

// Position returns the line of a position, whatever //line comments say.
func (s *Source) Position(pos token.Pos) golowered.Position {
	at := s.Fset.PositionFor(pos, false)
	return golowered.Position{File: at.Filename, Line: at.Line}
}

// NameOf names a function in a message.
func (s *Source) NameOf(function *ssa.Function) string {
	return function.RelString(s.Target().Types)
}
