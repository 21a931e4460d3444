// Package glue collects the Go that a residual is printed beside: its foreign types and functions.
//
// It is trusted. It is right because Go's compiler checks all that it writes but the casts, and a cast is only between
// types of one layout (mirror.go). The functions name types only through aliases, so the short names of their
// parameters hide nothing of the user's. Text from the static values appears only quoted.
package glue

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/reflection"
	"github.com/nauxflow/nauxflow/internal/gosrc/source"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
)

// A File is the glue so far.
type File struct {
	source *source.Source
	*spell.Namer
	leaves map[types.Type][]types.Type
	// types has the canonical types that have a name, and typeNumbers their positions.
	types       []types.Type
	typeNumbers map[types.Type]int
	// pointers has, by the underlying type of a pointee, the pointer type that carries all such pointers.
	pointers map[types.Type]types.Type
	mirrors  []mirror

	functions []string // each is a signature and a body
	numbers   map[Key]int64
	// variables has the purpose and the type of each.
	variables [][2]string
}

// A Key tells functions apart. A number serves one operation of Core, and one sort of wrap.
type Key struct {
	Operation     *core.Operation
	Purpose, Text string
}

// New starts the glue of a file in the source package, or of one that stands alone outside it.
func New(program *source.Source, standAlone bool) *File {
	return &File{
		source: program, Namer: spell.New(program.Program, program.Standard, standAlone),
		leaves: map[types.Type][]types.Type{}, typeNumbers: map[types.Type]int{}, pointers: map[types.Type]types.Type{},
		numbers: map[Key]int64{},
	}
}

// code formats a piece of Go.
func code(format string, args ...any) string { return fmt.Sprintf(format, args...) }

func commas(list []string) string { return strings.Join(list, ", ") }

// Conversion converts an expression from the type of one name to that of another.
func Conversion(to, from, expression string) string {
	if to == from {
		return expression
	}
	return code("%s(%s)", to, expression)
}

// Parameter names a parameter of a foreign function.
func Parameter(i int) string {
	if i < 8 {
		return string(rune('a' + i))
	}
	return "a" + strconv.Itoa(i)
}

func (g *File) numberOfType(t types.Type) int {
	t = g.source.Canonical(t)
	if _, known := g.typeNumbers[t]; !known {
		g.typeNumbers[t], g.types = len(g.types), append(g.types, t)
	}
	return g.typeNumbers[t]
}

// Name returns a name for a Go type. If the generated file cannot name the type, it is that of a mirror.
func (g *File) Name(t types.Type) string {
	if basic, ok := types.Unalias(types.Default(t)).(*types.Basic); ok && basic.Kind() != types.UnsafePointer {
		return basic.Name()
	}
	return code("%stype%d", gofile.Placeholder, g.numberOfType(t))
}

// CarriedAs returns the Go type in which a foreign leaf travels. Types that differ only in name share one, so that
// converting between them is no operation.
func (g *File) CarriedAs(t types.Type) types.Type {
	switch underlying := types.Default(t).Underlying().(type) {
	case *types.Pointer:
		key := g.source.Canonical(underlying.Elem().Underlying())
		if g.pointers[key] == nil {
			g.pointers[key] = underlying
		}
		return g.pointers[key]
	case *types.Array:
		return types.NewSlice(underlying.Elem())
	case *types.Struct:
		return cmp.Or(reflection.ValueLike(underlying), types.Type(underlying))
	case *types.Interface:
		if underlying.Empty() {
			return types.Universe.Lookup("any").Type()
		}
		return t
	default:
		return underlying
	}
}

// Carrier returns the Core type of a leaf.
func (g *File) Carrier(t types.Type) *core.Type {
	if scalar := gotype.ScalarType(t); scalar != nil {
		return scalar
	}
	return core.ForeignOf(uint32(g.numberOfType(g.CarriedAs(t))))
}

// CarrierName returns the Go type that the printer gives to a Core type.
func (g *File) CarrierName(t *core.Type) string {
	switch t.Kind() {
	case core.KindBool:
		return "bool"
	case core.KindI64:
		return "int64"
	case core.KindF64:
		return "float64"
	case core.KindByte:
		return "byte"
	case core.KindForeign:
		return g.Name(g.types[t.Number()])
	default:
	}
	if t.Equal(core.Text) {
		return "string"
	}
	return "[]" + g.CarrierName(t.Element())
}

// Function returns the number of a foreign function. The key's text is its body.
func (g *File) Function(key Key, params, results []*core.Type) int64 {
	var paramList, resultList []string
	for i, t := range params {
		paramList = append(paramList, Parameter(i)+" "+g.CarrierName(t))
	}
	for _, t := range results {
		resultList = append(resultList, g.CarrierName(t))
	}
	key.Text = code("(%s) (%s) {\n%s\n}", commas(paramList), commas(resultList), key.Text)
	if _, known := g.numbers[key]; !known {
		g.numbers[key], g.functions = int64(len(g.functions)), append(g.functions, key.Text)
	}
	return g.numbers[key]
}

// Variable returns the name of the glue's own variable for a purpose. It starts as the zero of a type.
func (g *File) Variable(purpose, typ string) string {
	declared := [2]string{purpose, typ}
	if !slices.Contains(g.variables, declared) {
		g.variables = append(g.variables, declared)
	}
	return spell.Template("$variable%d", slices.Index(g.variables, declared))
}

// Declarations returns the types and the functions. A type may bring in further types as it is spelled.
func (g *File) Declarations() string {
	var text strings.Builder
	for i := 0; i < len(g.types); i++ {
		fmt.Fprintf(&text, "type %stype%d %s\n\n", gofile.Placeholder, i, g.definition(g.types[i]))
	}
	for i, function := range g.functions {
		fmt.Fprintf(&text, "func %sforeign%d%s\n\n", gofile.Placeholder, i, function)
	}
	for i, variable := range g.variables {
		text.WriteString(spell.Template("var $variable%d %s\n\n", i, variable[1]))
	}
	for _, m := range g.mirrors {
		fmt.Fprintf(&text, "type %s %s\n\n", m.name, m.fields)
	}
	return text.String() + spell.Template(castFunction, g.Import("unsafe"))
}

// FunctionsWith returns the numbers of the glue functions that have a piece of code.
func (g *File) FunctionsWith(piece string) (numbers []int64) {
	for number, function := range g.functions {
		if strings.Contains(function, piece) {
			numbers = append(numbers, int64(number))
		}
	}
	return numbers
}
