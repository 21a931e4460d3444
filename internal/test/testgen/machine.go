package testgen

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// The machine's opcodes. Each instruction is an opcode and an operand.
const (
	opHalt   = iota
	opMix    // changes the accumulator
	opSkipIf // jumps forward if the accumulator is odd
	opSelect // jumps forward by what a callee chooses
	opLoop   // jumps to its operand, while there is fuel
	opPush   // needs X2, as does the next
	opPop
	opcodeCount
)

// The machine's parameters. Only X2 has the last two.
const (
	codeParam = iota
	pcParam
	fuelParam
	accumulatorParam
	stackParam
	topParam
)

// addMachine adds a small interpreter, and a call of it on constant code.
func (s *scope) addMachine() {
	params := []*core.Type{integers, core.I64, core.I64, core.I64}
	args := []core.Operand{s.constant(integers, s.machineCode()), literal(0), s.index(), s.operand(core.I64)}
	if s.profile >= X2 {
		params = append(params, stack, core.I64)
		args = append(args, s.operand(stack), literal(0))
	}
	s.call(s.helper((*scope).machine, core.I64, params...), args...)
}

func (g *generator) opcodes() int {
	if g.profile >= X2 {
		return opcodeCount
	}
	return opPush
}

func (g *generator) machineCode() *core.Array {
	var code []int64
	for i := range 2 + g.IntN(7) {
		opcode, operand := 1+g.IntN(g.opcodes()-1), g.IntN(3)
		if opcode == opLoop {
			operand = g.IntN(i + 1)
		}
		code = append(code, int64(opcode), int64(operand))
	}
	// Whatever is jumped to past the end is opHalt.
	return &core.Array{Element: core.KindI64, I64: append(code, make([]int64, 2*positions)...)}
}

// machine is the interpreter's body.
func (s *scope) machine() core.Block {
	at := s.apply(core.I64MulWrapping, core.Read(pcParam), literal(2))
	opcode := s.read(core.Read(codeParam), integers, at)
	operand := s.read(core.Read(codeParam), integers, s.apply(core.I64AddWrapping, at, literal(1)))
	return s.dispatch(opcode, operand, 0)
}

// dispatch tests for each opcode from first on.
func (s *scope) dispatch(opcode, operand core.Operand, first int) core.Block {
	if first == s.opcodes()-1 {
		return s.execute(first, operand)
	}
	return s.branch(s.apply(core.I64CmpEq, opcode, literal(first)),
		func(s *scope) core.Block { return s.execute(first, operand) },
		func(s *scope) core.Block { return s.dispatch(opcode, operand, first+1) })
}

func (s *scope) execute(opcode int, operand core.Operand) core.Block {
	state := make([]core.Operand, len(s.function.Params))
	for i := range state {
		state[i] = core.Read(core.Local(i))
	}
	accumulator := state[accumulatorParam]
	state[pcParam] = s.apply(core.I64AddWrapping, state[pcParam], literal(1))
	goOn := func(s *scope) core.Block { return s.tailCall(s.function, slices.Clone(state)...) }
	// A stack position wraps, so that the machine seldom faults.
	moveTop := func(by int) core.Operand {
		return s.apply(core.I64And, s.apply(core.I64AddWrapping, state[topParam], literal(by)), literal(positions-1))
	}

	switch opcode {
	case opHalt:
		return s.returning(accumulator)
	case opMix:
		tripled := s.apply(core.I64MulWrapping, accumulator, literal(3))
		state[accumulatorParam] = s.apply(core.I64AddWrapping, tripled, operand)
	case opSkipIf:
		isEven := s.apply(core.I64CmpEq, s.apply(core.I64And, accumulator, literal(1)), literal(0))
		return s.branch(isEven, goOn, func(s *scope) core.Block {
			state[pcParam] = s.apply(core.I64AddWrapping, state[pcParam], operand)
			return goOn(s)
		})
	case opSelect:
		state[pcParam] = s.apply(core.I64AddWrapping, state[pcParam], s.chosenPosition())
	case opLoop:
		return s.branch(s.apply(core.I64CmpLt, state[fuelParam], literal(1)), goOn, func(s *scope) core.Block {
			state[pcParam], state[fuelParam] = operand, s.apply(core.I64SubWrapping, state[fuelParam], literal(1))
			return goOn(s)
		})
	case opPush:
		state[stackParam] = s.operate(stack, core.OpSet, state[stackParam], state[topParam], accumulator)
		state[topParam] = moveTop(1)
	case opPop:
		state[topParam] = moveTop(-1)
		state[accumulatorParam] = s.apply(core.I64Xor, accumulator, s.read(state[stackParam], stack, state[topParam]))
	}
	return goOn(s)
}
