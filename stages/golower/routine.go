package golower

import (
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

// mostLets is the size at which no more functions are lowered. The nearest to the entry have been by then.
const mostLets = 250_000

// A routine is a Go function that is lowered.
type routine struct {
	routineKey
	// caller is the first call of it that was met.
	caller origin
	// everywhere has the values that any of its blocks may need, for its defer statements.
	everywhere []ssa.Value
	flow       *flow
	joins      map[*ssa.BasicBlock]*function
}

type routineKey struct {
	function *ssa.Function
	mode     mode
	// canRecover says that it is called as a deferred call, and takes a [panicCell] last.
	canRecover bool
}

// startOf returns the Core function that takes a Go function's free variables and then its arguments.
func (b *builder) startOf(callee *ssa.Function) *function {
	return b.startOfRoutine(routineKey{function: callee, mode: b.mode})
}

func (b *builder) startOfRoutine(key routineKey) *function {
	callee := key.function
	if key.mode == direct && b.needsDeferList(callee) {
		key.mode = caught
	}
	if b.routines[key] == nil {
		r := &routine{routineKey: key, caller: b.origin, joins: map[*ssa.BasicBlock]*function{}}
		r.everywhere = valuesForDefers(key)
		r.flow, b.routines[key] = newFlow(callee, r.everywhere), r
	}
	var inputs []ssa.Value
	for _, free := range callee.FreeVars {
		inputs = append(inputs, free)
	}
	for _, param := range callee.Params {
		inputs = append(inputs, param)
	}
	if key.canRecover {
		inputs = append(inputs, panicCell{})
	}
	return b.joinAt(b.routines[key], callee.Blocks[0], inputs)
}

// joinAt returns the Core function that starts at a block. Its body is written later.
func (l *lowering) joinAt(r *routine, block *ssa.BasicBlock, inputs []ssa.Value) *function {
	if r.joins[block] != nil {
		return r.joins[block]
	}
	var inputTypes [][]*core.Type
	for _, input := range inputs {
		inputTypes = append(inputTypes, l.glue.CoreTypes(typeOfValue(input)))
	}
	from := origin{routine: r, pos: r.function.Pos()}
	r.joins[block] = l.partOfRoutine(from, inputs, inputTypes, func(b *builder) value {
		if block.Index == 0 && l.written > mostLets {
			return b.bail("a call of more code than nauxflow reads for one entry")
		}
		if block.Index == 0 && order.IsUnsure(r.function) {
			return b.bail("a function in which a call may affect an operand, in an order that Go leaves open")
		}
		if block.Index == 0 {
			b.startDefers()
		}
		return b.lowerBlock(block, r.flow.code[block.Index])
	})
	return r.joins[block]
}

// partOfRoutine returns a Core function that takes some values, each with leaves of some types.
func (l *lowering) partOfRoutine(
	from origin, inputs []ssa.Value, inputTypes [][]*core.Type, body func(*builder) value,
) *function {
	r := from.routine
	f := l.newFunction(l.NameOf(r.function), l.glue.CoreTypes(r.function.Signature.Results()), r.mode)
	l.pending = append(l.pending, func() {
		b, given := l.begin(f, from, slices.Concat(inputTypes...))
		b.values = map[ssa.Value]value{}
		for i, input := range inputs {
			count := len(inputTypes[i])
			b.values[input], given = given[:count:count], given[count:]
		}
		b.follow(func() value { return body(b) })
	})
	return f
}

// lowerBlock lowers a block's code, or the rest of it. It returns the results of the function, unless the path ends
// in some other way.
func (b *builder) lowerBlock(block *ssa.BasicBlock, code []ssa.Instruction) value {
	hasPosition := func(instruction ssa.Instruction) bool { return instruction.Pos().IsValid() }
	near := code
	if len(block.Succs) > 1 {
		near = slices.Concat(code, block.Succs[0].Instrs) // the test of a range loop has no position, but its body has
	}
	if first := slices.IndexFunc(near, hasPosition); first >= 0 {
		b.pos = near[first].Pos()
	}
	for i, instruction := range code {
		if b.depth > deepestBlock {
			return b.lowerRestApart(block, code[i:])
		}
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
			var results value
			for _, result := range instruction.Results {
				results = append(results, b.returned(result)...)
			}
			return results
		case *ssa.Panic:
			return b.lowerPanic(instruction)
		default:
			b.lowerInstruction(instruction)
		}
	}
	panic("golower: a block has no end")
}

// lowerRestApart is for a block whose checks have nested too deep.
func (b *builder) lowerRestApart(block *ssa.BasicBlock, rest []ssa.Instruction) value {
	var inputs []ssa.Value
	var inputTypes [][]*core.Type
	for _, v := range slices.Concat(b.routine.flow.neededFrom(block, rest), b.routine.everywhere) {
		if known, isKnown := b.values[v]; isKnown && !slices.Contains(inputs, v) {
			inputs, inputTypes = append(inputs, v), append(inputTypes, b.typesOf(known))
		}
	}
	apart := b.partOfRoutine(b.origin, inputs, inputTypes, func(b *builder) value { return b.lowerBlock(block, rest) })
	return b.jump(apart, slices.Concat(b.valuesOf(inputs)...))
}

func (b *builder) lowerEdge(from, to *ssa.BasicBlock) value {
	inputs, values := b.routine.flow.inputs[to.Index], b.valuesOf(b.routine.flow.passedTo(from, to))
	if len(to.Preds) > 1 || b.depth >= deepestBlock {
		return b.jump(b.joinAt(b.routine, to, inputs), slices.Concat(values...))
	}
	for i, input := range inputs {
		b.values[input] = values[i]
	}
	return b.lowerBlock(to, b.routine.flow.code[to.Index])
}
