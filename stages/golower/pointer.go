package golower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// This file lowers what is done through a pointer, whatever memory it points into. A
// struct or an array is loaded and stored part by part. A load reads every part before a
// store can write one, so a copy is a copy even where the two overlap.

// A pointerKind is a variant of a pointer that is not nil. Its methods take its payload,
// and t is the type that it points to.
type pointerKind interface {
	kind
	// field returns a pointer to a field of a struct.
	field(b *builder, payload []value, t types.Type, i int) value
	// slice returns a slice of the whole of an array.
	slice(b *builder, payload []value, t *types.Array) value
	// load and store move a number, a bool, a string or a reference.
	load(b *builder, payload []value, t types.Type) value
	store(b *builder, payload []value, t types.Type, v value)
}

// through lowers code for each variant of a pointer. A nil pointer panics.
func (b *builder) through(pointer value, lower func(kind pointerKind, one value) value) value {
	return b.match(pointer, func(one value) value {
		if one.kind() == (nilKind{}) {
			b.panicOnNil()
		}
		return lower(one.kind().(pointerKind), one)
	})
}

func (b *builder) field(pointer value, t types.Type, i int) value {
	return b.through(pointer, func(kind pointerKind, one value) value { return kind.field(b, one.parts, t, i) })
}

func (b *builder) sliceOfArray(pointer value, t *types.Array) value {
	return b.through(pointer, func(kind pointerKind, one value) value { return kind.slice(b, one.parts, t) })
}

// partOf returns a pointer to a part of a struct or an array.
func (b *builder) partOf(pointer value, t types.Type, i int) value {
	if array, ok := t.Underlying().(*types.Array); ok {
		return b.element(b.sliceOfArray(pointer, array), array.Elem(), integer(int64(i)))
	}
	return b.field(pointer, t, i)
}

func isLeaf(t types.Type) bool { return scalarType(t) != nil || isReference(t) }

func (b *builder) load(pointer value, t types.Type) value {
	if len(pointer.variants) == 1 {
		if opaque, ok := pointer.kind().(opaqueKind); ok {
			return lost("%s", opaque.reason) // the pointer is not nil, and the value may never be looked at
		}
	}
	return b.through(pointer, func(kind pointerKind, one value) value {
		_, isHost := kind.(hostPointerKind)
		if isLeaf(t) || isHost {
			return kind.load(b, one.parts, t)
		}
		return fromParts(t, func(i int, part types.Type) value { return b.load(b.partOf(one, t, i), part) })
	})
}

func (b *builder) lowerStore(instruction *ssa.Store) {
	pointer, t := b.valueOf(instruction.Addr), pointee(instruction.Addr.Type())
	if c, ok := instruction.Val.(*ssa.Const); ok && c.Value == nil {
		b.storeZero(pointer, t)
		return
	}
	b.store(pointer, t, b.valueOf(instruction.Val))
}

func (b *builder) store(pointer value, t types.Type, v value) {
	b.through(pointer, func(kind pointerKind, one value) value {
		_, isLocal := kind.(localPointerKind)
		_, isOverSlice := kind.(arrayOverSliceKind)
		parts, hasParts := partTypes(t)
		switch {
		case isLeaf(t) || !isLocal && !isOverSlice:
			kind.store(b, one.parts, t, v)
		case hasParts:
			for i, part := range parts {
				b.store(b.partOf(one, t, i), part, v.part(i))
			}
		case isLargeArray(t):
			b.mustHold(notHeld(t))
		}
		// What is left is of a type that is lost whenever it is loaded.
		return record()
	})
}

// storeZero also clears an array that is too large to be a value.
func (b *builder) storeZero(pointer value, t types.Type) {
	if !holds(t, isLargeArray) {
		b.store(pointer, t, b.zero(t))
		return
	}
	if array, ok := t.Underlying().(*types.Array); ok {
		b.clear(b.sliceOfArray(pointer, array), array.Elem())
		return
	}
	parts, _ := partTypes(t)
	for i, part := range parts {
		b.storeZero(b.field(pointer, t, i), part)
	}
}

// lowerIndex reads an element of a string, or of an array that is a value.
func (b *builder) lowerIndex(v *ssa.Index) value {
	x, index := b.valueOf(v.X), b.look(b.valueOf(v.Index))
	if is(v.X.Type(), types.IsString) {
		return b.plain(b.readArray(b.look(x), index))
	}
	b.mustHold(x)
	if len(x.parts) == 0 {
		b.panicOnIndex(index, integer(0))
	}
	b.checkIndex(index, integer(int64(len(x.parts))))
	if !index.IsLocal() {
		return x.parts[min(uint64(index.Value().I64()), uint64(len(x.parts)-1))]
	}
	return b.search(index, upTo(len(x.parts)), func(i int) value { return x.parts[i] })
}

// arrayOverSliceKind is a pointer to an array that was converted from a slice of one
// variant. Its payload is that slice, cut to the array's length.
type arrayOverSliceKind struct{ of kind }

func (arrayOverSliceKind) label() string { return "ArrayOverSlice" }

func (b *builder) sliceToArrayPointer(slice value, array types.Type) value {
	length := array.Underlying().(*types.Array).Len()
	if length == 0 {
		b.bail("a conversion of a slice to an empty array")
	}
	return b.match(slice, func(one value) value {
		have, want := b.length(one), integer(length)
		b.panicUnless(b.atMost(want, have), code("_ = (*[%d]struct{})(make([]struct{}, a))", length), have)
		at := bounds{low: integer(0), high: want, max: want, hasHigh: true, hasMax: true}
		cut := b.reslice(one, elementOf(array), at)
		return b.refer(arrayOverSliceKind{cut.kind()}, cut)
	})
}

func (arrayOverSliceKind) slice(_ *builder, payload []value, _ *types.Array) value { return payload[0] }

func (arrayOverSliceKind) field(*builder, []value, types.Type, int) value { panic(notOfThatType) }
func (arrayOverSliceKind) load(*builder, []value, types.Type) value       { panic(notOfThatType) }
func (arrayOverSliceKind) store(*builder, []value, types.Type, value)     { panic(notOfThatType) }

// notOfThatType is the panic of a method that no well-typed Go program leads to.
const notOfThatType = "golower: a variant is used at a type that it cannot have"
