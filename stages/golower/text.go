package golower

import (
	"go/types"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file lowers what is particular to strings. A string is Core's Text, whose
// operations are defined as Go's.

// everyByte has the byte i at the index i.
var everyByte = func() string {
	all := make([]byte, 256)
	for i := range all {
		all[i] = byte(i)
	}
	return string(all)
}()

func (b *builder) textOfByte(n operand) operand { return b.part(b.text(everyByte), n, integer(1)) }

func (b *builder) convertToText(x operand, from types.Type) operand {
	switch {
	case gotype.Is(from, types.IsInteger):
		return b.textOfRune(x)
	case gotype.IsKind(gotype.ElementOf(from), types.Uint8):
		return b.textOfBytes(x, gotype.ElementOf(from))
	}
	return b.step(core.Text, code("return string(%s)", b.glue.Cast("a", from.Underlying(), runesLike(from, b.glue))), x)
}

// runesLike returns a slice type that the glue can convert to and from a string, in place of one of runes or bytes.
func runesLike(slice types.Type, g *glue.File) types.Type {
	if g.CanName(slice.Underlying()) {
		return slice.Underlying()
	}
	return types.NewSlice(gotype.ElementOf(slice).Underlying())
}

func (b *builder) textOfRune(x operand) operand {
	return b.help(helper{name: "text of rune", results: givesText, body: func(b *builder, args value) value {
		inGo := func() value {
			return value{b.pure(core.Text, "if a != int64(rune(a)) {\na = -1\n}\nreturn string(rune(a))", args[0])}
		}
		b.when(b.not(b.areKnown(args[0])), inGo)
		b.when(b.not(b.below(args[0], integer(0x80))), inGo)
		return value{b.textOfByte(args[0])}
	}}, x)[0]
}

func (b *builder) textOfBytes(slice operand, t types.Type) operand {
	return b.operate(core.OpTextOf, b.bytesOf(slice, t))
}

// holdsKnownBytes reports whether a slice is short and local, and each of its bytes is known.
func (b *builder) holdsKnownBytes(slice operand, t types.Type) operand {
	return b.help(helper{name: "known bytes", typ: t, results: givesBool, body: func(b *builder, args value) value {
		slice, i := args[0], args[1]
		b.giveIf(b.not(b.isLocal(slice, t)), truth(false))
		length := b.length(slice, t)
		b.giveIf(b.less(integer(mostMoved), length), truth(false))
		b.giveIf(b.same(i, length), truth(true))
		b.giveIf(b.not(b.areKnown(b.load(b.element(slice, t, i), t)...)), truth(false))
		return b.again(slice, b.add(i, integer(1)))
	}}, slice, integer(0))[0]
}

// joinBytes makes a string of a slice, byte by byte.
func (b *builder) joinBytes(slice operand, t types.Type) operand {
	return b.help(helper{name: "join bytes", typ: t, results: givesText, body: func(b *builder, args value) value {
		slice, joined := args[0], args[1]
		i := b.lengthOfArray(joined)
		b.giveIf(b.same(i, b.length(slice, t)), joined)
		return b.again(slice, b.operate(core.OpTextJoin, joined, b.textOfByte(b.load(b.element(slice, t, i), t)[0])))
	}}, slice, b.text(""))[0]
}

// convertFromText is []byte(s) or []rune(s).
func (b *builder) convertFromText(text operand, to types.Type) operand {
	t, like := gotype.ElementOf(to), runesLike(to, b.glue)
	results := []*core.Type{b.sliceOf(t)}
	return b.help(helper{name: "from text", typ: t, results: results, body: func(b *builder, args value) value {
		from, length := sequence{args[0], true}, b.lengthOfArray(args[0])
		b.when(b.not(b.isFew(from, t, length)), func() value {
			converted := b.glue.Cast(code("%s(a)", b.glue.Name(like)), like, to.Underlying())
			return value{b.step(results[0], "return "+converted, from.operand)}
		})
		if gotype.IsKind(t, types.Uint8) {
			bytes := b.makeSlice(t, length, length)
			b.move(bytes, from, t, length)
			return value{bytes}
		}
		count := b.operate(core.OperationNamed("utf8.RuneCountInString"), from.operand)
		runes := b.makeSlice(t, count, count)
		b.help(helper{name: "decode", typ: t, body: func(b *builder, args value) value {
			runes, text, i, index := args[0], args[1], args[2], args[3]
			isThere, decoded, next := b.nextRune(text, index)
			b.giveIf(b.not(isThere))
			b.store(b.element(runes, t, i), t, value{decoded})
			return b.again(runes, text, b.add(i, integer(1)), next)
		}}, runes, from.operand, integer(0), integer(0))
		return value{runes}
	}}, text)[0]
}

// textInPlace is unsafe.String on the first bytes of a slice. It makes a copy only of bytes that will never be written
// again: those that are static, and those of the standard library, which keeps to that rule.
func (b *builder) textInPlace(slice, length operand, isOfLibrary bool) operand {
	name := code("text in place %t", isOfLibrary)
	return b.help(helper{name: name, results: givesText, body: func(b *builder, args value) value {
		bytes := b.reslice(args[0], byteType, bounds{low: integer(0), high: args[1], hasHigh: true})
		copied := func() value { return value{b.textOfBytes(bytes, byteType)} }
		b.when(b.isZero(b.examine(bytes)), copied)
		b.whenStatic(b.examine(bytes), bytesType, func(cells) value { return copied() })
		if isOfLibrary {
			b.when(b.isLocal(bytes, byteType), copied)
		}
		body := code("return %s.String(%[1]s.SliceData(a), len(a))", b.glue.Import("unsafe"))
		return value{b.step(core.Text, body, bytes)}
	}}, slice, length)[0]
}
