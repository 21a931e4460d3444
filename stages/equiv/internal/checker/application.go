package checker

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// This file makes the terms for total operations on unknowns. Each is made once, so two
// that do the same thing to the same operands are the same node.

// An applicationKey holds known scalars as their canonical bits, so 0.0 and -0.0 differ
// in it, and NaN equals NaN.
type applicationKey struct {
	role      role
	primitive core.Primitive
	operation *core.Operation
	a, b      term
	// epoch is that in which the elements of an array are looked at, if they can change.
	epoch uint64
}

// A role says what an applicationKey stands for.
type role uint8

const (
	primitiveRole role = iota // the primitive, on a and b
	readRole                  // element b of the array a
	operandsRole              // the list of operands a, and then b
	operationRole             // the operation, on the list of operands a
	fieldRole                 // field b of the tuple a
)

type applicationTable struct {
	applications map[applicationKey]*node
	// emptyLists starts each list of operands, by the type of the result.
	emptyLists map[core.TypeKey]*node
}

// intern returns the node for a key, which is made on first need.
func (ts *terms) intern(key applicationKey, t *core.Type, parts ...term) term {
	n := ts.applications[key]
	if n == nil {
		n = &node{form: application, primitive: key.primitive, operation: key.operation, typ: t}
		n.parts = slices.Clone(parts)
		n.isWild = slices.ContainsFunc(parts, func(part term) bool { return !part.isKnown() && part.node.isWild })
		ts.applications[key] = n
	}
	return term{node: n}
}

// apply returns the term for a total primitive on operands that are not all known.
func (ts *terms) apply(p core.Primitive, a, b term) term {
	return ts.intern(applicationKey{role: primitiveRole, primitive: p, a: a, b: b}, p.Result(), a, b)
}

// element returns the term for a read of an unknown array at a known index that is in range.
func (ts *terms) element(array, index term) term {
	key := applicationKey{role: readRole, operation: core.OpPeek, a: array, b: index, epoch: ts.epochOf(array)}
	return ts.intern(key, array.node.typ.ElementRead(), array, index)
}

// epochOf returns the current epoch for an array that may be real memory, and 0 for any other term.
func (ts *terms) epochOf(t term) uint64 {
	if t.isOpaque() && t.node.typ.Kind() == core.KindArray && t.node.typ.Element().Kind() != core.KindChar {
		return ts.epoch
	}
	return 0
}

// operandList returns one term for all the operands of an operation that cannot be done here and now.
func (ts *terms) operandList(op *core.Operation, args []term, result *core.Type) term {
	if ts.emptyLists[result.Key()] == nil {
		ts.emptyLists[result.Key()] = &node{form: symbol}
	}
	list := term{node: ts.emptyLists[result.Key()]}
	for _, arg := range args {
		if arg.isKnown() && arg.known.Kind() == core.KindArray {
			arg.known = ts.representative(arg.known)
		}
		key := applicationKey{role: operandsRole, a: list, b: arg.resolved()}
		if op != core.OpCap && op != core.OpClip { // which look at no element
			key.epoch = ts.epochOf(arg)
		}
		list = ts.intern(key, nil)
	}
	return list
}

// split gives an application the form that its type calls for.
func (ts *terms) split(whole term) term {
	ts.spent++
	switch t := whole.node.typ; t.Kind() {
	case core.KindUnit:
		return term{}
	case core.KindTuple:
		fields := make([]term, len(t.Fields()))
		for i, field := range t.Fields() {
			key := applicationKey{role: fieldRole, operation: whole.node.operation, a: whole, b: integer(int64(i))}
			fields[i] = ts.split(ts.intern(key, field, whole.node.parts...))
		}
		return compound(tuple, 0, fields)
	default:
		return whole
	}
}

func integer(n int64) term { return term{known: core.I64Value(n)} }

func boolean(b bool) term { return term{known: core.BoolValue(b)} }

// An arrayTable picks one value to stand for all the known arrays that are alike.
type arrayTable struct {
	digests         map[core.ArrayIdentity]canon.Hash
	representatives map[arrayKey]core.Value
}

// An arrayKey is a part of a whole array, which is given by the digest of its elements.
type arrayKey struct {
	whole         canon.Hash
	start, length int
}

// representative returns the same value for two arrays only if no program can tell them apart.
func (ts *terms) representative(v core.Value) core.Value {
	whole, start := v.Array().Whole()
	if whole.Element == core.KindChar {
		whole, start = v.Array(), 0 // nothing can reach past the end of Text
	}
	digest, ok := ts.digests[whole.Identity()]
	if !ok {
		ts.spent += uint64(whole.Len()) / 2
		digest = canon.HashOf(canon.EncodeValue(canon.FromCore(core.ArrayValue(whole), nil)))
		ts.digests[whole.Identity()] = digest
	}
	key := arrayKey{digest, start, v.Array().Len()}
	if _, ok := ts.representatives[key]; !ok {
		ts.representatives[key] = v
	}
	return ts.representatives[key]
}
