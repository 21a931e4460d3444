package core

import "slices"

// This file has the operations of profile X3, which gives Core the heap of its host language.
//
// A reference is a foreign value. Each operation whose first operand is a literal n names a function of the
// glue, which takes the other operands, and which is the operation's meaning on real memory. The same
// operation also has the meaning that is written below, so it can be done ahead of time on an object that
// only the program itself can reach yet. Such an object is *virtual*.
//
// A *place* is a virtual object, a field of a place, or an element of a place at a known index in range.
// A place that is loaded and stored is a *cell*, and holds one value that is not a tuple. It starts as zero.
//
// The proof relies on the glue to agree with that:
//   - No two paths of fields and elements lead to one cell, and a cell has no parts.
//   - A load gives what the source stored. It need not give back any value at all: a store may narrow a number.
//   - A wrap, a field or an element depends only on its operands. It reads no cell, so it may be made before
//     or after an object is filled, and it allocates nothing that can be written, so it may be made twice.
//
// In this profile an array that is not a constant may be the host's memory. So what a read of it gives can
// change at a store, at a foreign effect and at a call. Its length cannot. Any other array, such as what
// [OpBytesOf] gives, may be shared with an equal one, so the host must never write it.

// MaxCells is how many cells of one object can be set while it stays virtual.
const MaxCells = 1024

// What [OpKind] gives for a reference that is not a wrap.
const (
	KindOfZero  = -1
	KindOfOther = -2
)

// Operations that make a reference, and do nothing else.
var (
	// OpZero is the zero of a foreign type, such as nil. Its one operand is the literal 0.
	OpZero = inX3(Operation{name: "zero", typing: heapTyping(givesForeign, KindI64)})
	// OpWrap takes n, a site and a payload. Glue n makes a reference of the site and the payload, if the site is
	// negative. If it is not, there is no such real reference, and to need one is to raise Bail at that site.
	OpWrap = withGlue(Operation{name: "wrap", typing: openTyping(givesForeign, KindI64, KindI64)})
	// OpNew takes n and a count, and allocates an object whose elements, if it has any, are that many. It is
	// virtual if the count is known, and is from 0 to [MaxBufferLength].
	OpNew = withGlue(Operation{name: "new", typing: heapTyping(givesForeign, KindI64, KindI64), faults: raisesBounds})
	// OpField takes n, a reference that is not nil and a literal length. It gives part n of what that refers to,
	// which has that many elements. Different numbers are different parts.
	OpField = withGlue(Operation{name: "field", typing: heapTyping(givesForeign, KindI64, KindForeign, KindI64)})
	// OpElement takes n, a reference and an index that is in range, and refers to that element.
	OpElement = withGlue(Operation{name: "element", typing: heapTyping(givesForeign, KindI64, KindForeign, KindI64)})
)

// Operations that reach the host unless their references are places.
var (
	// OpLoad takes n and a reference, and gives what is in that cell.
	OpLoad = withGlue(Operation{name: "load", typing: heapTyping(isLeaf, KindI64, KindForeign), faults: raisesBounds})
	// OpStore takes n, a reference and a value, and puts the value in that cell.
	OpStore = withGlue(Operation{name: "store", typing: typeStore, faults: raisesBounds})
	// OpSame takes n and two references, and reports whether they are the same. A place is the same as no other
	// place, and as no reference that leads to no virtual object.
	OpSame = withGlue(Operation{
		name: "same", typing: heapTyping(givesBool, KindI64, KindForeign, KindForeign), faults: raisesBounds,
	})
)

// Operations that only the host can do.
var (
	// OpRequire takes n, a Bool and any more operands. If the Bool is false, it gives those to glue n, which panics.
	OpRequire = withGlue(Operation{
		name: "require", typing: openTyping(givesUnit, KindI64, KindBool), faults: raisesBounds,
	})
	// OpForeignEffect is [OpForeignStep] for code that may write memory, or do anything else that can be seen.
	// In this profile a step does neither.
	OpForeignEffect = withGlue(Operation{
		name: "foreign_effect", typing: openTyping(holdsNoBuffer, KindI64), faults: raisesBounds,
	})
)

// The questions. With these a source asks what is known of a value ahead of time, to choose between two ways
// of doing one thing. It must be right whichever way it goes. A residual has no questions left.
var (
	// OpKind takes a reference. It gives the n of a wrap, [KindOfZero], or [KindOfOther], which may be anything.
	OpKind = question("kind", heapTyping(givesInteger, KindForeign))
	// OpUnwrap takes n and a reference whose kind is n, and gives a tuple of the site and the payload.
	OpUnwrap = question("unwrap", heapTyping(givesTuple, KindI64, KindForeign))
	// OpHolds takes a reference and an integer, and reports whether the one is a place and the other is known.
	OpHolds = question("holds", heapTyping(givesBool, KindForeign, KindI64))
	// OpKnown reports whether an integer is known.
	OpKnown = question("known", heapTyping(givesBool, KindI64))
	// OpKeep reports whether to leave a call to the host, and not to enter it. It takes a literal that numbers the
	// call, a literal Bool that advises entering it in any case, and the call's arguments. The witness answers.
	OpKeep = question("keep", openTyping(givesBool, KindI64, KindBool))
)

func inX3(o Operation) *Operation {
	o.needsX3 = true
	return define(o)
}

func withGlue(o Operation) *Operation {
	o.namesGlue = true
	return inX3(o)
}

func question(name string, t typing) *Operation {
	return inX3(Operation{name: name, typing: t, isQuestion: true})
}

// NeedsX3 reports whether o is outside profile X2.
func (o *Operation) NeedsX3() bool { return o.needsX3 }

// NamesGlue reports whether the first operand of o is a literal that numbers a function of the host language.
func (o *Operation) NamesGlue() bool { return o.namesGlue }

// IsQuestion reports whether only a source may have o.
func (o *Operation) IsQuestion() bool { return o.isQuestion }

// NeedsX3 reports whether p is outside profile X2.
func (p *Program) NeedsX3() bool {
	needsX3 := func(let Let) bool { return let.Value.Kind == Operate && let.Value.Operation.needsX3 }
	for _, f := range p.Functions {
		for b := range f.Body.Blocks() {
			if slices.ContainsFunc(b.Lets, needsX3) {
				return true
			}
		}
	}
	return false
}

func givesForeign(t *Type) bool  { return t.kind == KindForeign }
func givesBool(t *Type) bool     { return t.kind == KindBool }
func givesInteger(t *Type) bool  { return t.kind == KindI64 }
func givesUnit(t *Type) bool     { return t.kind == KindUnit }
func givesTuple(t *Type) bool    { return t.kind == KindTuple }
func holdsNoBuffer(t *Type) bool { return !t.hasBuffer }

// openTyping is for an operation whose first operands are of some kinds, and of which no operand is a tuple, a
// sum or a buffer. It gives the declared type, if that passes a test.
func openTyping(gives func(*Type) bool, first ...Kind) typing {
	return func(args []*Type, declared *Type) *Type {
		if declared == nil || !gives(declared) || len(args) < len(first) {
			return nil
		}
		for i, arg := range args {
			if !isLeaf(arg) || i < len(first) && arg.kind != first[i] {
				return nil
			}
		}
		return declared
	}
}

// heapTyping is openTyping with no further operands.
func heapTyping(gives func(*Type) bool, kinds ...Kind) typing {
	open := openTyping(gives, kinds...)
	return func(args []*Type, declared *Type) *Type {
		if len(args) != len(kinds) {
			return nil
		}
		return open(args, declared)
	}
}

func typeStore(args []*Type, declared *Type) *Type {
	if len(args) != 3 {
		return nil
	}
	return openTyping(givesUnit, KindI64, KindForeign)(args, declared)
}
