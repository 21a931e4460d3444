package checker

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// This file evaluates the operations of profile X3, which core/heap.go defines.

// maxNesting is how deep references may be made of references. It bounds the checker's own stack.
const maxNesting = 10_000

// heapOperation does an operation of X3. One that is undecided is an event. The residual may build an object but not
// look at it, since its glue really runs: a store may narrow a number, and empty objects may share an address.
func (m *machine) heapOperation(let *core.Let, args []term) outcome {
	op := let.Value.Operation
	if op.IsQuestion() {
		return m.answer(op, args)
	}
	glue, args := uint32(args[0].known.I64()), args[1:]
	switch op {
	case core.OpZero:
		return gives(m.zero(let.Type))
	case core.OpWrap, core.OpField, core.OpElement:
		return m.makeReference(op, glue, let.Type, args)
	case core.OpNew:
		if count := args[0]; count.isKnown() && uint64(count.known.I64()) <= core.MaxBufferLength {
			return m.built(m.allocate(glue, count.known.I64(), let.Type).root.reference)
		}
	case core.OpLoad:
		if p := placeOf(args[0]); p != nil && !m.isResidual {
			value, ok := m.valueAt(p, let.Type)
			return outcome{term: value, hasTerm: ok}
		}
	case core.OpStore:
		if p := placeOf(args[0]); p != nil && m.store(p, args[1], m.glues[int64(glue)].Params[1]) {
			return gives(term{})
		}
	case core.OpSame:
		a, b := placeOf(args[0]), placeOf(args[1])
		isDecided := a != nil && (b != nil || m.isOutside(args[1])) || b != nil && m.isOutside(args[0])
		if isDecided && !m.isResidual {
			return gives(boolean(a == b))
		}
	case core.OpRequire:
		if args[0] == boolean(true) {
			return gives(term{})
		}
	}
	return undecided
}

// makeReference does a wrap, a field or an element. If it is undecided, the proof fails.
func (m *machine) makeReference(op *core.Operation, glue uint32, t *core.Type, args []term) outcome {
	reference := m.reference(op, glue, t, args)
	switch {
	case reference.node.nesting > maxNesting:
		return undecided
	case placeOf(reference) != nil:
		return gives(reference) // which cannot fail, and takes no memory
	}
	return m.built(reference)
}

// built gives an object or a reference that this side has just made. The residual has to account for it.
func (m *machine) built(reference term) outcome {
	if m.isResidual {
		m.newReferences = append(m.newReferences, reference.node)
	}
	return gives(reference)
}

// addedReference returns an object or a reference that the residual has made since the last event,
// and that this event has not matched with one of the source's. It is nil if there is none.
func (c *checker) addedReference() *node {
	for _, n := range c.residual.newReferences {
		if !n.isMatched && (n.form != allocated || n.place.object.published == nil) {
			return n
		}
	}
	c.residual.newReferences = nil
	return nil
}

// reference returns the term for a wrap, a field or an element.
func (ts *terms) reference(op *core.Operation, glue uint32, t *core.Type, operands []term) term {
	if op != core.OpWrap {
		if part := ts.partOf(op, glue, t, operands[0], operands[1]); part != nil {
			return part.reference
		}
	}
	return wrapTerm(op, glue, t, slices.Clone(operands))
}

// wrapTerm returns a reference that is made of some operands, and keeps the slice.
func wrapTerm(op *core.Operation, glue uint32, t *core.Type, operands []term) term {
	n := &node{form: wrapped, operation: op, number: glue, typ: t, parts: operands}
	for _, operand := range operands {
		if !operand.isKnown() {
			n.nesting = max(n.nesting, operand.node.nesting+1)
		}
	}
	return term{node: n}
}

// equalWraps compares two wraps, fields or elements, of which one is the residual's and one the source's.
// Their parts can be shared, so it stops when the steps are used up.
func (ts *terms) equalWraps(a, b *node) bool {
	if a.number != b.number || ts.spent > ts.budget || !slices.EqualFunc(a.parts, b.parts, ts.equal) {
		return false
	}
	a.isMatched, b.isMatched = true, true
	return true
}

// zero returns what a cell of some type holds before it is set.
func (ts *terms) zero(t *core.Type) term {
	switch t.Kind() {
	case core.KindBool:
		return boolean(false)
	case core.KindI64:
		return integer(0)
	case core.KindF64:
		return term{known: core.F64Value(0)}
	case core.KindArray:
		return term{known: core.ArrayValue(&core.Array{Element: t.Element().Kind()})}
	case core.KindForeign:
		if ts.zeros[t.Key()] == nil {
			ts.zeros[t.Key()] = &node{form: zero, typ: t}
		}
		return term{node: ts.zeros[t.Key()]}
	default:
		return term{}
	}
}

// isOutside reports whether t certainly leads to no virtual object, and to none that was handed over.
func (ts *terms) isOutside(t term) bool {
	ts.spent++
	n := t.resolved().node
	if n == nil || n.form != wrapped {
		return n == nil || n.form != allocated && !n.isWild
	}
	return ts.spent <= ts.budget && !slices.ContainsFunc(n.parts, func(part term) bool { return !ts.isOutside(part) })
}

// isOpaque reports whether nothing is known of t.
func (t term) isOpaque() bool { return t.resolved().is(symbol) || t.is(application) }

// isBuilt reports whether t is a reference that the residual could only have by building it.
func (t term) isBuilt() bool { return t.is(wrapped) || t.resolved().is(allocated) }

// answer answers a question of the source. Only an unwrap can be undecided, and then the proof fails.
func (ts *terms) answer(question *core.Operation, args []term) outcome {
	switch question {
	case core.OpKind:
		return gives(integer(kindOf(args[0])))
	case core.OpUnwrap:
		if kindOf(args[1]) != args[0].known.I64() {
			return undecided
		}
		return gives(compound(tuple, 0, args[1].node.parts))
	case core.OpHolds:
		return gives(boolean(placeOf(args[0]) != nil && args[1].isKnown()))
	case core.OpKnown:
		return gives(boolean(args[0].isKnown()))
	}
	call := canon.KeptCall{Call: uint32(args[0].known.I64())}
	for i, arg := range args[2:] {
		if arg.isOpaque() {
			call.Opaque |= 1 << i
		}
	}
	_, isKept := slices.BinarySearchFunc(ts.kept, call, canon.KeptCall.Compare)
	return gives(boolean(isKept))
}

func kindOf(reference term) int64 {
	switch {
	case reference.is(zero):
		return core.KindOfZero
	case reference.node.operation == core.OpWrap:
		return int64(reference.node.number)
	}
	return core.KindOfOther
}
