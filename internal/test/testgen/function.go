package testgen

import (
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/inputs"
)

// Every ordinary function starts with these two parameters.
var counter, row = core.Read(0), core.Read(1)

// define gives a function its body, and reports whether that counts down to an end.
func (g *generator) define(f *core.Function) (countsDown bool) {
	s := g.enter(f)
	switch roll := g.IntN(6); {
	case g.partners[f] != nil:
		f.Body = s.countDown(g.partners[f])
		return true
	case f.ID > 0 && roll < 2:
		f.Body = s.countDown(f)
		return true
	case f.ID > 0 && roll == 2:
		f.Body = s.scan()
	default:
		f.Body = s.block(3)
	}
	return false
}

// countDown calls next with a counter that is one less, until that is below 1.
func (s *scope) countDown(next *core.Function) core.Block {
	return s.branch(s.apply(core.I64CmpLt, counter, literal(1)), blockOfDepth(2), func(s *scope) core.Block {
		return s.repeat(next, func(args []core.Operand) {
			args[0] = s.apply(core.I64SubWrapping, counter, literal(1))
		})
	})
}

// scan reads its array from the counter to the end.
func (s *scope) scan() core.Block {
	t := s.function.Params[1].Type
	return s.branch(s.apply(core.I64CmpGe, counter, s.length(row, t)), blockOfDepth(2), func(s *scope) core.Block {
		s.read(row, t, counter)
		return s.repeat(s.function, func(args []core.Operand) {
			if s.profile >= X2 && s.oneIn(2) {
				args[0], args[1] = counter, s.operate(t, core.OpDrop, row, literal(1))
			} else {
				args[0], args[1] = s.apply(core.I64AddWrapping, counter, literal(1)), row
			}
		})
	})
}

// repeat ends a turn of a loop with a call of next, whose arguments advance brings nearer to the end.
func (s *scope) repeat(next *core.Function, advance func(args []core.Operand)) core.Block {
	s.addLets()
	args := s.arguments(next)
	advance(args)
	if s.oneIn(4) {
		s.call(next, args...)
		return s.block(1)
	}
	return s.tailCall(next, args...)
}

// callee picks a later function, or gives nil. A partner is called only by counting down.
func (g *generator) callee() *core.Function {
	later := g.program.Functions[g.function.ID+1 : g.ordinary]
	if len(later) == 0 {
		return nil
	}
	f := inputs.Pick(g.Source, later)
	if g.partners[g.function] == f {
		return nil
	}
	return f
}

// helper adds a function for one call site, in the midst of making another.
func (g *generator) helper(body func(*scope) core.Block, result *core.Type, params ...*core.Type) *core.Function {
	function, nextLocal := g.function, g.nextLocal
	f := g.declare(result, params...)
	f.Body = body(g.enter(f))
	g.function, g.nextLocal = function, nextLocal
	return f
}

// chosenPosition returns a position that a callee picks by branching.
func (s *scope) chosenPosition() core.Operand {
	position := func(s *scope) core.Block { return s.returning(literal(s.IntN(positions))) }
	choose := s.helper(func(s *scope) core.Block {
		return s.branch(core.Read(0), position, func(s *scope) core.Block {
			return s.branch(s.apply(core.I64CmpLt, core.Read(1), literal(2)), position, position)
		})
	}, core.I64, core.Bool, core.I64)
	return s.call(choose, s.condition(), s.operand(core.I64))
}

// addDeepCall adds a recursion that may go deeper than X1 allows.
func (s *scope) addDeepCall() {
	depth, term := core.Read(0), core.Read(1)
	end := func(s *scope) core.Block { return s.returning(term) }
	descend := func(s *scope) core.Block {
		rest := s.call(s.function, s.apply(core.I64SubWrapping, depth, literal(1)), term)
		return s.returning(s.apply(core.I64AddWrapping, rest, term))
	}
	sum := s.helper(func(s *scope) core.Block {
		return s.branch(s.apply(core.I64CmpLt, depth, literal(1)), end, descend)
	}, core.I64, core.I64, core.I64)

	levels := literal(core.MaxCallDepth + 10)
	if s.oneIn(2) {
		levels = s.apply(core.I64And, s.operand(core.I64), levels)
	}
	s.call(sum, levels, s.operand(core.I64))
}
