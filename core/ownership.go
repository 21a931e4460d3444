package core

import (
	"slices"

	"github.com/nauxflow/nauxflow/diag"
)

// UseAfterSet is the verifier's code for a buffer that is used once it has been set or handed on.
const UseAfterSet diag.Code = "UseAfterSet"

// This file checks that a buffer has one owner at a time. Nothing can then see a buffer
// as it was before it was set, so the interpreter and generated Go set it in place.
//
// A local whose type holds a buffer is *moved* by any use that could keep it, and is
// not used again on that path. Projecting a field that holds a buffer moves that field
// alone. Reading a buffer's length or an element only borrows it.

// A holding is what can be moved: a field of a local, or one of the two below.
type holding struct {
	local Local
	field int64
}

const (
	wholeLocal = -1
	someField  = -2
)

// moves has what has been moved on the path being checked.
type moves struct {
	done map[holding]bool
	// order lists the keys of done, so that an arm's moves can be forgotten.
	order []holding
}

func (m *moves) add(h holding) {
	if m.done == nil {
		m.done = map[holding]bool{}
	}
	if !m.done[h] {
		m.done[h] = true
		m.order = append(m.order, h)
	}
}

// keepFirst forgets all but the first count moves.
func (m *moves) keepFirst(count int) {
	for _, h := range m.order[count:] {
		delete(m.done, h)
	}
	m.order = m.order[:count]
}

// holdsBuffer reports whether o is a local in scope whose type holds a buffer.
func (v *verifier) holdsBuffer(o Operand) bool {
	return o.isLocal && v.locals[o.Local()] != nil && v.locals[o.Local()].hasBuffer
}

// requireUnmoved fails if a local has been moved, or the given field of it has.
func (v *verifier) requireUnmoved(local Local, field int64) {
	if v.moved.done[holding{local, wholeLocal}] || v.moved.done[holding{local, field}] {
		v.fail(UseAfterSet, "%s is used after its buffer was set or handed on", v.current.ID.LocalPlace(local))
	}
}

func (v *verifier) borrow(args []Operand) {
	for _, arg := range args {
		if v.holdsBuffer(arg) {
			v.requireUnmoved(arg.Local(), someField)
		}
	}
}

func (v *verifier) move(args []Operand) {
	for _, arg := range args {
		if v.holdsBuffer(arg) {
			v.requireUnmoved(arg.Local(), someField)
			v.moved.add(holding{arg.Local(), wholeLocal})
		}
	}
}

// trackOwners notes what a Let does to the buffers in its operands.
func (v *verifier) trackOwners(let *Let) {
	r := &let.Value
	switch {
	case !slices.ContainsFunc(r.Args, v.holdsBuffer):
	case r.Kind == Project:
		tuple := r.Args[0].Local()
		v.requireUnmoved(tuple, int64(r.Index))
		if let.Type.hasBuffer {
			v.moved.add(holding{tuple, int64(r.Index)})
			v.moved.add(holding{tuple, someField})
		}
	case r.Kind == Operate && r.Operation != OpSet:
		v.borrow(r.Args)
	default:
		v.move(r.Args)
	}
}
