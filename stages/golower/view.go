package golower

import (
	"go/types"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/columns"
)

// A view is a slice of numbers that the entry was given, held as one of Core's arrays. It is the very same Go slice,
// but the specializer can then prove reads to be in range. Core knows that its elements change at a store or a call.

// The types of Core's arrays.
var (
	floatArray   = core.ArrayOf(core.F64, 0)
	integerArray = core.ArrayOf(core.I64, 0)
	byteArray    = core.ArrayOf(core.Byte, 0)
)

var viewable = map[types.BasicKind]*core.Type{
	types.Float64: floatArray, types.Int64: integerArray, types.Uint8: byteArray,
}

// arrayOf returns the Core array that is a Go slice of t, or nil if there is none.
func arrayOf(t types.Type) *core.Type {
	if basic, ok := types.Unalias(t).(*types.Basic); ok {
		return viewable[basic.Kind()]
	}
	return nil
}

func (l *lowering) views(t types.Type) *wrapping {
	form := func() string { return "return b" }
	return l.wrappingFor(wrappingKey{"view", t}, types.NewSlice(t), []*core.Type{arrayOf(t)}, form)
}

func (l *lowering) viewElements(t types.Type) *wrapping {
	pointer, payload := types.NewPointer(t), []*core.Type{arrayOf(t), core.I64}
	return l.wrappingFor(wrappingKey{"view element", t}, pointer, payload, func() string {
		return "return " + l.glue.ToCore("&b[c]", pointer)
	})
}

func (b *builder) newView(array operand, t types.Type) operand {
	return b.wrap(b.views(t), buildable, array)
}

func (b *builder) whenView(s subject, t types.Type, path func(array operand) value) {
	if arrayOf(t) != nil {
		b.whenWrap(s, b.views(t), func(payload value) value { return path(payload[0]) })
	}
}

func (b *builder) whenViewElement(s subject, t types.Type, path func(array, index operand) value) {
	if t := t.Underlying(); arrayOf(t) != nil {
		b.whenWrap(s, b.viewElements(t), func(payload value) value { return path(payload[0], payload[1]) })
	}
}

// bytesOf gives the elements of a slice of bytes as an array, for an operation that only reads it.
func (b *builder) bytesOf(slice operand, t types.Type) operand {
	results := []*core.Type{byteArray}
	return b.helpToRead(helper{name: "bytes of", typ: t, results: results, body: func(b *builder, args value) value {
		s := b.examine(args[0])
		b.whenStatic(s, types.NewSlice(t), func(at cells) value {
			return value{b.rowsOf(at, columns.BytesField, columns.Contents)}
		})
		b.whenView(s, t, func(array operand) value { return value{array} })
		b.when(b.isZero(s), func() value { return value{b.operate(core.OpBytesOf, b.text(""))} })
		b.when(b.holdsKnownBytes(s.reference, t), func() value {
			return value{b.operate(core.OpBytesOf, b.joinBytes(s.reference, t))}
		})
		if arrayOf(t) == nil {
			return value{b.pure(byteArray, "return "+b.glue.Reinterpret("a", bytesType), s.reference)}
		}
		return value{b.pure(byteArray, "return a", s.reference)}
	}}, slice)[0]
}

func (b *builder) lengthOfArray(array operand) operand {
	switch b.typeOf(array).Element().Kind() {
	case core.KindF64:
		return b.apply(core.ArrayLenF64, array)
	case core.KindI64:
		return b.apply(core.ArrayLenI64, array)
	case core.KindByte:
		return b.apply(core.ArrayLenByte, array)
	default:
		return b.operate(core.OpLen, array)
	}
}

func (b *builder) readArray(array, index operand) operand {
	switch b.typeOf(array).Element().Kind() {
	case core.KindF64:
		return b.apply(core.ArrayGetF64, array, index)
	case core.KindI64:
		return b.apply(core.ArrayGetI64, array, index)
	case core.KindByte:
		return b.apply(core.ArrayGetByte, array, index)
	default:
		return b.operate(core.OpGet, array, index)
	}
}

// cutArray is array[low:high], with Go's checks.
func (b *builder) cutArray(array operand, at bounds) operand {
	if at.hasHigh {
		array = b.operate(core.OpTake, array, at.high)
	}
	if at.low != integer(0) {
		array = b.operate(core.OpDrop, array, at.low)
	}
	return array
}
