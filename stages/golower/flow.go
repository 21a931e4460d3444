package golower

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
	"github.com/nauxflow/nauxflow/internal/gosrc/order"
)

// A flow has the instructions of a function in the order in which they are lowered, and
// knows where each SSA value is still needed. Its lists are by the index of a block.
type flow struct {
	// code has the instructions other than the phis.
	code [][]ssa.Instruction
	// inputs has the values that a block needs from outside, and then its phis.
	inputs [][]ssa.Value
}

// newFlow takes the values that every block may need, besides those that its instructions name.
func newFlow(function *ssa.Function, everywhere []ssa.Value) *flow {
	f := &flow{code: order.Of(function), inputs: make([][]ssa.Value, len(function.Blocks))}
	home := map[ssa.Instruction]*ssa.BasicBlock{}
	for _, block := range function.Blocks {
		for _, instruction := range f.code[block.Index] {
			home[instruction] = block
		}
		f.code[block.Index] = f.code[block.Index][len(phisOf(block)):]
	}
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
		for _, v := range everywhere {
			needIn(block, v)
		}
	}
	for _, block := range function.Blocks {
		for _, phi := range phisOf(block) {
			f.inputs[block.Index] = append(f.inputs[block.Index], phi)
		}
	}
	return f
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
	if statement, isDefer := instruction.(*ssa.Defer); isDefer {
		operands = append(operands, idiom.ArgumentsOf(statement)...)
	}
	return operands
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

// neededFrom lists what may be needed by some last instructions of a block, and by the blocks that follow.
func (f *flow) neededFrom(block *ssa.BasicBlock, rest []ssa.Instruction) (needed []ssa.Value) {
	for _, instruction := range rest {
		needed = append(needed, operandsOf(instruction)...)
	}
	for _, successor := range block.Succs {
		needed = append(needed, f.passedTo(block, successor)...)
	}
	return needed
}
