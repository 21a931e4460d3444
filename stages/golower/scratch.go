package golower

import (
	"go/types"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
)

// A pool's item in which text is put together is made anew for each use (sync.go), so that its fields can stay virtual.
// Two wraps keep its bytes from spoiling that, and let Go put them on the stack.
//
// A struct with a long array is two objects, since an unknown index would publish the whole of one. A pointer to it is
// a wrap of both, which has no real form. The array that the struct has itself is never used.
//
// A roomy slice is a nil slice of bytes. Go promises no capacity after an append, so one to this makes room for more.

// room is that capacity.
const room = 128

// allocateScratch is new(t) for such an item.
func (b *builder) allocateScratch(t types.Type) operand {
	pointer := b.allocate(t)
	for i, field := range slices.Collect(t.Underlying().(*types.Struct).Fields()) {
		if idiom.IsBytes(field) {
			b.store(b.field(pointer, t, i), field.Type(), value{b.wrap(b.roomySlices(), buildable)})
		}
	}
	_, array := b.longArrayIn(t)
	if array == nil {
		return pointer
	}
	site := b.siteHere("handing out a %s, which comes from a pool", gotype.Describe(t))
	return b.wrap(b.splitStructs(t), integer(site), pointer, b.allocate(array))
}

// longArrayIn returns the first field of a struct that is or has a long array, and that array. It is nil if none has.
func (l *lowering) longArrayIn(t types.Type) (field int, array types.Type) {
	parts, _ := l.glue.PartsOf(t)
	for i, part := range parts {
		if l.glue.IsLongArray(part) {
			return i, part
		}
		if _, inner := l.longArrayIn(part); inner != nil && gotype.IsA[*types.Struct](part) {
			return i, inner
		}
	}
	return 0, nil
}

func (l *lowering) splitStructs(t types.Type) *wrapping {
	_, array := l.longArrayIn(t)
	pointer := l.glue.CarriedAs(types.NewPointer(t))
	payload := l.glue.CoreTypes(pointer, types.NewPointer(array))
	return l.wrappingFor(wrappingKey{"split", pointer}, pointer, payload, noForm)
}

// whenScratch gives the address of a field of a struct of type t, if the pointer is to one that is split.
func (b *builder) whenScratch(s subject, t types.Type, field int) {
	holder, array := b.longArrayIn(t)
	if array == nil {
		return
	}
	b.when(b.isWrap(s, b.splitStructs(t)), func() value {
		site, payload := b.unwrap(b.splitStructs(t), s.reference)
		fieldType := t.Underlying().(*types.Struct).Field(field).Type()
		switch {
		case field != holder:
			return b.again(payload[0])
		case b.glue.IsLongArray(fieldType):
			return payload[1:]
		}
		return value{b.wrap(b.splitStructs(fieldType), site, b.field(payload[0], t, field), payload[1])}
	})
}

func (l *lowering) roomySlices() *wrapping {
	return l.wrappingFor(wrappingKey{"roomy", bytesType}, bytesType, nil, func() string { return "return nil" })
}

// whenRoomy is [builder.when] for a roomy slice, with elements of type t.
func (b *builder) whenRoomy(s subject, t types.Type, path func() value) {
	if arrayOf(t) == byteArray {
		b.when(b.isWrap(s, b.roomySlices()), path)
	}
}

// appendInRoom is an append to a roomy slice. If that adds nothing, the slice is still nil.
func (b *builder) appendInRoom(from sequence, listed int64) operand {
	appended := b.appendInGo(b.makeSlice(byteType, integer(0), integer(room)), from, byteType, listed)
	return b.pure(b.sliceOf(byteType), "if len(a) == 0 {\nreturn nil\n}\nreturn a", appended)
}
