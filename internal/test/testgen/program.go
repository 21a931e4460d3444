// Package testgen makes seeded programs, and mutants of them, for property tests.
//
// program.go lays out a program's functions, function.go gives each a shape such as a
// loop, block.go fills those with Lets and branches, x2.go has the Lets that need
// profile X2, and machine.go adds small interpreters.
package testgen

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/inputs"
)

// A Profile says what a generated program may use.
type Profile int

// Each profile has all that those before it have.
const (
	P1V0 Profile = iota
	X1
	X2
	// Foreign is X2 with foreign values and functions, which core's interpreter cannot run.
	Foreign
)

// A Case is a verified program, with a static value or nil for each of its parameters.
type Case struct {
	Program *core.Program
	Static  []canon.Value
	Marks   []core.Mark
}

type generator struct {
	*inputs.Source
	profile    Profile
	types      []*core.Type
	primitives []core.Primitive
	program    *core.Program
	// ordinary counts the functions that any earlier one may call. Helpers follow them.
	ordinary int
	// partners pairs the functions that call each other.
	partners map[*core.Function]*core.Function
	// foreignNumbers gives each signature of a foreign function a number.
	foreignNumbers map[core.TypeKey]int64

	// function is the one being made, and nextLocal its first free local.
	function  *core.Function
	nextLocal core.Local
}

var (
	floats   = core.ArrayOf(core.F64, 0)
	integers = core.ArrayOf(core.I64, 0)
	octets   = core.ArrayOf(core.Byte, 0)
	pair     = core.TupleOf(core.I64, core.F64)
	option   = core.SumOf("Option", constructor("None"), constructor("Some", core.I64))
	shape    = core.SumOf("Shape", constructor("Dot", pair, core.Bool), constructor("Maybe", option))
	stack    = core.BufferOf(core.I64)
	handle   = core.ForeignOf(0)
)

func constructor(name string, fields ...*core.Type) core.Constructor {
	return core.Constructor{Name: name, Fields: fields}
}

// typesAdded has the types that each profile adds. One that is repeated is picked more often.
var typesAdded = [][]*core.Type{
	P1V0: {
		core.I64, core.I64, core.I64, core.I64, core.F64, core.F64, core.Bool, core.Bool, core.Unit,
		option, pair, shape, core.TupleOf(option, core.I64),
	},
	X1: {floats, integers, octets, core.TupleOf(integers, core.I64)},
	X2: {
		core.I64, core.I64, core.Text, core.Text, stack, stack, core.BufferOf(core.Byte), core.BufferOf(option),
		core.BufferOf(core.TupleOf(core.Text, core.F64)), core.TupleOf(stack, core.I64), core.TupleOf(stack, stack),
		core.SumOf("Slot", constructor("Empty", core.Text), constructor("Full", stack, core.I64)),
	},
	Foreign: {handle, core.TupleOf(handle, core.I64)},
}

// New returns the case for a seed, in profile P1V0 unless x1 is set.
func New(seed uint64, x1 bool) Case {
	if x1 {
		return Generate(seed, X1)
	}
	return Generate(seed, P1V0)
}

// Generate returns the case for a seed. Every loop in it counts to an end, though
// that may be too far away to wait for.
func Generate(seed uint64, profile Profile) Case {
	g := &generator{
		Source:         inputs.New(seed),
		profile:        profile,
		types:          slices.Concat(typesAdded[:profile+1]...),
		program:        &core.Program{Deep: profile >= X2},
		partners:       map[*core.Function]*core.Function{},
		foreignNumbers: map[core.TypeKey]int64{},
	}
	for p := core.Primitive(0); p.IsValid(); p++ {
		if profile >= X1 || !p.NeedsX1() {
			g.primitives = append(g.primitives, p)
		}
	}
	g.declareFunctions()

	c := Case{Program: g.program}
	for _, f := range g.program.Functions[:g.ordinary] {
		countsDown := g.define(f)
		// X2 programs have no marks, as those made from Go have none.
		if countsDown && profile == X1 && g.oneIn(3) {
			c.Marks = append(c.Marks, core.Mark{Function: f.ID})
		}
	}
	core.Infer(g.program)
	for _, param := range g.program.Functions[0].Params {
		c.Static = append(c.Static, g.maybeStatic(param.Type))
	}
	return c
}

// declareFunctions gives each function a counter, an array, and up to three more parameters.
func (g *generator) declareFunctions() {
	g.ordinary = 1 + g.IntN(5)
	for id := range g.ordinary {
		params := []*core.Type{core.I64, floats}
		if g.profile >= X1 {
			params[1] = g.arrayType()
		}
		for range g.IntN(4) {
			params = append(params, g.anyType())
		}
		f := g.declare(g.anyType(), params...)
		if id < 2 {
			continue
		}
		previous := g.program.Functions[id-1]
		if g.partners[previous] == nil && g.oneIn(5) {
			f.Result = previous.Result
			g.partners[f], g.partners[previous] = previous, f
		}
	}
}

// declare adds a function with no body. Its parameters are the locals from 0 on.
func (g *generator) declare(result *core.Type, params ...*core.Type) *core.Function {
	f := &core.Function{ID: core.FunctionID(len(g.program.Functions)), Result: result}
	for i, t := range params {
		f.Params = append(f.Params, core.Param{Local: core.Local(i), Type: t})
	}
	g.program.Functions = append(g.program.Functions, f)
	return f
}

func (g *generator) maybeStatic(t *core.Type) canon.Value {
	// R0 refuses most programs that have a static array.
	troublesR0 := g.profile == P1V0 && t == floats && !g.oneIn(4)
	if t.HasBuffer() || t.HasForeign() || troublesR0 || g.oneIn(2) {
		return nil
	}
	return canon.FromCore(g.value(t), t)
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) anyType() *core.Type { return inputs.Pick(g.Source, g.types) }

// typeWhere picks a type for which ok holds.
func (g *generator) typeWhere(ok func(*core.Type) bool) *core.Type {
	for {
		if t := g.anyType(); ok(t) {
			return t
		}
	}
}

func (g *generator) arrayType() *core.Type {
	return g.typeWhere(func(t *core.Type) bool { return t.Kind() == core.KindArray })
}

// value leans to small integers, so that loops end, and to arrays that small indexes fit.
func (g *generator) value(t *core.Type) core.Value {
	if t == core.I64 && !g.oneIn(4) {
		return core.I64Value(g.Int64N(7) - 1)
	}
	v := g.Value(t)
	for t.Kind() == core.KindArray && v.Array().Len() < positions && !g.oneIn(10) {
		v = g.Value(t)
	}
	return v
}
