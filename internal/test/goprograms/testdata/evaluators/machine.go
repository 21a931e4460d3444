package subject

import "errors"

// A register machine with methods on its state, calls and a limit on its steps.

type opcode uint8

const (
	opLoad opcode = iota
	opInput
	opAdd
	opMultiply
	opDivide
	opDecrement
	opJumpIfPositive
	opCall
	opReturn
	opHalt
)

type instruction struct {
	op      opcode
	a, b, c int
}

type machine struct {
	code      []instruction
	registers [8]int64
	returns   []int
	pc, steps int
	halted    bool
}

var (
	errDivision = errors.New("division by zero")
	errTooLong  = errors.New("too many steps")
)

func (m *machine) fetch() instruction {
	m.pc++
	return m.code[m.pc-1]
}

func (m *machine) step(input []int64) error {
	switch in := m.fetch(); in.op {
	case opLoad:
		m.registers[in.a] = int64(in.b)
	case opInput:
		m.registers[in.a] = input[in.b]
	case opAdd:
		m.registers[in.a] = m.registers[in.b] + m.registers[in.c]
	case opMultiply:
		m.registers[in.a] = m.registers[in.b] * m.registers[in.c]
	case opDivide:
		if m.registers[in.c] == 0 {
			return errDivision
		}
		m.registers[in.a] = m.registers[in.b] / m.registers[in.c]
	case opDecrement:
		m.registers[in.a]--
	case opJumpIfPositive:
		if m.registers[in.a] > 0 {
			m.pc = in.b
		}
	case opCall:
		m.returns = append(m.returns, m.pc)
		m.pc = in.a
	case opReturn:
		m.pc = m.returns[len(m.returns)-1]
		m.returns = m.returns[:len(m.returns)-1]
	case opHalt:
		m.halted = true
	}
	return nil
}

func newCode() []instruction {
	return []instruction{
		{opInput, 0, 0, 0}, {opInput, 1, 1, 0}, {opLoad, 2, 1, 0},
		{opCall, 9, 0, 0}, {opDecrement, 0, 0, 0}, {opJumpIfPositive, 0, 3, 0},
		{opCall, 9, 0, 0}, {opDivide, 2, 2, 1}, {opHalt, 0, 0, 0},
		{opMultiply, 2, 2, 1}, {opAdd, 2, 2, 0}, {opReturn, 0, 0, 0},
	}
}

// Static: newCode
func tryMachine(code []instruction, input []int64) (int64, error) {
	m := &machine{code: code, returns: make([]int, 0, 16)}
	for !m.halted {
		if m.steps++; m.steps > 1000 {
			return 0, errTooLong
		}
		if err := m.step(input); err != nil {
			return 0, err
		}
	}
	return m.registers[2], nil
}

func newPostfix() []string { return []string{"x", "y", "+", "x", "*", "dup", "y", "-", "*"} }

// Static: newPostfix
func tryStackFromNil(words []string, x, y float64) float64 {
	var stack []float64
	for _, word := range words {
		top := len(stack) - 1
		switch word {
		case "x":
			stack = append(stack, x)
		case "y":
			stack = append(stack, y)
		case "dup":
			stack = append(stack, stack[top])
		case "+":
			stack = append(stack[:top-1], stack[top-1]+stack[top])
		case "-":
			stack = append(stack[:top-1], stack[top-1]-stack[top])
		case "*":
			stack = append(stack[:top-1], stack[top-1]*stack[top])
		}
	}
	return stack[0]
}

func newTape() string { return ",>,<[->+>++<<]>>[-<+>]<" }

// Static: newTape
func tryTapeMachine(code string, input []byte) byte {
	var tape [16]byte
	head := 0
	for pc := 0; pc < len(code); pc++ {
		switch code[pc] {
		case '>':
			head++
		case '<':
			head--
		case '+':
			tape[head]++
		case '-':
			tape[head]--
		case ',':
			tape[head], input = input[0], input[1:]
		case '[':
			if tape[head] == 0 {
				pc = matching(code, pc, 1)
			}
		case ']':
			if tape[head] != 0 {
				pc = matching(code, pc, -1)
			}
		}
	}
	return tape[head]
}

func matching(code string, pc, direction int) int {
	for depth := 0; ; pc += direction {
		switch code[pc] {
		case '[':
			depth++
		case ']':
			depth--
		}
		if depth == 0 {
			return pc
		}
	}
}
