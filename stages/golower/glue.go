package golower

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
)

// This file collects the Go that a residual is printed beside: its foreign types and
// functions. The functions name types only through aliases, so the short names of their
// parameters hide nothing of the user's. Text from the static values appears only quoted.

type glue struct {
	*job
	*spell.Namer
	leaves map[types.Type][]types.Type
	// types has the canonical types that have a name, and typeNumbers their positions.
	types       []types.Type
	typeNumbers map[types.Type]int
	// pointers has, by the underlying type of a pointee, the pointer type that carries all such pointers.
	pointers map[types.Type]types.Type
	mirrors  []mirror

	functions []string // each is a signature and a body
	numbers   map[glueKey]int64
	// effects has the first position of each function whose work the caller may see.
	effects map[int64]token.Pos
}

// A glueKey tells functions apart. A number serves one operation of Core, and one sort of wrap.
type glueKey struct {
	operation     *core.Operation
	purpose, text string
}

func newGlue(j *job) *glue {
	return &glue{
		job: j, Namer: spell.New(j.Program, j.standard, j.wanted.StandAlone),
		leaves: map[types.Type][]types.Type{}, typeNumbers: map[types.Type]int{}, pointers: map[types.Type]types.Type{},
		numbers: map[glueKey]int64{}, effects: map[int64]token.Pos{},
	}
}

// code formats a piece of Go.
func code(format string, args ...any) string { return fmt.Sprintf(format, args...) }

func commas(list []string) string { return strings.Join(list, ", ") }

// conversion converts an expression from the type of one name to that of another.
func conversion(to, from, expression string) string {
	if to == from {
		return expression
	}
	return code("%s(%s)", to, expression)
}

// parameterName names a parameter of a foreign function.
func parameterName(i int) string {
	if i < 8 {
		return string(rune('a' + i))
	}
	return "a" + strconv.Itoa(i)
}

func (g *glue) numberOfType(t types.Type) int {
	t = g.canonical(t)
	if _, known := g.typeNumbers[t]; !known {
		g.typeNumbers[t], g.types = len(g.types), append(g.types, t)
	}
	return g.typeNumbers[t]
}

// name returns a name for a Go type. If the generated file cannot name the type, it is that of a mirror.
func (g *glue) name(t types.Type) string {
	if basic, ok := types.Unalias(types.Default(t)).(*types.Basic); ok && basic.Kind() != types.UnsafePointer {
		return basic.Name()
	}
	return code("%stype%d", gofile.Placeholder, g.numberOfType(t))
}

// carriedAs returns the Go type in which a foreign leaf travels. Types that differ only in name share one, so that
// converting between them is no operation.
func (g *glue) carriedAs(t types.Type) types.Type {
	switch underlying := types.Default(t).Underlying().(type) {
	case *types.Pointer:
		key := g.canonical(underlying.Elem().Underlying())
		if g.pointers[key] == nil {
			g.pointers[key] = underlying
		}
		return g.pointers[key]
	case *types.Array:
		return types.NewSlice(underlying.Elem())
	case *types.Interface:
		if underlying.Empty() {
			return anyType
		}
		return t
	default:
		return underlying
	}
}

// carrier returns the Core type of a leaf.
func (g *glue) carrier(t types.Type) *core.Type {
	if scalar := scalarType(t); scalar != nil {
		return scalar
	}
	return core.ForeignOf(uint32(g.numberOfType(g.carriedAs(t))))
}

// carrierName returns the Go type that the printer gives to a Core type.
func (g *glue) carrierName(t *core.Type) string {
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
		return g.name(g.types[t.Number()])
	default:
	}
	if t.Equal(core.Text) {
		return "string"
	}
	return "[]" + g.carrierName(t.Element())
}

// function returns the number of a foreign function. The key's text is its body.
func (g *glue) function(key glueKey, params, results []*core.Type) int64 {
	var paramList, resultList []string
	for i, t := range params {
		paramList = append(paramList, parameterName(i)+" "+g.carrierName(t))
	}
	for _, t := range results {
		resultList = append(resultList, g.carrierName(t))
	}
	key.text = code("(%s) (%s) {\n%s\n}", commas(paramList), commas(resultList), key.text)
	if _, known := g.numbers[key]; !known {
		g.numbers[key], g.functions = int64(len(g.functions)), append(g.functions, key.text)
	}
	return g.numbers[key]
}

// callGo does an operation whose meaning is some Go. The arguments are named there by parameterName.
func (b *builder) callGo(op *core.Operation, results []*core.Type, body string, args ...operand) value {
	number := b.glue.function(glueKey{operation: op, text: body}, b.typesOf(args), results)
	if _, known := b.glue.effects[number]; !known && (op == core.OpStore || op == core.OpForeignEffect) {
		b.glue.effects[number] = b.pos
	}
	return b.unbundle(b.operateAs(bundleType(results), op, slices.Concat(value{integer(number)}, args)...), results)
}

// pure runs Go that cannot panic, and that reads no memory which may change.
func (b *builder) pure(result *core.Type, body string, args ...operand) operand {
	return b.callGo(core.OpForeign, []*core.Type{result}, body, args...)[0]
}

// step runs Go that may panic, read and allocate, once and in its turn.
func (b *builder) step(result *core.Type, body string, args ...operand) operand {
	return b.callGo(core.OpForeignStep, []*core.Type{result}, body, args...)[0]
}

// effect runs any Go statements.
func (b *builder) effect(body string, args ...operand) value {
	return b.callGo(core.OpForeignEffect, nil, body, args...)
}

// declarations returns the types and the functions. A type may bring in further types as it is spelled.
func (g *glue) declarations() string {
	var text strings.Builder
	for i := 0; i < len(g.types); i++ {
		fmt.Fprintf(&text, "type %stype%d %s\n\n", gofile.Placeholder, i, g.definition(g.types[i]))
	}
	for i, function := range g.functions {
		fmt.Fprintf(&text, "func %sforeign%d%s\n\n", gofile.Placeholder, i, function)
	}
	for _, m := range g.mirrors {
		fmt.Fprintf(&text, "type %s %s\n\n", m.name, m.fields)
	}
	return text.String() + template(castFunction, g.Import("unsafe"))
}
