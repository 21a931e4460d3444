package goinput

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
)

// A Program is a request's packages, parsed and checked.
type Program struct {
	Fset  *token.FileSet
	Sizes types.Sizes
	// Packages are in the request's order.
	Packages []*Checked

	byPath    map[string]*Checked
	instances *types.Context
}

// Checked is one package, as ssa.Program.CreatePackage wants it. Files and Info
// are nil for a package without bodies.
type Checked struct {
	Types *types.Package
	Files []*ast.File
	Info  *types.Info
}

// Target returns the package that holds the entries.
func (p *Program) Target() *Checked { return p.Packages[len(p.Packages)-1] }

// Package returns the package with an import path, or nil.
func (p *Program) Package(path string) *Checked { return p.byPath[path] }

// Check parses and type-checks the packages of a request.
func Check(request *Request) (*Program, error) {
	sizes := types.SizesFor("gc", request.GOARCH)
	if sizes == nil {
		return nil, fmt.Errorf("unknown GOARCH %q", request.GOARCH)
	}
	program := &Program{
		Fset:      token.NewFileSet(),
		Sizes:     &rememberedSizes{Sizes: sizes},
		byPath:    map[string]*Checked{"unsafe": {Types: types.Unsafe}},
		instances: types.NewContext(),
	}
	for _, source := range request.Packages {
		if err := program.Add(source); err != nil {
			return nil, err
		}
	}
	return program, nil
}

// Add checks one more package, whose imports are all in the program.
func (p *Program) Add(source Package) error {
	var files []*ast.File
	for _, file := range source.Files {
		mode := parser.SkipObjectResolution
		if bytes.Contains(file.Text, []byte("//go:embed")) {
			mode |= parser.ParseComments
		}
		parsed, err := parser.ParseFile(p.Fset, file.Name, file.Text, mode)
		if err != nil {
			return err
		}
		files = append(files, parsed)
	}
	checked := &Checked{}
	if source.Bodies {
		checked.Files, checked.Info = files, newInfo()
	}
	config := types.Config{
		Context:          p.instances,
		GoVersion:        source.GoVersion,
		IgnoreFuncBodies: !source.Bodies,
		Importer:         importer{p, source.Imports},
		Sizes:            p.Sizes,
	}
	var err error
	checked.Types, err = config.Check(source.Path, p.Fset, files, checked.Info)
	if err != nil {
		return err
	}
	p.Packages = append(p.Packages, checked)
	p.byPath[source.Path] = checked
	return nil
}

// newInfo asks for all that go/ssa needs.
func newInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
}

type importer struct {
	program  *Program
	vendored map[string]string
}

func (i importer) Import(path string) (*types.Package, error) {
	if actual, ok := i.vendored[path]; ok {
		path = actual
	}
	imported := i.program.byPath[path]
	if imported == nil {
		return nil, fmt.Errorf("package %s is not in the request", path)
	}
	return imported.Types, nil
}

// A Place is a byte offset in one of a request's files.
type Place struct {
	File   string
	Offset int
}

// PlaceOf returns the place of a position, whatever //line comments say.
func (p *Program) PlaceOf(pos token.Pos) Place {
	file := p.Fset.File(pos)
	return Place{File: file.Name(), Offset: file.Offset(pos)}
}

// Pos is the reverse of [Program.PlaceOf]. It gives token.NoPos for an unknown file.
func (p *Program) Pos(place Place) token.Pos {
	for file := range p.Fset.Iterate {
		if file.Name() == place.File {
			return file.Pos(place.Offset)
		}
	}
	return token.NoPos
}
