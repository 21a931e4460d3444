package conformance

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// checkGo says how a text departs from the package that docs/go-output.md describes for
// a program. It never runs the text, which comes from a plugin that nobody trusts yet.
func checkGo(text, programFile []byte) error {
	program, err := canon.DecodeProgram(programFile)
	if err != nil {
		return err
	}
	pkg, err := typeCheck(text)
	if err != nil {
		return fmt.Errorf("its output is not a valid Go package: %w", err)
	}
	run, ok := pkg.Scope().Lookup("Run").(*types.Func)
	if !ok {
		return errors.New("its Go has no function Run")
	}
	entry := program.Function(program.Entry)
	if !hasSignature(run.Signature(), entry) {
		return fmt.Errorf("its Go has %s, which does not take the entry's parameters and give %s and an error",
			run, entry.Result)
	}
	return nil
}

// typeCheck needs no Go installation: it loads no import, and so takes every use of the
// standard library on trust.
func typeCheck(text []byte) (*types.Package, error) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "residual.go", text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	if file.Name.Name == "main" {
		return nil, errors.New("a package named main cannot be imported")
	}
	isImport := map[token.Pos]bool{}
	for _, spec := range file.Imports {
		root, _, _ := strings.Cut(spec.Path.Value, "/")
		if strings.Contains(root, ".") {
			return nil, fmt.Errorf("it imports %.80s, which is not in the standard library", spec.Path.Value)
		}
		isImport[spec.Path.Pos()] = true
	}
	var first error
	config := types.Config{Error: func(err error) {
		fault, _ := errors.AsType[types.Error](err)
		if first == nil && !isImport[fault.Pos] {
			first = err
		}
	}}
	pkg, _ := config.Check(file.Name.Name, positions, []*ast.File{file}, nil)
	return pkg, first
}

func hasSignature(run *types.Signature, entry *core.Function) bool {
	takes := slices.EqualFunc(slices.Collect(run.Params().Variables()), entry.Params,
		func(v *types.Var, param core.Param) bool { return represents(v.Type(), param.Type) })
	results := run.Results()
	return takes && results.Len() == 2 && represents(results.At(0).Type(), entry.Result) &&
		types.Identical(results.At(1).Type(), types.Universe.Lookup("error").Type())
}

var basicKinds = map[core.Kind]types.BasicKind{
	core.KindBool: types.Bool, core.KindI64: types.Int64, core.KindF64: types.Float64, core.KindByte: types.Byte,
}

// represents reports whether a Go type is the one for a type of Core, whatever its names.
func represents(goType types.Type, t *core.Type) bool {
	switch goType := goType.Underlying().(type) {
	case *types.Basic:
		kind, isBasic := basicKinds[t.Kind()]
		return isBasic && goType.Kind() == kind
	case *types.Slice:
		return t.Kind() == core.KindArray && represents(goType.Elem(), t.Element())
	case *types.Struct:
		return hasFields(slices.Collect(goType.Fields()), t)
	}
	return false
}

func hasFields(fields []*types.Var, t *core.Type) bool {
	var want []*core.Type
	switch t.Kind() {
	case core.KindUnit:
	case core.KindTuple:
		want = t.Fields()
	case core.KindSum:
		if len(fields) == 0 || fields[0].Name() != "Tag" {
			return false
		}
		fields = fields[1:]
		for _, constructor := range t.Constructors() {
			want = append(want, constructor.Fields...)
		}
	default:
		return false
	}
	return slices.EqualFunc(fields, want, func(field *types.Var, t *core.Type) bool {
		return field.Exported() && represents(field.Type(), t)
	})
}
