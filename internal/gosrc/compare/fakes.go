package compare

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// Reflection cannot make a type with methods, or find one by its name. So the types
// that the interfaces among a function's arguments may hold are written out in Go.

// An argumentTypes is all that the arguments of a job's function can be made of.
type argumentTypes struct {
	// all has the type of each value that may be built.
	all typeutil.Map
	// held has what an interface may hold, by name: a concrete type, or an interface that stands for its fake.
	held map[string]types.Type
}

func (g *goText) argumentTypes(job *load.Job) *argumentTypes {
	found := &argumentTypes{held: map[string]types.Type{}}
	pending := typesOf(generatedSignature(job).Params())
	hold := func(t types.Type) {
		name := types.TypeString(t, types.RelativeTo(job.Function.Pkg()))
		methods, isInterface := t.Underlying().(*types.Interface)
		if isInterface && methods.NumMethods() > 0 && g.canWrite(methods) {
			found.held["fake "+name], pending = t, append(pending, partsOf(methods)...)
		} else if !isInterface && g.canWrite(t) {
			found.held[name], pending = t, append(pending, t)
		}
	}
	asserted := assertedTypes(g.source, job)
	for ; len(pending) > 0; pending = pending[1:] {
		if found.all.Set(pending[0], true) != nil {
			continue
		}
		switch t := pending[0].Underlying().(type) {
		case *types.Signature:
			pending = append(pending, typesOf(t.Results())...)
		case *types.Struct:
			for field := range t.Fields() {
				if field.Exported() || !g.source.IsStandard(field.Pkg().Path()) {
					pending = append(pending, field.Type())
				}
			}
		case *types.Interface:
			hold(pending[0])
			for _, candidate := range slices.Concat(asserted, plainData()) {
				if types.Implements(candidate, t) {
					hold(candidate)
				}
			}
		default:
			pending = append(pending, partsOf(t)...)
		}
	}
	return found
}

// plainData are the types that decoded JSON and the like have.
func plainData() []types.Type {
	text, anything := types.Typ[types.String], types.NewInterfaceType(nil, nil).Complete()
	return []types.Type{
		text, types.Typ[types.Int], types.Typ[types.Int64], types.Typ[types.Float64], types.Typ[types.Bool],
		types.NewSlice(text), types.NewSlice(anything), types.NewMap(text, anything),
	}
}

// assertedTypes returns those that a job's code outside the standard library asserts, or switches on.
func assertedTypes(p *load.Package, job *load.Job) (asserted []types.Type) {
	for _, code := range reachedCode(p, job) {
		if p.IsStandard(code.Types.Path()) {
			continue
		}
		for node := range ast.Preorder(code.node) {
			var candidates []ast.Expr
			switch node := node.(type) {
			case *ast.TypeAssertExpr:
				candidates = []ast.Expr{node.Type}
			case *ast.CaseClause:
				candidates = node.List
			}
			for _, candidate := range candidates {
				if found := code.Info.Types[candidate]; found.IsType() {
					asserted = append(asserted, found.Type)
				}
			}
		}
	}
	return asserted
}

// heldTypes writes the name of each type that is wanted, and the type itself, in a format. It declares the fakes.
func (g *goText) heldTypes(found *argumentTypes, format string, isWanted func(name string) bool) string {
	var elements strings.Builder
	for _, name := range slices.Sorted(maps.Keys(found.held)) {
		switch t := found.held[name]; {
		case !isWanted(name):
		case types.IsInterface(t):
			fmt.Fprintf(&elements, format, name, "*"+g.fake(name, t.Underlying().(*types.Interface)))
		default:
			fmt.Fprintf(&elements, format, name, g.typeName(t))
		}
	}
	return elements.String()
}

// fake declares a struct that has an interface's methods, and returns its name. Each
// method calls a field, for which reflection can make a function that records its calls.
func (g *goText) fake(name string, methods *types.Interface) string {
	if g.fakes[name] != "" {
		return g.fakes[name]
	}
	g.fakes[name] = fmt.Sprint(g.prefix, "fake", len(g.fakes))
	var fields, bodies strings.Builder
	for method := range methods.Methods() {
		text, give := g.signature(method.Signature()), "return "
		if text.Results == "" {
			give = ""
		}
		fmt.Fprintf(&fields, "Fake_%s func(%s) (%s)\n", method.Name(), text.Parameters, text.Results)
		fmt.Fprintf(&bodies, "\nfunc (f *%s) %s(%s) (%s) { %sf.Fake_%[2]s(%[6]s%s) }\n", g.fakes[name], method.Name(),
			text.Parameters, text.Results, give, strings.Join(text.Names, ", "), text.Spread)
	}
	fmt.Fprintf(&g.declarations, "\ntype %s struct {\n%s}\n%s", g.fakes[name], &fields, &bodies)
	return g.fakes[name]
}
