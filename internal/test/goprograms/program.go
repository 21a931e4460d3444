// Package goprograms makes random Go programs within the subset that nauxflow specializes. Its
// tests hold what `nauxflow generate` makes of them, and of those in testdata, against the
// Go compiler.
//
// A program always ends, and does nothing whose outcome Go leaves open, apart from converting a
// float that does not fit its integer type, and reading beside a call what the call writes. It may
// panic, also after writing to its arguments.
package goprograms

import (
	_ "embed"
	"fmt"
	"go/format"
	"math/rand/v2"
	"slices"
	"strings"
)

// Support is a file that the package of the programs must have too.
//
//go:embed testdata/support/support.go
var Support string

// A Program is one file of the package "subject". Any number of them can share that package.
type Program struct {
	Source string
	// Entry names the function to specialize.
	Entry string
	// Its first parameter, c, is static if one of these is set. Otherwise c is a package-level variable.
	JSON, Constructor string
	// Reset names a function, if the program writes a package-level variable. It gives that variable
	// its first value, and returns its address.
	Reset string
}

type generator struct {
	*rand.Rand
	function
	lines []string
	// prefix starts each package-level name.
	prefix string
	// shares says that the program is one of GenerateSharing.
	shares bool
	// state has the package-level variable that every function may write, if there is one.
	state []place
	names int
	// fuel is how many more statements there can be before they stop nesting.
	fuel int

	// A program keeps to a few types, so that its variables meet often.
	integers       []*goType
	element, float *goType
	record, node   *goType
	table          *goType
	counter        string

	// Code calls only what was written before it.
	generic   string
	hasUpdate bool
	helpers   []helper
}

// A function is the state of the one that is being written.
type function struct {
	variables []place
	// loops has the labels of the loops around, with "" for one that is made of gotos.
	loops    []string
	nesting  int
	isHelper bool
	// results returns the operands of a return statement.
	results func() string
}

// A helper takes x and its parameters, and returns a value and its hash.
type helper struct {
	name   string
	params []*goType
	result *goType
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) line(format string, args ...any) {
	g.lines = append(g.lines, fmt.Sprintf(format, args...))
}

func (g *generator) newName(stem string) string {
	g.names++
	return fmt.Sprint(stem, g.names)
}

// Generate returns the program for a seed. It computes much, and little of its memory escapes.
func Generate(seed uint64) Program {
	return (&generator{Rand: rand.New(rand.NewPCG(seed, 0)), prefix: fmt.Sprint("p", seed)}).program()
}

// GenerateSharing returns a program for a seed whose memory grows, is shared and escapes.
func GenerateSharing(seed uint64) Program {
	return (&generator{Rand: rand.New(rand.NewPCG(seed, 1)), prefix: fmt.Sprint("s", seed), shares: true}).program()
}

func (g *generator) program() Program {
	program := Program{Entry: g.prefix}
	g.declareTypes()
	if g.shares && g.oneIn(3) {
		g.declareState(&program)
	}
	g.declareMethods()
	for range g.IntN(3) {
		g.declareHelper()
	}
	static := g.declareStatic(&program)
	g.declareEntry(static, program.JSON != "" || program.Constructor != "")

	text := strings.Join(g.lines, "\n")
	header := "package subject\n"
	for _, path := range []string{"errors", "fmt", "math", "math/bits", "strings"} {
		if strings.Contains(text, strings.TrimPrefix(path, "math/")+".") {
			header += fmt.Sprintf("import %q\n", path)
		}
	}
	source, err := format.Source([]byte(header + text))
	if err != nil {
		panic(fmt.Sprintf("goprograms: %s: %v\n%s", g.prefix, err, text))
	}
	program.Source = string(source)
	return program
}

func (g *generator) declareTypes() {
	g.integers = []*goType{intType, pick(g, integerTypes...), pick(g, integerTypes...)}
	g.float = pick(g, floatType, floatType, floatType, float32Type)
	// Slices of the first three are Core's own arrays.
	g.element = pick(g, byteType, int64Type, floatType, g.integer(), g.integer(), pick(g, stringType, boolType))
	g.record = &goType{name: g.prefix + "Record", kind: structKind, fields: []field{
		{"A", g.integer()}, {"B", pick(g, g.scalar(), g.element, arrayOf(g.element))},
	}}
	g.node = &goType{name: g.prefix + "Node", kind: structKind}
	g.node.fields = []field{{"Value", g.record}, {"Items", sliceOf(g.element)}, {"Next", pointerTo(g.node)}}
	if g.shares {
		g.table = mapTo(pick(g, g.integer(), g.record, pointerTo(g.record), sliceOf(g.element)))
	}
	g.counter = g.prefix + "Counter"
	g.line("%s\n%s\ntype %s %s\n", g.record.declaration(), g.node.declaration(), g.counter, g.integer().name)
	g.line("func %sRing(x int) *%[1]s {\nn := &%[1]s{Items: %s}", g.node.name, g.data(sliceOf(g.element), false))
	g.line("n.Value.A, n.Next = %s(x), n\nreturn n\n}\n", g.record.fields[0].typ.name)
}

// begin starts a function with the parameter x and some more.
func (g *generator) begin(fuel int, results func() string, params ...place) {
	g.fuel = fuel
	g.function = function{variables: append(params, place{text: "x", typ: intType}), isHelper: true, results: results}
}

// declareMethods writes a generic function, two shapes, and a method that changes a record.
func (g *generator) declareMethods() {
	g.begin(0, nil, place{text: "y", typ: parameterType})
	g.line("func %sGeneric[T integer](x int, y T) T {\nreturn %s\n}\n", g.prefix, g.integerExpression(parameterType, 1))
	g.generic = g.prefix + "Generic"

	g.begin(0, nil)
	g.line("func (n %s) measure(x int) int {\nreturn int(n) + %s\n}\n", g.counter, g.expression(intType, 1))
	g.begin(0, nil, place{text: "r", typ: g.record})
	g.line("func (r %s) measure(x int) int {\nr.A++\nreturn int(r.A) ^ %s\n}\n",
		g.record.name, g.expression(intType, 1))

	g.begin(1, func() string { return "int(h)" }, place{text: "r", typ: pointerTo(g.record)})
	g.variables = append(g.variables, g.state...)
	g.line("func (r *%s) update(x int) int {\nh := uint64(r.A)", g.record.name)
	g.statements(1)
	g.line("r.A += %s\nreturn int(h)\n}\n", g.operand(g.record.fields[0].typ, 1))
	g.hasUpdate = true
}

func (g *generator) parameters(types []*goType) (variables []place, list string) {
	for _, t := range types {
		variables = append(variables, place{text: g.newName("a"), typ: t})
		list += fmt.Sprintf(", %s %s", variables[len(variables)-1].text, t.name)
	}
	return variables, list
}

// declareHelper writes a function that may call itself, to a depth of x.
func (g *generator) declareHelper() {
	h := helper{name: g.newName(g.prefix + "Helper"), result: g.anyLocalType()}
	for range 1 + g.IntN(2) {
		h.params = append(h.params, g.anyLocalType())
	}
	variables, list := g.parameters(h.params)
	g.begin(3, func() string { return g.expression(h.result, 1) + ", h" }, variables...)
	g.variables = append(g.variables, g.state...)
	g.line("func %s(x int%s) (%s, uint64) {\nh := uint64(x)", h.name, list, h.result.name)
	if g.shares && g.oneIn(3) {
		// This keeps its calls as they are.
		g.line("defer func() {}()")
	}
	if g.oneIn(2) {
		g.line("if x > 0 {")
		outer := len(g.variables)
		g.callHelper(h, "x-1")
		returned := g.variables[outer]
		g.variables = g.variables[:outer]
		g.statements(1, returned)
		g.line("}")
	}
	g.statements(1 + g.IntN(3))
	g.line("return %s\n}\n", g.results())
	g.helpers = append(g.helpers, h)
}

// declareStatic writes the static value as JSON, as a constructor or as a package-level variable.
func (g *generator) declareStatic(program *Program) place {
	config := &goType{name: g.prefix + "Config", kind: structKind, fields: []field{
		{"Code", sliceOf(intType)}, {"N", g.integer()}, {"Choice", g.scalar()}, {"Items", sliceOf(g.element)},
		{"Table", pick(g, arrayOf(g.integer()), sliceOf(g.record), sliceOf(sliceOf(g.element)))},
		{"Names", mapTo(pick(g, g.scalar(), g.record))},
	}}
	static := place{text: "c", typ: pointerTo(config), fixed: true, readOnly: true}
	if g.oneIn(3) {
		program.JSON = g.data(config, true)
		g.line("%s", config.declaration())
		return static
	}
	g.line("func %sNew() *%s {\nc := &%s", g.prefix, config.name, g.data(config, false))
	g.line("c.Head = %sRing(%d)", g.node.name, g.IntN(9))
	g.line("c.Head.Next = &%s{%s, c.Items[:1], c.Head}", g.node.name, g.data(g.record, false))
	g.line("c.Shapes = []shape{%s(%d), %s, &c.Head.Value}", g.counter, g.IntN(9), g.data(g.record, false))
	g.line("c.Steps = []func(int) int{c.Shapes[%d].measure, func(x int) int { return x*len(c.Code) + int(c.N) }}",
		g.IntN(3))
	g.line("return c\n}\n")
	config.fields = append(config.fields,
		field{"Head", pointerTo(g.node)}, field{"Shapes", sliceOf(shapeType)}, field{"Steps", sliceOf(functionType)})
	g.line("%s", config.declaration())
	if g.oneIn(2) {
		program.Constructor = g.prefix + "New"
	} else {
		g.line("var %sStatic = %[1]sNew()\n", g.prefix)
	}
	return static
}

func (g *generator) declareEntry(static place, isParameter bool) {
	types := []*goType{g.scalar(), g.scalar()}
	for range g.IntN(3) {
		types = append(types, pick(g, sliceOf(g.element), sliceOf(g.element), sliceOf(g.element), pointerTo(g.record),
			g.record, arrayOf(g.element), sliceOf(g.record), mapTo(g.integer())))
	}
	if g.shares && g.oneIn(2) {
		types = append(types, pick(g, pointerTo(g.node), pointerTo(sliceOf(g.element)), g.table))
	}
	variables, list := g.parameters(types)
	for i := range variables {
		// The caller's memory is an output in some programs, and only read in the rest.
		variables[i].readOnly = variables[i].typ.sharesMemory() && g.oneIn(2)
		variables[i].fixed = variables[i].typ.kind == mapKind
	}
	result := pick(g, g.scalar(), g.scalar(), g.record, arrayOf(g.element), sliceOf(g.element))
	var others []*goType
	if g.shares {
		others = g.entryResults()
	}
	resultList := result.name
	for _, t := range others {
		resultList += ", " + t.name
	}
	g.begin(10, func() string {
		operands := g.expression(result, 1)
		for _, t := range others {
			operands += ", " + g.valueFor(place{typ: t, readOnly: true})
		}
		return operands + ", h"
	}, slices.Concat(variables, g.state, []place{static})...)
	g.isHelper = false
	if isParameter {
		g.line("func %s(c %s, x int%s) (%s, uint64) {", g.prefix, static.typ.name, list, resultList)
	} else {
		g.line("func %s(x int%s) (%s, uint64) {\nc := %[1]sStatic", g.prefix, list, resultList)
	}
	g.line("h := uint64(x + len(c.Code))")
	for range 4 + g.IntN(5) {
		g.statement()
	}
	for _, variable := range g.variables {
		if variable.text != static.text {
			g.observe(variable.text, variable.typ)
		}
	}
	g.line("return %s\n}", g.results())
}
