package checker

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// A term is a known value, or else a node. A tuple is always split into its fields, and
// a tuple or a construction whose fields are all known is itself known. So a value that
// the checker can describe has one form.
type term struct {
	known core.Value
	node  *node
}

func (t term) isKnown() bool { return t.node == nil }

func (t term) is(f form) bool { return t.node != nil && t.node.form == f }

type form uint8

const (
	symbol      form = iota // equal only to itself
	application             // of something total; made once, so also equal only to itself
	tuple
	construction
	held      // a buffer whose elements are terms
	zero      // of a foreign type; made once
	wrapped   // a wrap, a field or an element
	allocated // an object
)

type node struct {
	form form
	// isWild marks a wildcard of a claim, or an application to one. It may stand for a virtual object.
	isWild bool
	// isMatched marks a wrapped term that has been found equal to one of the other side's.
	isMatched bool
	// nesting is how deep a wrapped term has others inside it.
	nesting uint32
	// An application is of an operation, or else of a primitive.
	primitive core.Primitive
	operation *core.Operation
	// number is a construction's constructor, a wrapped term's glue, or what a symbol is called in messages.
	number uint32
	// parts are the operands of an application or a wrapped term, or the fields of a tuple or a construction.
	parts []term
	// typ is the type of any node but a tuple, a construction or a held buffer.
	typ    *core.Type
	buffer *heldBuffer
	// place is what a reference refers to, if it was made of an object that was virtual.
	place *place
}

// terms makes and compares terms, and keeps account of the work.
type terms struct {
	spent, budget uint64
	symbols       uint32
	zeros         map[core.TypeKey]*node
	kept          []canon.KeptCall
	// epoch advances whenever real memory may change.
	epoch        uint64
	leastLengths map[*node]int64
	// uncompared has the pairs of objects that are being published.
	uncompared [][2]*object
	trail
	applicationTable
	arrayTable
}

// fresh returns a term that stands for any value of type t.
func (ts *terms) fresh(t *core.Type) term {
	ts.spent++
	switch t.Kind() {
	case core.KindUnit:
		return term{}
	case core.KindTuple:
		return compound(tuple, 0, ts.freshAll(t.Fields()))
	default:
		ts.symbols++
		return term{node: &node{form: symbol, number: ts.symbols, typ: t}}
	}
}

func (ts *terms) freshAll(types []*core.Type) []term {
	all := make([]term, len(types))
	for i, t := range types {
		all[i] = ts.fresh(t)
	}
	return all
}

// wild marks a fresh term as one that may also be, or lead to, a virtual object.
func wild(t term) term {
	if !t.isKnown() {
		t.node.isWild = true
		for _, field := range t.node.parts {
			wild(field)
		}
	}
	return t
}

// compound returns a tuple or a construction, which keeps the slice.
func compound(f form, constructor uint32, parts []term) term {
	values, ok := allKnown(parts)
	switch {
	case !ok:
		return term{node: &node{form: f, number: constructor, parts: parts}}
	case f == tuple:
		return term{known: core.TupleValue(values...)}
	}
	return term{known: core.SumValue(constructor, values...)}
}

func allKnown(all []term) ([]core.Value, bool) {
	if slices.ContainsFunc(all, func(t term) bool { return !t.isKnown() }) {
		return nil, false
	}
	values := make([]core.Value, len(all))
	for i, t := range all {
		values[i] = t.known
	}
	return values, true
}

// field returns a field of a tuple, or of a sum whose arm is known.
func (t term) field(i int) term {
	if t.isKnown() {
		return term{known: t.known.Fields()[i]}
	}
	return t.node.parts[i]
}

// arm returns the arm that a Bool or a sum selects, if that is known.
func (t term) arm() (int, bool) {
	if t.isKnown() {
		return t.known.Arm(), true
	}
	return int(t.node.number), t.node.form == construction
}

// equal reports whether two terms of one type certainly denote the same value. It publishes the
// objects that they lead to, so one term must be the residual's and one the source's, or a constant.
func (ts *terms) equal(a, b term) bool {
	ts.spent++
	a, b = a.resolved(), b.resolved()
	switch {
	case a.isKnown() != b.isKnown():
		return false
	case a.isKnown():
		return a.known == b.known || ts.equalKnown(a.known, b.known)
	case a.node == b.node:
		return true
	case a.node.form != b.node.form:
		return false
	}
	switch m, n := a.node, b.node; m.form {
	case tuple, construction:
		return m.number == n.number && slices.EqualFunc(m.parts, n.parts, ts.equal)
	case held:
		return ts.equalBuffers(m.buffer, n.buffer)
	case wrapped:
		return ts.equalWraps(m, n)
	case allocated:
		return ts.publish(m.place.object, n.place.object)
	default:
		return false
	}
}

func (ts *terms) equalKnown(a, b core.Value) bool {
	ts.spent++
	switch {
	case a == b:
		return true
	case a.IsScalar() || a.Kind() != b.Kind():
		return false
	case a.Kind() == core.KindArray:
		return a.Array() == b.Array() || ts.representative(a) == ts.representative(b)
	}
	return a.Constructor() == b.Constructor() && slices.EqualFunc(a.Fields(), b.Fields(), ts.equalKnown)
}
