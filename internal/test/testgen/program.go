// Package testgen makes seeded programs, and mutants of them, for property tests.
package testgen

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/inputs"
)

// A Case is a verified program, with a static value or nil for each of its parameters.
type Case struct {
	Program *core.Program
	Static  []canon.Value
	Marks   []core.Mark
}

type generator struct {
	*inputs.Source
	x1         bool
	types      []*core.Type
	primitives []core.Primitive
	program    *core.Program

	// Of the function being made:
	function *core.Function
	loops    bool
	next     core.Local
}

// A scope is a block being made, and the locals that it can read.
type scope struct {
	locals []core.Param
	lets   []core.Let
}

var floats = core.ArrayOf(core.F64, 0)

// New returns the case for a seed, in profile P1V0 unless x1 is set. A function calls
// later ones, and some call themselves while counting down.
func New(seed uint64, x1 bool) Case {
	g := &generator{Source: inputs.New(seed), x1: x1, program: &core.Program{}}
	option := core.SumOf("Option", core.Constructor{Name: "None"},
		core.Constructor{Name: "Some", Fields: []*core.Type{core.I64}})
	pair := core.TupleOf(core.I64, core.F64)
	shape := core.SumOf("Shape", core.Constructor{Name: "Dot", Fields: []*core.Type{pair, core.Bool}},
		core.Constructor{Name: "Maybe", Fields: []*core.Type{option}})
	g.types = []*core.Type{
		core.I64, core.I64, core.I64, core.I64, core.F64, core.F64, core.Bool, core.Bool, core.Unit, option, pair,
		shape, core.TupleOf(option, core.I64),
	}
	if x1 {
		g.types = append(g.types, floats, core.ArrayOf(core.I64, 0), core.ArrayOf(core.Byte, 0),
			core.TupleOf(core.ArrayOf(core.I64, 0), core.I64))
	}
	for p := core.Primitive(0); p.IsValid(); p++ {
		if x1 || !p.NeedsX1() {
			g.primitives = append(g.primitives, p)
		}
	}
	for id := range 1 + g.IntN(5) {
		f := &core.Function{
			ID: core.FunctionID(id), Result: inputs.Pick(g.Source, g.types),
			Params: []core.Param{{Local: 0, Type: core.I64}, {Local: 1, Type: floats}},
		}
		for i := range g.IntN(4) {
			f.Params = append(f.Params, core.Param{Local: core.Local(2 + i), Type: inputs.Pick(g.Source, g.types)})
		}
		g.program.Functions = append(g.program.Functions, f)
	}
	c := Case{Program: g.program}
	for _, f := range g.program.Functions {
		g.function, g.loops, g.next = f, f.ID > 0 && g.IntN(2) == 0, core.Local(len(f.Params))
		f.Body = g.body()
		if g.loops && x1 && g.IntN(3) == 0 {
			c.Marks = append(c.Marks, core.Mark{Function: f.ID})
		}
	}
	core.Infer(g.program)
	for _, param := range g.program.Functions[0].Params {
		var static canon.Value
		if g.IntN(2) == 0 && (x1 || param.Type != floats || g.IntN(4) == 0) {
			static = canon.FromCore(g.value(param.Type), param.Type)
		}
		c.Static = append(c.Static, static)
	}
	return c
}

// value leans to small integers, so that loops end.
func (g *generator) value(t *core.Type) core.Value {
	if t == core.I64 && g.IntN(4) > 0 {
		return core.I64Value(g.Int64N(7) - 1)
	}
	return g.Value(t)
}

func (g *generator) body() core.Block {
	s := &scope{locals: slices.Clone(g.function.Params)}
	if !g.loops {
		return g.block(s, 3)
	}
	counter, one := core.Read(0), core.Literal(core.I64Value(1))
	done := g.bind(s, core.Bool, core.RValue{
		Kind: core.Apply, Primitive: core.I64CmpLt, Args: []core.Operand{counter, one},
	})
	again := s.inner()
	g.lets(again)
	args := g.arguments(again, g.function)
	args[0] = g.bind(again, core.I64, core.RValue{
		Kind: core.Apply, Primitive: core.I64SubWrapping, Args: []core.Operand{counter, one},
	})
	recursion := core.Block{Lets: again.lets, Exit: core.Exit{Kind: core.TailCall, Callee: g.function.ID, Args: args}}
	if g.IntN(4) == 0 {
		g.bind(again, g.function.Result, core.RValue{Kind: core.Call, Callee: g.function.ID, Args: args})
		recursion = g.block(again, 1)
	}
	return core.Block{Lets: s.lets, Exit: core.Exit{
		Kind: core.If, Args: []core.Operand{done}, Arms: []core.Arm{{Body: g.block(s.inner(), 2)}, {Body: recursion}},
	}}
}

func (s *scope) inner() *scope { return &scope{locals: slices.Clone(s.locals)} }

func (g *generator) local(s *scope, t *core.Type) core.Local {
	g.next++
	s.locals = append(s.locals, core.Param{Local: g.next - 1, Type: t})
	return g.next - 1
}

func (g *generator) bind(s *scope, t *core.Type, r core.RValue) core.Operand {
	l := g.local(s, t)
	s.lets = append(s.lets, core.Let{Local: l, Type: t, Value: r})
	return core.Read(l)
}

// operand prefers a recent local, so that work is seldom dead.
func (g *generator) operand(s *scope, t *core.Type) core.Operand {
	for _, l := range slices.Backward(s.locals) {
		if l.Type.Equal(t) && (g.IntN(3) > 0 || l.Local == 1 && !g.x1) {
			return core.Read(l.Local)
		}
	}
	switch t.Kind() {
	case core.KindTuple:
		return g.bind(s, t, core.RValue{Kind: core.Tuple, Args: g.operands(s, t.Fields())})
	case core.KindSum:
		i := uint32(g.IntN(len(t.Constructors())))
		return g.bind(s, t, core.RValue{Kind: core.Construct, Sum: t, Index: i, Args: g.operands(s, t.FieldsOf(i))})
	case core.KindArray:
		return g.bind(s, t, core.RValue{Kind: core.Constant, Array: g.Value(t).Array()})
	default:
		return core.Literal(g.value(t))
	}
}

func (g *generator) operands(s *scope, types []*core.Type) (all []core.Operand) {
	for _, t := range types {
		all = append(all, g.operand(s, t))
	}
	return all
}

func (g *generator) arguments(s *scope, f *core.Function) (all []core.Operand) {
	for _, param := range f.Params {
		all = append(all, g.operand(s, param.Type))
	}
	return all
}

func (g *generator) callee() *core.Function {
	if later := g.program.Functions[g.function.ID+1:]; len(later) > 0 {
		return inputs.Pick(g.Source, later)
	}
	return nil
}

func (g *generator) lets(s *scope) {
	for range g.IntN(5) {
		t, callee := inputs.Pick(g.Source, g.types), g.callee()
		switch roll := g.IntN(10); {
		case roll < 2 && callee != nil:
			g.bind(s, callee.Result, core.RValue{Kind: core.Call, Callee: callee.ID, Args: g.arguments(s, callee)})
		case roll < 4 && t.Kind() == core.KindTuple:
			i := g.IntN(len(t.Fields()))
			g.bind(s, t.Fields()[i], core.RValue{
				Kind: core.Project, Index: uint32(i), Args: []core.Operand{g.operand(s, t)},
			})
		case roll < 3:
			g.bind(s, t, core.RValue{Kind: core.Use, Args: []core.Operand{g.operand(s, t)}})
		default:
			p := inputs.Pick(g.Source, g.primitives)
			if len(p.Faults()) > 0 && g.IntN(2) == 0 {
				p = inputs.Pick(g.Source, g.primitives)
			}
			g.bind(s, p.Result(), core.RValue{Kind: core.Apply, Primitive: p, Args: g.operands(s, p.Params())})
		}
	}
}

func (g *generator) block(s *scope, depth int) core.Block {
	g.lets(s)
	var exit core.Exit
	switch t, callee := inputs.Pick(g.Source, g.types), g.callee(); {
	case depth > 0 && t.Kind() == core.KindSum:
		exit = core.Exit{Kind: core.Case, Args: []core.Operand{g.operand(s, t)}}
		for i, c := range t.Constructors() {
			arm, inner := core.Arm{Constructor: uint32(i)}, s.inner()
			for _, field := range c.Fields {
				arm.Bindings = append(arm.Bindings, g.local(inner, field))
			}
			arm.Body = g.block(inner, depth-1)
			exit.Arms = append(exit.Arms, arm)
		}
	case depth > 0 && g.IntN(2) == 0:
		exit = core.Exit{Kind: core.If, Args: []core.Operand{g.operand(s, core.Bool)}}
		exit.Arms = []core.Arm{{Body: g.block(s.inner(), depth-1)}, {Body: g.block(s.inner(), depth-1)}}
	case callee != nil && callee.Result.Equal(g.function.Result):
		exit = core.Exit{Kind: core.TailCall, Callee: callee.ID, Args: g.arguments(s, callee)}
	default:
		exit = core.Exit{Kind: core.Return, Args: []core.Operand{g.operand(s, g.function.Result)}}
	}
	return core.Block{Lets: s.lets, Exit: exit}
}
