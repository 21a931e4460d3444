package checker

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// A term is a known value, or else a node. A node always has a symbol somewhere in
// it, and a tuple is always split into its fields, so each value that the checker
// can describe has one form.
type term struct {
	known core.Value
	node  *node
}

type form uint8

const (
	symbol      form = iota // equal only to itself
	application             // of a total primitive; hash-consed, so also equal only to itself
	tuple
	construction
)

type node struct {
	form      form
	primitive core.Primitive
	// number is a construction's constructor, or what a symbol is called in messages.
	number uint32
	parts  []term
	// typ is the type of a symbol or an application.
	typ *core.Type
}

// An applicationKey holds known scalars as their canonical bits, so 0.0 and -0.0
// differ in it, and NaN equals NaN.
type applicationKey struct {
	primitive core.Primitive
	a, b      term
}

// terms makes and compares terms, and keeps account of the work.
type terms struct {
	spent        uint64
	symbols      uint32
	applications map[applicationKey]*node
	equalArrays  map[[2]*core.Array]bool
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

// apply returns the term for a total primitive on operands that are not all known.
func (ts *terms) apply(p core.Primitive, a, b term) term {
	key := applicationKey{p, a, b}
	n := ts.applications[key]
	if n == nil {
		n = &node{form: application, primitive: p, parts: []term{a, b}, typ: p.Result()}
		ts.applications[key] = n
	}
	return term{node: n}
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
	if slices.ContainsFunc(all, func(t term) bool { return t.node != nil }) {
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
	if t.node == nil {
		return term{known: t.known.Fields()[i]}
	}
	return t.node.parts[i]
}

// arm returns the arm that a Bool or a sum selects, if that is known.
func (t term) arm() (int, bool) {
	if t.node == nil {
		return t.known.Arm(), true
	}
	return int(t.node.number), t.node.form == construction
}

// equal reports whether two terms of one type certainly denote the same value.
func (ts *terms) equal(a, b term) bool {
	ts.spent++
	switch {
	case a == b:
		return true
	case a.node == nil && b.node == nil:
		return ts.equalKnown(a.known, b.known)
	case a.node == nil || b.node == nil:
		return false
	}
	m, n := a.node, b.node
	return (m.form == tuple || m.form == construction) && m.form == n.form && m.number == n.number &&
		slices.EqualFunc(m.parts, n.parts, ts.equal)
}

func (ts *terms) equalKnown(a, b core.Value) bool {
	ts.spent++
	switch {
	case a == b:
		return true
	case a.IsScalar() || a.Kind() != b.Kind():
		return false
	case a.Kind() != core.KindArray:
		return a.Constructor() == b.Constructor() && slices.EqualFunc(a.Fields(), b.Fields(), ts.equalKnown)
	}
	pair := [2]*core.Array{a.Array(), b.Array()}
	if !ts.equalArrays[pair] {
		ts.spent += uint64(pair[0].Len())
		ts.equalArrays[pair] = pair[0].Equal(pair[1])
	}
	return ts.equalArrays[pair]
}
