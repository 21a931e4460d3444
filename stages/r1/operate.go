package r1

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// This file does primitives and operations. It must fold nothing that the checker does not.

func (r *run) applyPrimitive(p core.Primitive, a, b value) error {
	types := p.Params()
	certain := core.NoFault
	if a.isKnown() && b.isKnown() {
		var result core.Value
		result, certain = p.Apply(a.known, b.known)
		if certain == core.NoFault {
			r.give(value{known: result})
			return nil
		}
	}
	if certain != core.NoFault && r.inX2 {
		if certain == core.Bounds {
			r.keepFailure(&local{typ: p.Result(), kind: core.Apply, primitive: p}, types[0], a, b)
		}
		r.raiseCertain(certain)
		return nil
	}
	if types[0].Kind() == core.KindArray {
		if err := r.promoteAccess(a, b); err != nil {
			return err
		}
	}
	if certain == core.Bounds {
		a.known = anyValue(types[0]) // an empty array raises as well, and is smaller
	}

	args := make([]operand, len(types))
	for i, arg := range []value{a, b}[:len(types)] {
		args[i] = r.build(arg, types[i])
	}
	result := r.keep(&local{typ: p.Result(), kind: core.Apply, primitive: p, args: args, required: len(p.Faults()) > 0})
	if types[0].Kind() == core.KindArray && len(types) == 2 {
		r.noteRead(a, b, result)
	}
	r.give(value{local: result})
	if certain != core.NoFault {
		r.finish(value{known: anyValue(r.current.stack.result)}) // X1 has no other way to end the path
	}
	return nil
}

func (r *run) raiseCertain(fault core.Fault) {
	r.note(r.term(), canon.Kept)
	r.raise(fault, count(0))
}

// longestBlank bounds what the residual spends on the numbers in the text of a panic.
const longestBlank = 4096

// keepFailure keeps an access that is certain to be out of range, so that Go reports it as it does
// in the original. The residual needs only the array's length for that, and gets zeros for its elements.
func (r *run) keepFailure(access *local, t *core.Type, array, index value) {
	length := array.known.Array().Len()
	if length > longestBlank {
		length = 0
	}
	blank := &core.Array{Element: t.Element().Kind()}
	switch blank.Element {
	case core.KindF64:
		blank.F64 = make([]float64, length)
	case core.KindI64:
		blank.I64 = make([]int64, length)
	default:
		blank.Bytes = make([]byte, length)
	}
	access.args, access.required = []operand{r.buildArray(blank, t), literal(index.known)}, true
	r.keep(access)
}

// promoteAccess tries to make known what an access to an array needs: the
// array if it was merged, or else the index, if that alone is in the way.
func (r *run) promoteAccess(array, index value) error {
	if array.isKnown() {
		return r.promote(index, r.forIndexOf(array.known.Array()))
	}
	return r.promote(array, forData)
}

func (r *run) operate(let *core.Let, args []value) error {
	op := let.Value.Operation
	switch {
	case op.NeedsX3():
		return r.operateOnHeap(let, args)
	case op.IsForeign():
	case op == core.OpMake:
		return r.makeBuffer(let, args)
	case args[0].isHeld():
		return r.useHeldBuffer(let, args)
	case allKnown(args):
		known := knownValues(args)
		r.steps += op.Cost(known)
		r.hasFoldedLibrary = r.hasFoldedLibrary || op.Library() != nil || op == core.OpTextJoin
		result, fault := op.Apply(known, let.Type)
		if fault == core.Bounds {
			access := &local{typ: let.Type, kind: core.Operate, operation: op}
			r.keepFailure(access, r.term().argTypes[0], args[0], args[1])
		}
		if fault != core.NoFault {
			r.raiseCertain(fault)
		} else {
			r.give(value{known: result})
		}
		return nil
	case slices.Contains(accesses, op):
		if err := r.promoteAccess(args[0], args[len(args)-1]); err != nil {
			return err
		}
	}
	r.keepOperation(let, args)
	return nil
}

// accesses are the operations whose first operand is an array, and whose last may index it.
var accesses = []*core.Operation{core.OpLen, core.OpGet, core.OpTake, core.OpDrop, core.OpCap, core.OpClip}

func (r *run) keepOperation(let *core.Let, args []value) {
	op, types := let.Value.Operation, r.term().argTypes
	required := len(op.Faults()) > 0 || slices.ContainsFunc(args, needsBuilding)
	r.demand = demand{offers: r.offers}
	operands := make([]operand, len(args))
	for i, arg := range args {
		if arg.isHeld() {
			arg = r.putInMemory(let.Value.Args[i].Local(), types[i])
		}
		operands[i] = r.build(arg, types[i])
	}
	result := r.keep(&local{typ: let.Type, kind: core.Operate, operation: op, args: operands, required: required})
	if op == core.OpGet || op == core.OpDrop {
		r.noteRead(args[0], args[1], result)
	}
	if let.Type.HasBuffer() {
		result.merged = false
	}
	r.note(r.term(), canon.Kept)
	r.bind(r.split(result))
}

// putInMemory makes the buffer in a slot real, if it is still held, and returns it. It is
// unknown from here on, on this path alone, so the frame gets slots of its own.
func (r *run) putInMemory(slot core.Local, t *core.Type) value {
	if r.slots[slot].isHeld() {
		r.slots = slices.Clone(r.slots)
		r.steps += uint64(len(r.slots) / operandsPerStep)
		r.slots[slot] = value{local: r.build(r.slots[slot], t).local}
		r.slots[slot].local.merged = false
	}
	return r.slots[slot]
}

func (r *run) makeBuffer(let *core.Let, args []value) error {
	length, fill := args[0], args[1]
	switch {
	case !length.isKnown():
		if err := r.promote(length, forBuffer); err != nil {
			return err
		}
		r.keepOperation(let, args)
	case uint64(length.known.I64()) > core.MaxBufferLength:
		r.raiseCertain(core.Bounds)
	default:
		r.give(compound(let.Type, outline{isBuffer: true, length: uint32(length.known.I64())}, []value{fill}))
	}
	return nil
}

// useHeldBuffer does len, get or set.
func (r *run) useHeldBuffer(let *core.Let, args []value) error {
	op, held := let.Value.Operation, args[0].parts
	if op == core.OpLen {
		r.give(integer(int64(held.length)))
		return nil
	}
	if !args[1].isKnown() {
		if err := r.promote(args[1], forBuffer); err != nil {
			return err
		}
		r.keepOperation(let, args)
		return nil
	}
	if uint64(args[1].known.I64()) >= uint64(held.length) {
		r.raiseCertain(core.Bounds)
		return nil
	}

	index := uint32(args[1].known.I64())
	_, isSet := slices.BinarySearch(held.indexes, index)
	switch {
	case op == core.OpGet && r.term().argTypes[0].Element().Kind() == core.KindByte:
		return r.applyPrimitive(core.I64And, held.element(index), integer(0xff))
	case op == core.OpGet:
		r.note(r.term(), canon.Folded)
		r.bind(held.element(index))
	case !isSet && len(held.indexes) >= canon.MaxHeldElements:
		r.keepOperation(let, args)
	default:
		r.steps += uint64(len(held.fields) / 64)
		r.give(held.withElement(index, args[2]))
	}
	return nil
}
