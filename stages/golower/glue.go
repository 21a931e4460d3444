package golower

import (
	"fmt"
	"go/types"
	"maps"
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
	types        []types.Type
	functions    []string // each is a signature and a body
	numbers      map[string]int64
	copiedErrors map[string]string // the text, by the name of the variable
}

func newGlue(j *job) *glue {
	return &glue{
		job:          j,
		Namer:        spell.New(j.Program, j.standard, j.wanted.StandAlone),
		numbers:      map[string]int64{},
		copiedErrors: map[string]string{},
	}
}

// code formats a piece of Go.
func code(format string, args ...any) string { return fmt.Sprintf(format, args...) }

// conversion converts an expression from the type of one name to that of another.
func conversion(to, from, expression string) string {
	if to == from {
		return expression
	}
	return code("%s(%s)", to, expression)
}

// parameterName names a parameter of a foreign function.
func parameterName(i int) string {
	if i < 4 {
		return string(rune('a' + i))
	}
	return "a" + strconv.Itoa(i)
}

// foreignType returns the Core type for a Go type that the glue can name.
func (g *glue) foreignType(t types.Type) *core.Type {
	t = g.canonical(t)
	if !slices.Contains(g.types, t) {
		g.types = append(g.types, t)
	}
	return core.ForeignOf(uint32(slices.Index(g.types, t)))
}

// name returns a name for a Go type that the glue can name.
func (g *glue) name(t types.Type) string {
	if basic, ok := types.Unalias(t).(*types.Basic); ok {
		return basic.Name()
	}
	return g.carrierName(g.foreignType(t))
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
		return code("%stype%d", gofile.Placeholder, t.Number())
	}
	if t.Equal(core.Text) {
		return "string"
	}
	return "[]" + g.carrierName(t.Element())
}

// function returns the number of a foreign function.
func (g *glue) function(params, results []*core.Type, body string) int64 {
	var paramList, resultList []string
	for i, t := range params {
		paramList = append(paramList, parameterName(i)+" "+g.carrierName(t))
	}
	for _, t := range results {
		resultList = append(resultList, g.carrierName(t))
	}
	text := code("(%s) (%s) {\n%s\n}", strings.Join(paramList, ", "), strings.Join(resultList, ", "), body)
	if _, known := g.numbers[text]; !known {
		g.numbers[text] = int64(len(g.functions))
		g.functions = append(g.functions, text)
	}
	return g.numbers[text]
}

// copyError has the glue declare an error in place of a variable. It reports false if
// another instance gave that variable another text.
func (g *glue) copyError(variable *types.Var, text string) bool {
	if _, known := g.copiedErrors[variable.Name()]; !known {
		g.copiedErrors[variable.Name()] = text
	}
	return g.copiedErrors[variable.Name()] == text
}

// variable names a package-level variable that the glue can refer to, or has a copy of.
func (g *glue) variable(variable *types.Var) string {
	if g.CanRefer(variable) {
		return g.Object(variable)
	}
	return gofile.Placeholder + "own_" + variable.Name() + "()"
}

// callGo calls a function of the glue, whose parameters are named by parameterName.
func (b *builder) callGo(op *core.Operation, results []*core.Type, body string, args []core.Operand) []core.Operand {
	number := b.glue.function(b.draft.typesOf(args), results, body)
	bundle := b.operateAs(bundleType(results), op, append([]core.Operand{integer(number)}, args...)...)
	return b.unbundle(bundle, results)
}

// pure runs Go that cannot panic, and that reads no memory which may change.
func (b *builder) pure(result *core.Type, body string, args ...core.Operand) core.Operand {
	return b.callGo(core.OpForeign, []*core.Type{result}, body, args)[0]
}

// step runs any Go, once and in its turn.
func (b *builder) step(result *core.Type, body string, args ...core.Operand) core.Operand {
	return b.callGo(core.OpForeignStep, []*core.Type{result}, body, args)[0]
}

func (g *glue) declarations() string {
	var text strings.Builder
	for i, t := range g.types {
		fmt.Fprintf(&text, "type %stype%d = %s\n\n", gofile.Placeholder, i, g.Type(t))
	}
	for i, function := range g.functions {
		fmt.Fprintf(&text, "func %sforeign%d%s\n\n", gofile.Placeholder, i, function)
	}
	for _, name := range slices.Sorted(maps.Keys(g.copiedErrors)) {
		text.WriteString(template(copiedError, name, g.Import("sync"), g.Import("errors"), g.copiedErrors[name]))
	}
	return text.String()
}

// copiedError is made on first use, which may come before the package's variables are initialized.
const copiedError = `var $ownOnce_%[1]s %[2]s.Once

var $ownError_%[1]s error

func $own_%[1]s() error {
	$ownOnce_%[1]s.Do(func() { $ownError_%[1]s = %[3]s.New(%[4]q) })
	return $ownError_%[1]s
}

`
