package checker

import "github.com/nauxflow/nauxflow/core"

// This file keeps a least length for some unknown arrays. Each holds on the path being
// followed: the claim assumes it, or it follows from an event that both sides passed.

// leastLength returns a length that an array certainly has.
func (ts *terms) leastLength(array term) int64 {
	if array.isKnown() {
		return int64(array.known.Array().Len())
	}
	return ts.leastLengths[array.node]
}

func (ts *terms) learn(array term, length int64) {
	if before := ts.leastLength(array); length > before {
		ts.leastLengths[array.node] = length
		ts.onUndo(func() { ts.leastLengths[array.node] = before })
	}
}

// covers reports whether a read of an array is certainly in range.
func (ts *terms) covers(array, index term) bool {
	return index.isKnown() && index.known.I64() >= 0 && index.known.I64() < ts.leastLength(array)
}

// learnFromBranch notes what follows from a Bool's being true, or from its being false.
func (ts *terms) learnFromBranch(condition *node, holds bool) {
	if condition.form != application || condition.operation != nil {
		return
	}
	a, b := condition.parts[0], condition.parts[1]
	switch p := condition.primitive; {
	case p == core.I64CmpGe && holds, p == core.I64CmpLt && !holds:
		ts.learnAtLeast(a, b, 0)
	case p == core.I64CmpLt && holds, p == core.I64CmpGe && !holds:
		ts.learnAtLeast(b, a, 1)
	case p == core.I64CmpEq && holds:
		ts.learnAtLeast(a, b, 0)
		ts.learnAtLeast(b, a, 0)
	}
}

// learnAtLeast notes that greater >= lesser + margin, if greater is an array's length
// and lesser is known. Should the sum wrap, it is negative and says nothing.
func (ts *terms) learnAtLeast(greater, lesser term, margin int64) {
	if lesser.isKnown() && isLength(greater.node) {
		ts.learn(greater.node.parts[0], lesser.known.I64()+margin)
	}
}

func isLength(n *node) bool {
	if n.operation != nil {
		return n.operation == core.OpLen
	}
	return n.primitive == core.ArrayLenF64 || n.primitive == core.ArrayLenI64 || n.primitive == core.ArrayLenByte
}

// isCheckedRead reports whether an rvalue reads a read-only array, and raises if it cannot.
func isCheckedRead(r *core.RValue, args []term) bool {
	if r.Kind == core.Apply {
		return r.Primitive == core.ArrayGetF64 || r.Primitive == core.ArrayGetI64 || r.Primitive == core.ArrayGetByte
	}
	return r.Operation == core.OpGet && !isBuffer(args[0])
}

func isBuffer(t term) bool {
	return !t.isKnown() && (t.node.form == held || t.node.typ.Kind() == core.KindBuffer)
}

// passed returns the result of an operation that both sides did without raising, and
// notes what that shows.
func (ts *terms) passed(let *core.Let, args []term) term {
	r := &let.Value
	if isCheckedRead(r, args) && args[1].isKnown() {
		ts.learn(args[0], args[1].known.I64()+1)
		return ts.element(args[0], args[1])
	}
	result := ts.fresh(let.Type)
	switch r.Operation {
	case core.OpStore, core.OpForeignEffect:
		ts.epoch++
	case core.OpRequire:
		ts.learnFromBranch(args[1].node, true)
	}
	if r.Operation == core.OpTake && args[1].isKnown() {
		ts.learn(result, args[1].known.I64())
	}
	return result
}
