package golower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
)

// This file lowers what is particular to strings. A string is Core's Text, whose
// operations are defined as Go's.

var decodeRune = core.OperationNamed("utf8.DecodeRuneInString")

// lowerRange starts a loop over a string. The iterator is the string and an index into it.
func (b *builder) lowerRange(v *ssa.Range) value {
	if !is(v.X.Type(), types.IsString) {
		b.bail("a range over a map")
	}
	return record(b.valueOf(v.X), b.plain(integer(0)))
}

// lowerNext gives whether there is another rune, its index and the rune. It is the one
// instruction that changes an SSA value: the iterator, which the loop then passes on.
func (b *builder) lowerNext(v *ssa.Next) value {
	iterator := b.valueOf(v.Iter)
	text, index := b.look(iterator.part(0)), iterator.part(1).operand
	// At the end of the string this decodes nothing, and the rune is not used.
	decoded := b.operateForResults(decodeRune, b.operate(core.OpDrop, text, index))
	b.values[v.Iter] = record(b.plains(text, b.add(index, decoded.parts[1].operand))...)
	return record(b.plain(b.less(index, b.lengthOfArray(text))), b.plain(index), decoded.parts[0])
}

func (b *builder) convertToText(v value, from types.Type) core.Operand {
	if is(from, types.IsInteger) {
		return b.pure(core.Text, "if a != int64(rune(a)) {\na = -1\n}\nreturn string(rune(a))", b.look(v))
	}
	element := elementOf(from)
	return b.match(v, func(slice value) value {
		switch kind := slice.kind().(type) {
		case nilKind:
			return b.plain(b.text(""))
		case viewKind:
			if kind.array == byteArray {
				return b.plain(b.operate(core.OpTextOf, slice.parts[0].operand))
			}
		case hostSliceKind:
			b.noteRead(callersMemory)
			return b.plain(b.step(core.Text, "return string(a)", slice.parts[0].operand))
		case localSliceKind:
			if isKind(element, types.Uint8) {
				return b.plain(kind.text(b, slice.parts))
			}
		}
		runes := b.copyToHost(slice, element, b.length(slice))
		return b.plain(b.step(core.Text, "return string(a)", runes))
	}).operand
}

// convertFromText is []byte(s) or []rune(s). Bytes are a view, unless one such is written.
func (b *builder) convertFromText(text core.Operand, element types.Type) value {
	if isKind(element, types.Uint8) && !b.notViewed[madeByGo] {
		array := b.operate(core.OpBytesOf, text)
		return b.refer(viewKind{byteArray, madeByGo, true}, b.plains(array, truth(false), b.lengthOfArray(array))...)
	}
	slice := types.NewSlice(element)
	b.mustName(slice)
	return b.fromHost(slice, madeByGo, "", code("%s(a)", b.glue.name(slice)), text)
}

// bytesOf gives the content of a []byte as an array, for a function that only reads it.
func (b *builder) bytesOf(v value) core.Operand {
	return b.match(v, func(slice value) value {
		if view, ok := slice.kind().(viewKind); ok {
			return b.plain(view.elements(b, slice.parts))
		}
		text := b.convertToText(slice, types.NewSlice(types.Typ[types.Uint8]))
		return b.plain(b.operate(core.OpBytesOf, text))
	}).operand
}
