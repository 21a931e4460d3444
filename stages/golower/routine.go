package golower

import (
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/order"
)

// This file lowers control flow. A Go function becomes one Core function for its start, and one for each block with
// several predecessors, which they reach by a tail call with the values that are still needed. Any other block
// continues its predecessor.

// deepestBlock is the nesting at which even a block with one predecessor starts a function.
const deepestBlock = 100

// A routine is a Go function that is lowered.
type routine struct {
	function *ssa.Function
	// caller is the first call of it that was met.
	caller origin
	// defers says that its defer statements are lowered.
	defers bool
	flow   *flow
	joins  map[*ssa.BasicBlock]*function
}

// startOf returns the Core function that takes a Go function's free variables and then its arguments.
func (b *builder) startOf(callee *ssa.Function) *function {
	if b.routines[callee] == nil {
		canDefer := b.canDefer(callee)
		defers := canDefer && b.hasDefers
		b.meetsDefers = b.meetsDefers || canDefer
		b.routines[callee] = &routine{
			function: callee, caller: b.origin, defers: defers,
			flow: newFlow(callee, defers), joins: map[*ssa.BasicBlock]*function{},
		}
	}
	var inputs []ssa.Value
	for _, free := range callee.FreeVars {
		inputs = append(inputs, free)
	}
	for _, param := range callee.Params {
		inputs = append(inputs, param)
	}
	return b.joinAt(b.routines[callee], callee.Blocks[0], inputs)
}

// joinAt returns the Core function that starts at a block. Its body is written later.
func (l *lowering) joinAt(r *routine, block *ssa.BasicBlock, inputs []ssa.Value) *function {
	if r.joins[block] != nil {
		return r.joins[block]
	}
	f := l.newFunction(l.NameOf(r.function), l.glue.CoreTypes(r.function.Signature.Results()))
	r.joins[block] = f
	l.pending = append(l.pending, func() {
		var inputTypes []types.Type
		for _, input := range inputs {
			inputTypes = append(inputTypes, typeOfValue(input))
		}
		b, given := l.begin(f, origin{routine: r, pos: r.function.Pos()}, l.glue.CoreTypes(inputTypes...))
		b.values = map[ssa.Value]value{}
		for i, v := range l.split(given, inputTypes...) {
			b.values[inputs[i]] = v
		}
		b.follow(func() value {
			if block.Index == 0 && order.IsUnsure(r.function) {
				return b.bail("a function in which a call may affect an operand, in an order that Go leaves open")
			}
			if block.Index == 0 && r.defers {
				b.values[deferMark{}] = value{b.step(core.I64, takeMark, deferredCalls)}
			}
			return b.lowerBlock(block)
		})
	})
	return f
}

// lowerBlock returns the results of the function, unless the path ends in some other way.
func (b *builder) lowerBlock(block *ssa.BasicBlock) value {
	code := b.routine.flow.code[block.Index]
	hasPosition := func(instruction ssa.Instruction) bool { return instruction.Pos().IsValid() }
	near := code
	if len(block.Succs) > 1 {
		near = slices.Concat(code, block.Succs[0].Instrs) // the test of a range loop has no position, but its body has
	}
	if first := slices.IndexFunc(near, hasPosition); first >= 0 {
		b.pos = near[first].Pos()
	}
	for _, instruction := range code {
		if hasPosition(instruction) {
			b.pos = instruction.Pos()
		}
		b.writer = nil
		if b.writes.at[instruction] {
			b.writer = instruction
		}
		switch instruction := instruction.(type) {
		case *ssa.If:
			before := maps.Clone(b.values)
			b.when(b.leafOf(instruction.Cond), func() value { return b.lowerEdge(block, block.Succs[0]) })
			b.values = before
			return b.lowerEdge(block, block.Succs[1])
		case *ssa.Jump:
			return b.lowerEdge(block, block.Succs[0])
		case *ssa.Return:
			return slices.Concat(b.valuesOf(instruction.Results)...)
		case *ssa.Panic:
			return b.lowerPanic(instruction)
		default:
			b.lowerInstruction(instruction)
		}
	}
	panic("golower: a block has no end")
}

func (b *builder) lowerEdge(from, to *ssa.BasicBlock) value {
	inputs, values := b.routine.flow.inputs[to.Index], b.valuesOf(b.routine.flow.passedTo(from, to))
	if len(to.Preds) > 1 || b.depth >= deepestBlock {
		return b.jump(b.joinAt(b.routine, to, inputs), slices.Concat(values...))
	}
	for i, input := range inputs {
		b.values[input] = values[i]
	}
	return b.lowerBlock(to)
}
