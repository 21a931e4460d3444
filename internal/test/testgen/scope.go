package testgen

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// A scope is a block being made, and the locals that it can read.
type scope struct {
	*generator
	locals []core.Param
	lets   []core.Let
}

// enter starts the body of a function.
func (g *generator) enter(f *core.Function) *scope {
	g.function, g.nextLocal = f, core.Local(len(f.Params))
	return &scope{generator: g, locals: slices.Clone(f.Params)}
}

// arm returns the scope of an arm of the branch that ends s.
func (s *scope) arm() *scope { return &scope{generator: s.generator, locals: slices.Clone(s.locals)} }

func (s *scope) newLocal(t *core.Type) core.Local {
	local := s.nextLocal
	s.nextLocal++
	s.locals = append(s.locals, core.Param{Local: local, Type: t})
	return local
}

// forget puts a local out of reach, as is needed once a buffer in it has been moved.
func (s *scope) forget(o core.Operand) {
	s.locals = slices.DeleteFunc(s.locals, func(l core.Param) bool { return core.Read(l.Local) == o })
}

func (s *scope) bind(t *core.Type, r core.RValue) core.Operand {
	local := s.newLocal(t)
	s.lets = append(s.lets, core.Let{Local: local, Type: t, Value: r})
	return core.Read(local)
}

func (s *scope) apply(p core.Primitive, args ...core.Operand) core.Operand {
	return s.bind(p.Result(), core.RValue{Kind: core.Apply, Primitive: p, Args: args})
}

func (s *scope) operate(result *core.Type, o *core.Operation, args ...core.Operand) core.Operand {
	return s.bind(result, core.RValue{Kind: core.Operate, Operation: o, Args: args})
}

func (s *scope) call(f *core.Function, args ...core.Operand) core.Operand {
	return s.bind(f.Result, core.RValue{Kind: core.Call, Callee: f.ID, Args: args})
}

func (s *scope) constant(t *core.Type, a *core.Array) core.Operand {
	return s.bind(t, core.RValue{Kind: core.Constant, Array: a})
}

func (s *scope) returning(result core.Operand) core.Block {
	return core.Block{Lets: s.lets, Exit: core.Exit{Kind: core.Return, Args: []core.Operand{result}}}
}

func (s *scope) tailCall(f *core.Function, args ...core.Operand) core.Block {
	return core.Block{Lets: s.lets, Exit: core.Exit{Kind: core.TailCall, Callee: f.ID, Args: args}}
}

// branch ends s with an If. Each function makes an arm, in a scope of its own.
func (s *scope) branch(condition core.Operand, then, otherwise func(*scope) core.Block) core.Block {
	arms := []core.Arm{{Body: then(s.arm())}, {Body: otherwise(s.arm())}}
	return core.Block{Lets: s.lets, Exit: core.Exit{Kind: core.If, Args: []core.Operand{condition}, Arms: arms}}
}

func literal(n int) core.Operand { return core.Literal(core.I64Value(int64(n))) }

// operand returns a value of a type, for a use that moves any buffer in it.
func (s *scope) operand(t *core.Type) core.Operand {
	o := s.borrowed(t)
	if t.HasBuffer() {
		s.forget(o)
	}
	return o
}

// borrowed returns a value of a type. It prefers a recent local, so that work is seldom dead.
func (s *scope) borrowed(t *core.Type) core.Operand {
	cannotBeMade := t.Kind() == core.KindArray && s.profile == P1V0
	for _, l := range slices.Backward(s.locals) {
		if l.Type.Equal(t) && (cannotBeMade || !s.oneIn(3)) {
			return core.Read(l.Local)
		}
	}
	switch t.Kind() {
	case core.KindTuple:
		return s.bind(t, core.RValue{Kind: core.Tuple, Args: s.operands(t.Fields())})
	case core.KindSum:
		i := uint32(s.IntN(len(t.Constructors())))
		return s.bind(t, core.RValue{Kind: core.Construct, Sum: t, Index: i, Args: s.operands(t.FieldsOf(i))})
	case core.KindArray:
		return s.constant(t, s.value(t).Array())
	case core.KindBuffer:
		return s.makeBuffer(t)
	case core.KindForeign:
		return s.foreign(core.OpForeign, t, core.I64)
	default:
		return core.Literal(s.value(t))
	}
}

func (s *scope) operands(types []*core.Type) (all []core.Operand) {
	for _, t := range types {
		all = append(all, s.operand(t))
	}
	return all
}

func (s *scope) arguments(f *core.Function) (all []core.Operand) {
	for _, param := range f.Params {
		all = append(all, s.operand(param.Type))
	}
	return all
}
