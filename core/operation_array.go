package core

import "slices"

// MaxBufferLength is the most elements that [OpMake] makes.
const MaxBufferLength = 1 << 24

var raisesBounds = []Fault{Bounds}

// Reading and measuring.
var (
	// OpLen and OpGet take Text or a buffer. The other arrays have primitives.
	OpLen = define(Operation{name: "len", typing: indexing(isTextOrBuffer, 0, givesI64), apply: applyLen})
	OpGet = define(Operation{
		name: "get", typing: indexing(isTextOrBuffer, 1, (*Type).ElementRead), faults: raisesBounds, apply: applyGet,
	})
	// OpPeek reads a read-only array at an index that is taken to be in range, so it counts
	// as total. The equivalence checker admits one only where it has proved that.
	OpPeek = define(Operation{name: "peek", typing: indexing(isArray, 1, (*Type).ElementRead), apply: applyGet})
)

// Views of a read-only array: Go's a[:n], a[n:], cap(a) and a[:len(a):len(a)].
var (
	OpTake = define(Operation{
		name: "take", typing: indexing(isArray, 1, givesSame), faults: raisesBounds, apply: applyTake,
	})
	OpDrop = define(Operation{
		name: "drop", typing: indexing(isArray, 1, givesSame), faults: raisesBounds, apply: applyDrop,
	})
	OpCap  = define(Operation{name: "cap", typing: indexing(isArray, 0, givesI64), apply: applyCap})
	OpClip = define(Operation{name: "clip", typing: indexing(isArray, 0, givesSame), apply: applyClip})
)

// Buffers.
var (
	// OpMake takes a length, and the value that fills the new buffer.
	OpMake = define(Operation{name: "make", typing: typeMake, faults: raisesBounds, apply: applyMake})
	// OpSet takes a buffer, an index and a value, and gives the buffer back.
	OpSet = define(Operation{name: "set", typing: typeSet, faults: raisesBounds, apply: applySet})
)

func isArray(t *Type) bool { return t.kind == KindArray }

func isTextOrBuffer(t *Type) bool {
	return t.kind == KindBuffer || t.kind == KindArray && t.Element().kind == KindChar
}

func givesI64(*Type) *Type    { return I64 }
func givesSame(t *Type) *Type { return t }

// indexing is the typing of an operation on an array or a buffer and a count of integers.
func indexing(takes func(*Type) bool, integers int, gives func(*Type) *Type) typing {
	return func(args []*Type, _ *Type) *Type {
		if len(args) != 1+integers || !takes(args[0]) {
			return nil
		}
		if integers == 1 && args[1].kind != KindI64 {
			return nil
		}
		return gives(args[0])
	}
}

func typeMake(args []*Type, declared *Type) *Type {
	if len(args) != 2 || args[0].kind != KindI64 || args[1].hasBuffer {
		return nil
	}
	if declared != nil && declared.kind == KindBuffer && declared.ElementRead().Equal(args[1]) {
		return declared
	}
	return BufferOf(args[1])
}

func typeSet(args []*Type, _ *Type) *Type {
	if len(args) != 3 || args[0].kind != KindBuffer || args[1].kind != KindI64 ||
		!args[0].ElementRead().Equal(args[2]) {
		return nil
	}
	return args[0]
}

func lengthOf(v Value) int {
	if v.kind == KindBuffer {
		return len(v.Fields())
	}
	return v.Array().Len()
}

func applyLen(args []Value, _ *Type) (Value, Fault) {
	return I64Value(int64(lengthOf(args[0]))), NoFault
}

func applyCap(args []Value, _ *Type) (Value, Fault) {
	return I64Value(int64(args[0].Array().Cap())), NoFault
}

func applyClip(args []Value, _ *Type) (Value, Fault) {
	return ArrayValue(args[0].Array().Clip()), NoFault
}

// Below, a negative index or count is past every length, since it is compared unsigned.

func applyGet(args []Value, _ *Type) (Value, Fault) {
	from, index := args[0], args[1].bits
	switch {
	case index >= uint64(lengthOf(from)):
		return Value{}, Bounds
	case from.kind == KindBuffer:
		return from.Fields()[index], NoFault
	}
	return from.Array().At(int(index)), NoFault
}

func applyTake(args []Value, _ *Type) (Value, Fault) {
	array, count := args[0].Array(), args[1].bits
	if count > uint64(array.Cap()) {
		return Value{}, Bounds
	}
	return ArrayValue(array.View(0, int(count))), NoFault
}

func applyDrop(args []Value, _ *Type) (Value, Fault) {
	array, count := args[0].Array(), args[1].bits
	if count > uint64(array.Len()) {
		return Value{}, Bounds
	}
	return ArrayValue(array.View(int(count), array.Len())), NoFault
}

func applyMake(args []Value, buffer *Type) (Value, Fault) {
	if args[0].bits > MaxBufferLength {
		return Value{}, Bounds
	}
	return BufferValue(slices.Repeat([]Value{stored(args[1], buffer)}, int(args[0].bits))...), NoFault
}

func applySet(args []Value, buffer *Type) (Value, Fault) {
	elements, index := args[0].Fields(), args[1].bits
	if index >= uint64(len(elements)) {
		return Value{}, Bounds
	}
	elements[index] = stored(args[2], buffer)
	return args[0], NoFault
}

// stored returns v as a buffer holds it: a Byte keeps only the low eight bits.
func stored(v Value, buffer *Type) Value {
	if buffer.Element().kind == KindByte {
		return I64Value(v.I64() & 0xff)
	}
	return v
}
