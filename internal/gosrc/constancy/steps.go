package constancy

import (
	"strings"

	"golang.org/x/tools/go/ssa"
)

// This file splits a package's initializer into steps. SSA has one function for all the variables' initializers and
// the calls of init. Two of its instructions belong to one step if one uses the other's result, or decides whether
// the other runs. So steps affect each other only through memory, where reads and writes are tracked.

// A step is an instruction of the initializer, and the context that it belongs to.
type step struct {
	instruction ssa.Instruction
	context     *context
}

// stepsOf returns the instructions of a package's initializer, in order, less the initializers of its imports.
func stepsOf(pkg *ssa.Package) (steps []step, contexts []*context) {
	initializer := pkg.Func("init")
	groups := disjointSets{}
	var code []ssa.Instruction
	// The first block only tests whether the package is initialized already.
	for _, block := range initializer.Blocks[1:] {
		for _, instruction := range block.Instrs {
			if !initializesImport(instruction, pkg) {
				code = append(code, instruction)
				groups.joinAll(instruction, dependenciesOf(instruction))
			}
		}
	}
	byGroup := map[ssa.Instruction]*context{}
	for position, instruction := range code {
		group := groups.find(instruction)
		if byGroup[group] == nil {
			byGroup[group] = &context{first: position}
			contexts = append(contexts, byGroup[group])
		}
		byGroup[group].last = position
		steps = append(steps, step{instruction, byGroup[group]})
	}
	return steps, contexts
}

func initializesImport(instruction ssa.Instruction, pkg *ssa.Package) bool {
	call, isCall := instruction.(*ssa.Call)
	if !isCall {
		return false
	}
	callee := call.Call.StaticCallee()
	return callee != nil && callee.Pkg != nil && callee.Pkg != pkg && callee == callee.Pkg.Func("init")
}

// dependenciesOf lists the instructions whose results one uses, and the branches of && and || that decide it.
func dependenciesOf(instruction ssa.Instruction) (dependencies []ssa.Instruction) {
	for _, operand := range instruction.Operands(nil) {
		if definition, isInstruction := (*operand).(ssa.Instruction); isInstruction {
			dependencies = append(dependencies, definition)
		}
	}
	block := instruction.Block()
	_, isPhi := instruction.(*ssa.Phi)
	isConditional := len(block.Preds) == 1 && block.Preds[0].Index != 0
	if isPhi || isConditional {
		for _, predecessor := range block.Preds {
			dependencies = append(dependencies, predecessor.Instrs[len(predecessor.Instrs)-1])
		}
	}
	return dependencies
}

// disjointSets maps an instruction to another of its set. That of the set as a whole maps to nothing.
type disjointSets map[ssa.Instruction]ssa.Instruction

func (sets disjointSets) find(member ssa.Instruction) ssa.Instruction {
	if sets[member] == nil {
		return member
	}
	sets[member] = sets.find(sets[member])
	return sets[member]
}

func (sets disjointSets) joinAll(member ssa.Instruction, others []ssa.Instruction) {
	for _, other := range others {
		if own, theirs := sets.find(member), sets.find(other); own != theirs {
			sets[own] = theirs
		}
	}
}

// firstInit returns the position of the first call of an init function, or else the end.
func firstInit(steps []step) int {
	for position, step := range steps {
		call, isCall := step.instruction.(*ssa.Call)
		if isCall && call.Call.StaticCallee() != nil && strings.HasPrefix(call.Call.StaticCallee().Name(), "init#") {
			return position
		}
	}
	return len(steps)
}
