package golower

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A flow has the instructions of a function in the order in which they are lowered, and
// knows where each SSA value is still needed. Its lists are by the index of a block.
type flow struct {
	// code has the instructions other than the phis.
	code [][]ssa.Instruction
	// inputs has the values that a block needs from outside, and then its phis.
	inputs [][]ssa.Value
}

func (s *source) flowOf(function *ssa.Function) *flow {
	if s.flows[function] == nil {
		s.flows[function] = newFlow(function)
	}
	return s.flows[function]
}

func newFlow(function *ssa.Function) *flow {
	f := &flow{
		code:   make([][]ssa.Instruction, len(function.Blocks)),
		inputs: make([][]ssa.Value, len(function.Blocks)),
	}
	home := f.placeInstructions(function)
	type need struct {
		block *ssa.BasicBlock
		value ssa.Value
	}
	needed := map[need]bool{}
	var needIn func(block *ssa.BasicBlock, v ssa.Value)
	needIn = func(block *ssa.BasicBlock, v ssa.Value) {
		definition, isInstruction := v.(ssa.Instruction)
		if !isVariable(v) || isInstruction && home[definition] == block || needed[need{block, v}] {
			return
		}
		needed[need{block, v}] = true
		f.inputs[block.Index] = append(f.inputs[block.Index], v)
		for _, predecessor := range block.Preds {
			needIn(predecessor, v)
		}
	}
	for _, block := range function.Blocks {
		for _, phi := range phisOf(block) {
			for i, edge := range phi.Edges {
				needIn(block.Preds[i], edge)
			}
		}
		for _, instruction := range f.code[block.Index] {
			for _, operand := range operandsOf(instruction) {
				needIn(block, operand)
			}
		}
	}
	for _, block := range function.Blocks {
		for _, phi := range phisOf(block) {
			f.inputs[block.Index] = append(f.inputs[block.Index], phi)
		}
	}
	return f
}

// placeInstructions fills in the code, with each late address just before its store. It
// returns the block that each instruction is then in.
func (f *flow) placeInstructions(function *ssa.Function) map[ssa.Instruction]*ssa.BasicBlock {
	before := map[ssa.Instruction][]ssa.Instruction{}
	isLate := map[ssa.Instruction]bool{}
	for _, block := range function.Blocks {
		for _, instruction := range block.Instrs {
			if store, ok := instruction.(*ssa.Store); ok {
				before[store] = lateAddresses(store)
			}
			for _, address := range before[instruction] {
				isLate[address] = true
			}
		}
	}
	home := map[ssa.Instruction]*ssa.BasicBlock{}
	for _, block := range function.Blocks {
		var code []ssa.Instruction
		for _, instruction := range block.Instrs {
			if !isLate[instruction] {
				code = append(append(code, before[instruction]...), instruction)
			}
		}
		for _, instruction := range code {
			home[instruction] = block
		}
		f.code[block.Index] = withLateAllocations(code[len(phisOf(block)):])
	}
	return home
}

// isVariable reports whether v belongs to one call of a function, as a constant does not.
func isVariable(v ssa.Value) bool {
	switch v.(type) {
	case *ssa.Const, *ssa.Global, *ssa.Function, *ssa.Builtin:
		return false
	}
	return true
}

func phisOf(block *ssa.BasicBlock) []*ssa.Phi {
	var phis []*ssa.Phi
	for _, instruction := range block.Instrs {
		if phi, ok := instruction.(*ssa.Phi); ok {
			phis = append(phis, phi)
		}
	}
	return phis
}

func operandsOf(instruction ssa.Instruction) []ssa.Value {
	var operands []ssa.Value
	for _, operand := range instruction.Operands(nil) {
		if *operand != nil {
			operands = append(operands, *operand)
		}
	}
	return operands
}

// withLateAllocations moves each allocation down to its first use in the block, which
// nothing can notice. The variable that it replaces, such as that of a loop's last
// round, is then more often out of use.
func withLateAllocations(code []ssa.Instruction) []ssa.Instruction {
	var moved []ssa.Instruction
	var waiting []*ssa.Alloc
	for i, instruction := range code {
		if alloc, ok := instruction.(*ssa.Alloc); ok {
			waiting = append(waiting, alloc)
			continue
		}
		operands := operandsOf(instruction)
		waiting = slices.DeleteFunc(waiting, func(alloc *ssa.Alloc) bool {
			due := i == len(code)-1 || slices.Contains(operands, ssa.Value(alloc))
			if due {
				moved = append(moved, alloc)
			}
			return due
		})
		moved = append(moved, instruction)
	}
	return moved
}

// passedTo lists the values that the edge between two blocks gives to the second's inputs.
func (f *flow) passedTo(from, to *ssa.BasicBlock) []ssa.Value {
	passed := slices.Clone(f.inputs[to.Index])
	for i, input := range passed {
		if phi, ok := input.(*ssa.Phi); ok && phi.Block() == to {
			passed[i] = phi.Edges[slices.Index(to.Preds, from)]
		}
	}
	return passed
}

// liveAcross returns the values that are made before an instruction and needed after it.
func (f *flow) liveAcross(at ssa.Instruction) map[ssa.Value]bool {
	block := at.Block()
	live := map[ssa.Value]bool{}
	for _, successor := range block.Succs {
		for _, v := range f.passedTo(block, successor) {
			live[v] = true
		}
	}
	for _, instruction := range slices.Backward(f.code[block.Index]) {
		if made, ok := instruction.(ssa.Value); ok {
			delete(live, made)
		}
		if instruction == at {
			break
		}
		for _, operand := range operandsOf(instruction) {
			live[operand] = true
		}
	}
	return live
}
