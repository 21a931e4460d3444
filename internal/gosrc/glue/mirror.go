package glue

import (
	"go/types"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/guard"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
)

// The generated file cannot name another package's unexported types and fields, nor a type that is declared in a
// Function. It uses a mirror in their place: a type of the same layout. A mirror never goes into a real interface,
// where its name and its methods would show.

// A mirror is a struct with the fields of another, as F0, F1 and so on.
type mirror struct {
	name   string
	of     *types.Struct
	fields string
	// real is a type of that struct which the generated file can name, if the glue casts one to the mirror.
	real types.Type
}

func (g *File) mirrorOf(t types.Type) *mirror {
	fields := g.source.Canonical(t.Underlying()).(*types.Struct)
	i := slices.IndexFunc(g.mirrors, func(m mirror) bool { return m.of == fields })
	if i >= 0 {
		return &g.mirrors[i]
	}
	var lines []string
	for i := range fields.NumFields() {
		name := code("F%d", i)
		if fields.Field(i).Name() == "_" {
			name = "_"
		}
		lines = append(lines, name+" "+g.Name(fields.Field(i).Type()))
	}
	g.mirrors = append(g.mirrors, mirror{
		name: code("%smirror%d", gofile.Placeholder, len(g.mirrors)), of: fields,
		fields: code("struct {\n%s\n}", strings.Join(lines, "\n")),
	})
	return &g.mirrors[len(g.mirrors)-1]
}

// definition returns what follows the name in the declaration of a type.
func (g *File) definition(t types.Type) string {
	switch {
	case g.CanName(t):
		return "= " + g.Type(t)
	case gotype.IsA[*types.Struct](t):
		return "= " + g.mirrorOf(t).name
	case t != t.Underlying():
		return g.sameLayout(t) // it may refer to itself, which an alias cannot
	}
	return "= " + g.sameLayout(t)
}

func (g *File) sameLayout(t types.Type) string {
	names := func(tuple *types.Tuple) (list []string) {
		for _, t := range gotype.TypesIn(tuple) {
			list = append(list, g.Name(t))
		}
		return list
	}
	switch t := t.Underlying().(type) {
	case *types.Pointer:
		return "*" + g.Name(t.Elem())
	case *types.Slice:
		return "[]" + g.Name(t.Elem())
	case *types.Array:
		return code("[%d]%s", t.Len(), g.Name(t.Elem()))
	case *types.Map:
		return code("map[%s]%s", g.Name(t.Key()), g.Name(t.Elem()))
	case *types.Chan:
		return "chan " + g.Name(t.Elem())
	case *types.Signature:
		params := names(t.Params())
		if t.Variadic() {
			params[len(params)-1] = "..." + g.Name(gotype.ElementOf(t.Params().At(len(params)-1).Type()))
		}
		return code("func(%s) (%s)", commas(params), commas(names(t.Results())))
	case *types.Interface:
		if !t.Empty() {
			return "interface{ hidden() }"
		}
	}
	return g.Type(t.Underlying())
}

// Cast converts an expression between two types that Go can convert, or that have one layout.
func (g *File) Cast(expression string, from, to types.Type) string {
	bothAre := func(test func(types.Type) bool) bool { return test(from) && test(to) }
	isScalar := func(t types.Type) bool { return gotype.ScalarType(t) != nil }
	if bothAre(g.CanName) || bothAre(isScalar) || g.Name(from) == g.Name(to) {
		return Conversion(g.Name(to), g.Name(from), expression)
	}
	return g.Reinterpret(expression, to)
}

// Reinterpret gives an expression, of a type that the glue may have no name for, a type of the same layout.
func (g *File) Reinterpret(expression string, to types.Type) string {
	return spell.Template("$cast[%s](%s)", g.Name(to), expression)
}

const castFunction = `func $cast[To, From interface{}](from From) To { return *(*To)(%s.Pointer(&from)) }

`

// Selection returns a field of a struct that is a variable, or that a pointer leads to.
func (g *File) Selection(variable string, t types.Type, i int) string {
	field := t.Underlying().(*types.Struct).Field(i)
	switch {
	case !g.CanName(t):
		return code("%s.F%d", variable, i)
	case g.CanSelect(field) && g.CanName(field.Type()):
		return variable + "." + field.Name()
	}
	m := g.mirrorOf(t)
	m.real = t
	return code("(*%s)(%s.Pointer(&%s)).F%d", m.name, g.Import("unsafe"), variable, i)
}

// Indexable returns an array that is a variable, such that its elements are of the type that the glue has for them.
func (g *File) Indexable(variable string, t types.Type) string {
	if g.CanName(t) && !g.CanName(t.Underlying()) {
		return code("(*%s)(%s.Pointer(&%s))", g.Name(t.Underlying()), g.Import("unsafe"), variable)
	}
	return variable
}

// Casts lists the real types that the glue reads as mirrors.
func (g *File) Casts(guards guard.Writer, wrapper string) (casts []golowered.Cast) {
	for _, m := range g.mirrors {
		if cast := code("(*%s)", m.name); m.real != nil {
			casts = append(casts, golowered.Cast{
				Foreigns: g.FunctionsWith(cast), InEntry: strings.Contains(wrapper, cast),
				Tests: guards.SameLayout(m.real),
			})
		}
	}
	return casts
}
