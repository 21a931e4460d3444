package compare

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// A goText writes the names of types and variables for a file that joins the source package.
type goText struct {
	source *load.Package
	// prefix starts each name that the file declares or imports.
	prefix string
	// imported has the path of each package that has been named, and declarations the fakes.
	imported     []string
	declarations strings.Builder
	// fakes has the name of each fake, by the name of its interface.
	fakes map[string]string
}

func newGoText(p *load.Package, prefix string) *goText {
	return &goText{source: p, prefix: prefix, fakes: map[string]string{}}
}

func (g *goText) isOwn(pkg *types.Package) bool { return pkg.Path() == g.source.Root.PkgPath }

// qualifier returns the name by which the file knows a package.
func (g *goText) qualifier(pkg *types.Package) string {
	if g.isOwn(pkg) {
		return ""
	}
	if !slices.Contains(g.imported, pkg.Path()) {
		g.imported = append(g.imported, pkg.Path())
	}
	return fmt.Sprint(g.prefix, "import", slices.Index(g.imported, pkg.Path()))
}

// imports returns the lines of an import declaration, for all that has been named.
func (g *goText) imports() (lines []string) {
	for i, path := range g.imported {
		lines = append(lines, fmt.Sprintf("%simport%d %q", g.prefix, i, path))
	}
	return lines
}

func (g *goText) typeName(t types.Type) string { return types.TypeString(t, g.qualifier) }

func (g *goText) name(object types.Object) string {
	return strings.TrimPrefix(g.qualifier(object.Pkg())+"."+object.Name(), ".")
}

// canName reports whether the file can refer to a top-level declaration.
func (g *goText) canName(object types.Object) bool {
	if object.Pkg() == nil {
		return true
	}
	isVisible := g.isOwn(object.Pkg()) || object.Exported() && g.source.MayImport(object.Pkg().Path())
	return isVisible && object.Parent() == object.Pkg().Scope() && !strings.HasPrefix(object.Name(), "_C")
}

// canWrite reports whether the file can write a type.
func (g *goText) canWrite(t types.Type) bool {
	var members []types.Object
	switch t := t.(type) {
	case *types.Basic:
		return true
	case *types.TypeParam:
		return false
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		return g.canName(t.Obj()) && !slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), g.cannotWrite)
	case *types.Struct:
		for field := range t.Fields() {
			members = append(members, field)
		}
	case *types.Interface:
		for method := range t.Methods() {
			members = append(members, method)
		}
	}
	isHidden := func(member types.Object) bool { return !member.Exported() && !g.isOwn(member.Pkg()) }
	return !slices.ContainsFunc(members, isHidden) && !slices.ContainsFunc(partsOf(t), g.cannotWrite)
}

func (g *goText) cannotWrite(t types.Type) bool { return !g.canWrite(t) }

// partsOf returns the types that a type literal is written with.
func partsOf(t types.Type) (parts []types.Type) {
	switch t := t.(type) {
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Signature:
		return slices.Concat(typesOf(t.Params()), typesOf(t.Results()))
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
	case *types.Interface:
		for method := range t.Methods() {
			parts = append(parts, method.Type())
		}
	}
	return parts
}

func typesOf(tuple *types.Tuple) (all []types.Type) {
	for variable := range tuple.Variables() {
		all = append(all, variable.Type())
	}
	return all
}

// A signatureText is a function's signature, whose parameters are called p0, p1 and so on.
type signatureText struct {
	// Types has the type of each parameter's value, and Names its name.
	Types, Names []string
	// Parameters and Results are lists without their parentheses.
	Parameters, Results string
	// Spread follows the last argument of a call.
	Spread string
}

func (g *goText) signature(signature *types.Signature) signatureText {
	var text signatureText
	var parameters, results []string
	for i, t := range typesOf(signature.Params()) {
		text.Types, text.Names = append(text.Types, g.typeName(t)), append(text.Names, fmt.Sprint("p", i))
		declared := text.Types[i]
		if signature.Variadic() && i == signature.Params().Len()-1 {
			declared, text.Spread = "..."+strings.TrimPrefix(declared, "[]"), "..."
		}
		parameters = append(parameters, text.Names[i]+" "+declared)
	}
	for _, t := range typesOf(signature.Results()) {
		results = append(results, g.typeName(t))
	}
	text.Parameters, text.Results = strings.Join(parameters, ", "), strings.Join(results, ", ")
	return text
}

// generatedSignature returns the entry's signature, less its static parameters.
func generatedSignature(job *load.Job) *types.Signature {
	entry := job.Function.Signature()
	var dynamic []*types.Var
	isVariadic := false
	for _, parameter := range goinput.ParametersOf(job.Function) {
		isVariadic = entry.Variadic() && !job.IsStatic(parameter.Name())
		if !job.IsStatic(parameter.Name()) {
			dynamic = append(dynamic, parameter)
		}
	}
	return types.NewSignatureType(nil, nil, nil, types.NewTuple(dynamic...), entry.Results(), isVariadic)
}

// sentinels returns the elements of a map literal: the errors that a job's entry reaches, by name.
func (g *goText) sentinels(job *load.Job) string {
	var elements strings.Builder
	for _, variable := range g.source.ErrorVariables() {
		if job.Reach != nil && job.Reach.IsVariable[variable] {
			fmt.Fprintf(&elements, "%q: %s,\n", variable.Pkg().Path()+"."+variable.Name(), g.name(variable))
		}
	}
	return elements.String()
}

// pointersTo returns the elements of a map literal: a pointer to each variable that the file can name, by name.
func (g *goText) pointersTo(variables []*types.Var) string {
	var elements strings.Builder
	written := map[string]bool{}
	for _, variable := range variables {
		name := variable.Pkg().Path() + "." + variable.Name()
		if !written[name] && g.canName(variable) {
			written[name] = true
			fmt.Fprintf(&elements, "%q: &%s,\n", name, g.name(variable))
		}
	}
	return elements.String()
}
