package golower

import (
	"go/types"

	"github.com/nauxflow/nauxflow/core"
)

// This file lowers slices of numbers that nothing writes while the function runs. They
// are Core's read-only arrays, which the specializer may read early, late or not at all.
// A write through one bails if it is static. Otherwise the lowering starts again, with
// that slice in the host's memory.

// The types of Core's arrays.
var (
	floatArray   = core.ArrayOf(core.F64, 0)
	integerArray = core.ArrayOf(core.I64, 0)
	byteArray    = core.ArrayOf(core.Byte, 0)
)

// An origin says whose memory a slice or a pointer is in. From zero up, it is the position
// of the entry's parameter that is a slice of that memory.
type origin int

const (
	// theCallers is any other memory that the arguments lead to.
	theCallers origin = -1 - iota
	// madeByGo is a new slice from a conversion or the library. Its capacity is not defined.
	madeByGo
	theSnapshot
)

func (o origin) isCallers() bool { return o >= theCallers }

// viewKind's payload is an array, and whether the slice is nil. If it is limited, its
// capacity follows, since the array's own may be more.
type viewKind struct {
	array   *core.Type
	origin  origin
	limited bool
}

func (viewKind) label() string { return "View" }

func (b *builder) lengthOfArray(array core.Operand) core.Operand {
	switch b.draft.typeOf(array).Element().Kind() {
	case core.KindF64:
		return b.apply(core.ArrayLenF64, array)
	case core.KindI64:
		return b.apply(core.ArrayLenI64, array)
	case core.KindByte:
		return b.apply(core.ArrayLenByte, array)
	}
	return b.operate(core.OpLen, array)
}

func (b *builder) readArray(array, index core.Operand) core.Operand {
	switch b.draft.typeOf(array).Element().Kind() {
	case core.KindF64:
		return b.apply(core.ArrayGetF64, array, index)
	case core.KindI64:
		return b.apply(core.ArrayGetI64, array, index)
	case core.KindByte:
		return b.apply(core.ArrayGetByte, array, index)
	}
	return b.operate(core.OpGet, array, index)
}

// cutArray is array[low:high], with Go's checks.
func (b *builder) cutArray(array core.Operand, at bounds) core.Operand {
	if at.hasHigh {
		array = b.operate(core.OpTake, array, at.high)
	}
	if at.low != integer(0) {
		array = b.operate(core.OpDrop, array, at.low)
	}
	return array
}

func (viewKind) length(b *builder, payload []value) core.Operand {
	return b.lengthOfArray(payload[0].operand)
}

func (k viewKind) capacity(b *builder, payload []value) core.Operand {
	switch {
	case k.origin == madeByGo:
		b.bailOnCapacity()
	case k.limited:
		return payload[2].operand
	}
	return b.operate(core.OpCap, payload[0].operand)
}

func (b *builder) bailOnCapacity() {
	b.bail("a use of the spare capacity of a slice that a conversion or the library made")
}

// elements gives the array for code that only reads it. A static one is cut from all that is
// around it, so that the residual does not keep that.
func (k viewKind) elements(b *builder, payload []value) core.Operand {
	if k.origin == theSnapshot {
		return b.operate(core.OpClip, payload[0].operand)
	}
	return payload[0].operand
}

func (k viewKind) element(b *builder, payload []value, t types.Type, index core.Operand) value {
	element := b.readArray(k.elements(b, payload), index)
	if is(t, types.IsBoolean) {
		element = b.same(element, integer(1))
	}
	return b.refer(viewElementKind{k.array, k.origin, scalarType(t)}, b.plain(element))
}

func (k viewKind) reslice(b *builder, payload []value, t types.Type, at bounds) value {
	array, isNil := payload[0].operand, payload[1].operand
	if k.origin == theSnapshot {
		b.statics.noteReslice(t, at)
	}
	if !k.limited && !at.hasMax {
		return b.refer(k, b.plains(b.cutArray(array, at), isNil)...)
	}
	var capacity core.Operand
	if k.origin == madeByGo {
		capacity = payload[2].operand
		b.requireWithin(at, capacity)
	} else {
		capacity = k.capacity(b, payload)
	}
	_, capacity = at.check(b, k.length(b, payload), capacity)
	return b.refer(viewKind{k.array, k.origin, true}, b.plains(b.cutArray(array, at), isNil, capacity)...)
}

// requireWithin bails if bounds reach past as much of a capacity as is defined.
func (b *builder) requireWithin(at bounds, defined core.Operand) {
	if at.hasMax {
		b.require(b.atMost(at.max, defined), b.bailOnCapacity)
	} else if at.hasHigh {
		b.require(b.atMost(at.high, defined), b.bailOnCapacity)
	}
}

// viewElementKind points to an element of a view. That never changes, so the payload is
// the element itself.
type viewElementKind struct {
	array   *core.Type
	origin  origin
	element *core.Type
}

func (viewElementKind) label() string { return "ViewElement" }

func (viewElementKind) load(_ *builder, payload []value, _ types.Type) value { return payload[0] }

func (k viewElementKind) store(b *builder, _ []value, _ types.Type, _ value) {
	if k.origin == theSnapshot {
		b.bailOnStaticWrite()
	}
	b.needsWriting(k.origin, k.array)
}

func (viewElementKind) field(*builder, []value, types.Type, int) value { panic(notOfThatType) }
func (viewElementKind) slice(*builder, []value, *types.Array) value    { panic(notOfThatType) }

// needsWriting starts the lowering again, with no views of an origin.
func (b *builder) needsWriting(from origin, array *core.Type) {
	if from == theCallers {
		need(b.hostArrays, array)
	} else {
		need(b.notViewed, from)
	}
	panic("golower: a slice is a view though it is known to be written")
}
