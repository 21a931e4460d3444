package testgen

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/inputs"
)

// positions counts the indexes, from 0, that most reads use and most arrays have.
const positions = 4

func blockOfDepth(depth int) func(*scope) core.Block {
	return func(s *scope) core.Block { return s.block(depth) }
}

// block ends s with some Lets, and with branches that nest at most so deep.
func (s *scope) block(depth int) core.Block {
	s.addLets()
	switch t, callee := s.anyType(), s.callee(); {
	case depth > 0 && t.Kind() == core.KindSum:
		return s.match(t, depth-1)
	case depth > 0 && t.Kind() == core.KindArray:
		return s.guard(depth - 1)
	case depth > 0 && s.oneIn(2):
		return s.branch(s.condition(), blockOfDepth(depth-1), blockOfDepth(depth-1))
	case s.profile >= X2 && depth == 0 && s.oneIn(12):
		return s.raise()
	case callee != nil && callee.Result.Equal(s.function.Result):
		return s.tailCall(callee, s.arguments(callee)...)
	}
	s.addDigest()
	return s.returning(s.operand(s.function.Result))
}

func (s *scope) match(sum *core.Type, depth int) core.Block {
	exit := core.Exit{Kind: core.Case, Args: []core.Operand{s.operand(sum)}}
	for i, c := range sum.Constructors() {
		arm, inner := core.Arm{Constructor: uint32(i)}, s.arm()
		for _, field := range c.Fields {
			arm.Bindings = append(arm.Bindings, inner.newLocal(field))
		}
		arm.Body = inner.block(depth)
		exit.Arms = append(exit.Arms, arm)
	}
	return core.Block{Lets: s.lets, Exit: exit}
}

// guard compares the length of the function's array with a constant. Either arm may then
// read just below, at or just past that.
func (s *scope) guard(depth int) core.Block {
	t, bound := s.function.Params[1].Type, 1+s.IntN(positions)
	sides := []core.Operand{s.length(row, t), literal(bound)}
	if s.oneIn(2) {
		slices.Reverse(sides)
	}
	comparison := inputs.Pick(s.Source, []core.Primitive{core.I64CmpLt, core.I64CmpGe, core.I64CmpEq})
	arm := func(s *scope) core.Block {
		for range s.IntN(3) {
			s.read(row, t, literal(max(0, bound+1-s.IntN(5))))
		}
		return s.block(depth)
	}
	return s.branch(s.apply(comparison, sides...), arm, arm)
}

func (s *scope) condition() core.Operand {
	if s.oneIn(2) {
		return s.operand(core.Bool)
	}
	return s.apply(core.I64CmpLt, s.operand(core.I64), s.operand(core.I64))
}

func (s *scope) addLets() {
	for range s.IntN(5) {
		s.addLet()
		if s.profile >= X2 {
			s.addLetOfX2()
		}
	}
}

func (s *scope) addLet() {
	t, callee := s.anyType(), s.callee()
	switch roll := s.IntN(30); {
	case roll < 6 && callee != nil:
		s.call(callee, s.arguments(callee)...)
	case roll < 12 && t.Kind() == core.KindTuple:
		s.addProjections(t)
	case roll < 9:
		s.bind(t, core.RValue{Kind: core.Use, Args: []core.Operand{s.operand(t)}})
	case roll == 29 && s.profile >= X1:
		s.addMachine()
	case t.Kind() == core.KindArray:
		s.read(s.operand(t), t, s.index())
	default:
		p := inputs.Pick(s.Source, s.primitives)
		if len(p.Faults()) > 0 && s.oneIn(2) {
			p = inputs.Pick(s.Source, s.primitives)
		}
		s.apply(p, s.operands(p.Params())...)
	}
}

// addProjections takes some of a tuple's fields, in any order.
func (s *scope) addProjections(t *core.Type) {
	tuple, order := s.operand(t), s.Perm(len(t.Fields()))
	for _, i := range order[s.IntN(len(order)):] {
		s.bind(t.Fields()[i], core.RValue{Kind: core.Project, Index: uint32(i), Args: []core.Operand{tuple}})
	}
}

// addDigest mixes the integers in scope into one, so that a result is likely to depend on them.
func (s *scope) addDigest() {
	digest := literal(0)
	for _, l := range slices.Clone(s.locals) {
		if l.Type == core.I64 && s.oneIn(3) {
			digest = s.apply(core.I64SubWrapping, core.Read(l.Local), digest)
		}
	}
}

// index returns one that is known, chosen by branches, computed or, seldom, anything at all.
func (s *scope) index() core.Operand {
	switch roll := s.IntN(16); {
	case roll < 8:
		return literal(s.IntN(positions))
	case roll < 11:
		return s.chosenPosition()
	case roll < 13:
		return s.apply(core.I64And, counter, literal(positions-1))
	case roll < 15:
		return s.apply(core.I64And, s.operand(core.I64), literal(positions-1))
	}
	return s.operand(core.I64)
}

// arrayPrimitives has the primitives that measure and read each array that is not Text.
var arrayPrimitives = map[*core.Type]struct{ length, get core.Primitive }{
	floats:   {core.ArrayLenF64, core.ArrayGetF64},
	integers: {core.ArrayLenI64, core.ArrayGetI64},
	octets:   {core.ArrayLenByte, core.ArrayGetByte},
}

// length measures an array or a buffer of type t.
func (s *scope) length(of core.Operand, t *core.Type) core.Operand {
	if primitives, ok := arrayPrimitives[t]; ok {
		return s.apply(primitives.length, of)
	}
	return s.operate(core.I64, core.OpLen, of)
}

// read reads an array or a buffer of type t.
func (s *scope) read(from core.Operand, t *core.Type, index core.Operand) core.Operand {
	if primitives, ok := arrayPrimitives[t]; ok {
		return s.apply(primitives.get, from, index)
	}
	return s.operate(t.ElementRead(), core.OpGet, from, index)
}
