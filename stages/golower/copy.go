package golower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
)

// This file lowers copy, clear and append. A few elements of local memory are moved one by one, so that the
// specializer can follow them. Go does the rest. In this file, t is the type of an element.

const (
	// mostMoved is how many elements are moved one by one.
	mostMoved = 256
	// mostMovedFromReal is the same for elements that then have to be read one by one when the program runs.
	mostMovedFromReal = 16
)

// A sequence is what copy and append read from: a string, or a slice.
type sequence struct {
	operand
	isText bool
}

func (b *builder) sequenceOf(v ssa.Value) sequence {
	return sequence{b.leafOf(v), gotype.Is(v.Type(), types.IsString)}
}

// called names a helper that takes this sort of sequence.
func (s sequence) called(name string) string {
	if s.isText {
		return name + " text"
	}
	return name
}

func (b *builder) lengthOfSequence(from sequence, t types.Type) operand {
	if from.isText {
		return b.lengthOfArray(from.operand)
	}
	return b.length(from.operand, t)
}

// move copies count elements, which both sides have, from the first on. The two must not overlap.
func (b *builder) move(to operand, from sequence, t types.Type, count operand) {
	b.help(helper{name: from.called("move"), typ: t, body: func(b *builder, args value) value {
		to, source, count, i := args[0], args[1], args[2], args[3]
		b.giveIf(b.not(b.less(i, count)))
		if from.isText {
			b.store(b.element(to, t, i), t, value{b.readArray(source, i)})
		} else {
			b.store(b.element(to, t, i), t, b.load(b.element(source, t, i), t))
		}
		return b.again(to, source, count, b.add(i, integer(1)))
	}}, to, from.operand, count, integer(0))
}

// isLocal reports whether a slice is a span of a virtual object, and all about it is known.
func (b *builder) isLocal(slice operand, t types.Type) operand {
	return b.helpToRead(helper{name: "is local", typ: t, results: givesBool, body: func(b *builder, args value) value {
		b.whenSpan(b.examine(args[0]), t, func(in span) value {
			b.giveIf(b.not(b.isPlace(in.elements)), truth(false))
			return value{b.areKnown(in.start, in.length, in.capacity)}
		})
		return value{truth(false)}
	}}, slice)[0]
}

// isFew reports whether some elements of a sequence are worth moving one by one.
func (b *builder) isFew(from sequence, t types.Type, count operand) operand {
	name := from.called("is few")
	return b.help(helper{name: name, typ: t, results: givesBool, body: func(b *builder, args value) value {
		source, count := args[0], args[1]
		b.giveIf(b.not(b.areKnown(count)), truth(false))
		b.giveIf(b.less(integer(mostMoved), count), truth(false))
		if from.isText {
			return value{b.areKnown(b.lengthOfArray(source))}
		}
		b.whenStatic(b.examine(source), types.NewSlice(t), func(cells) value { return value{truth(true)} })
		b.giveIf(b.isLocal(source, t), truth(true))
		return value{b.atMost(count, integer(mostMovedFromReal))}
	}}, from.operand, count)[0]
}

// copy is the built-in function.
func (b *builder) copy(to operand, from sequence, t types.Type) operand {
	name := from.called("copy")
	return b.help(helper{name: name, typ: t, results: givesInteger, body: func(b *builder, args value) value {
		to, from := args[0], sequence{args[1], from.isText}
		count := b.extreme(true, b.length(to, t), b.lengthOfSequence(from, t), intType)
		oneByOne := func() value {
			b.move(to, from, t, count)
			return value{count}
		}
		inGo := func() value {
			source := from.operand
			if !from.isText && arrayOf(t) == byteArray {
				source = b.bytesOf(source, t)
			} else if !from.isText {
				b.whenStatic(b.examine(source), types.NewSlice(t), func(cells) value { return oneByOne() })
			}
			b.effect("copy(a, b)", to, source)
			return value{count}
		}
		b.whenStatic(b.examine(to), types.NewSlice(t), func(cells) value { return oneByOne() }) // which bails
		b.when(b.not(b.isLocal(to, t)), inGo)
		b.when(b.not(b.isFew(from, t, count)), inGo)
		if !from.isText {
			between := b.makeSlice(t, count, count)
			b.move(between, from, t, count)
			from.operand = between
		}
		return oneByOne()
	}}, to, from.operand)[0]
}

// clear is the built-in function.
func (b *builder) clear(slice operand, t types.Type) {
	b.help(helper{name: "clear", typ: t, body: func(b *builder, args value) value {
		slice, count := args[0], b.length(args[0], t)
		inGo := func() value { return b.effect("clear(a)", slice) }
		b.whenStatic(b.examine(slice), types.NewSlice(t), func(cells) value { return b.bailOnStaticWrite() })
		b.when(b.not(b.isLocal(slice, t)), inGo)
		b.when(b.less(integer(mostMoved), count), inGo)
		b.move(slice, sequence{operand: b.makeSlice(t, count, count)}, t, count)
		return nil
	}}, slice)
}

func (b *builder) lowerAppend(call *ssa.Call) operand {
	slice, more, t := b.leafOf(call.Call.Args[0]), call.Call.Args[1], gotype.ElementOf(call.Type())
	if made, ok := more.(*ssa.MakeSlice); ok && idiom.IsOnlyAppended(made) {
		return b.appendZeros(slice, b.leafOf(made.Len), t)
	}
	if onStack := b.elementsOnStack(call); onStack > 0 {
		slice = b.withFirstArray(slice, t, onStack)
	}
	return b.append(slice, b.sequenceOf(more), t, idiom.CountListed(more))
}

func (b *builder) appendZeros(slice, count operand, t types.Type) operand {
	results := []*core.Type{b.sliceOf(t)}
	return b.help(helper{name: "append zeros", typ: t, results: results, body: func(b *builder, args value) value {
		slice, count := args[0], args[1]
		inCore := func() value { return value{b.append(slice, sequence{operand: b.makeSlice(t, count, count)}, t, 0)} }
		b.whenStatic(b.examine(slice), types.NewSlice(t), func(cells) value { return inCore() })
		b.when(b.isLocal(slice, t), inCore)
		return value{b.appendZerosInGo(slice, count, t)}
	}}, slice, count)[0]
}

func (b *builder) appendZerosInGo(slice, count operand, t types.Type) operand {
	body := code("return append(a, make(%s, b)...)", b.glue.Name(types.NewSlice(t)))
	return b.callGo(core.OpForeignEffect, []*core.Type{b.sliceOf(t)}, body, slice, count)[0]
}

// append is the built-in function. listed is what idiom.CountListed gives.
func (b *builder) append(slice operand, from sequence, t types.Type, listed int64) operand {
	name, results := from.called(code("append %d", listed)), []*core.Type{b.sliceOf(t)}
	return b.help(helper{name: name, typ: t, results: results, body: func(b *builder, args value) value {
		s, from := b.examine(args[0]), sequence{args[1], from.isText}
		b.whenRoomy(s, t, func() value { return value{b.appendInRoom(from, listed)} })
		length, capacity, count := b.length(s.reference, t), b.capacity(s.reference, t), b.lengthOfSequence(from, t)
		total := b.add(length, count)
		inGo := func() value { return value{b.appendInGo(s.reference, from, t, listed)} }
		fill := func(longer operand) value {
			b.copy(b.reslice(longer, t, bounds{low: length}), from, t)
			return value{longer}
		}
		inCore := func() value {
			b.when(b.atMost(total, capacity), func() value {
				return fill(b.reslice(s.reference, t, bounds{low: integer(0), high: total, hasHigh: true}))
			})
			longer := b.makeSlice(t, total, b.grownCapacity(capacity, total, t))
			b.move(longer, sequence{operand: s.reference}, t, length)
			return fill(longer)
		}
		b.whenStatic(s, types.NewSlice(t), func(cells) value { return inCore() })
		ifFew := func() value {
			b.when(b.not(b.isFew(from, t, count)), inGo)
			b.when(b.less(integer(mostMoved), total), inGo)
			return inCore()
		}
		b.when(b.isZero(s), ifFew)
		b.when(b.isLocal(s.reference, t), ifFew)
		return inGo()
	}}, slice, from.operand)[0]
}

// appendInGo hands Go the elements themselves, or bytes as an array, so that a source need not become real.
func (b *builder) appendInGo(slice operand, from sequence, t types.Type, listed int64) operand {
	sliceType := types.NewSlice(t)
	results := []*core.Type{b.sliceOf(t)}
	if listed > 0 {
		args := []value{{slice}}
		for i := range listed {
			args = append(args, b.load(b.element(from.operand, t, integer(i)), t))
		}
		return b.inGo(glue.Call{
			Operation: core.OpForeignEffect, Results: list(sliceType),
			Params:     append(list(sliceType), slices.Repeat(list(t), int(listed))...),
			Expression: func(args []string) string { return code("append(%s)", commas(args)) },
		}, args...)[0]
	}
	if !from.isText && arrayOf(t) == byteArray {
		from.operand = b.bytesOf(from.operand, t)
	} else if !from.isText {
		b.whenStatic(b.examine(from.operand), sliceType, func(at cells) value {
			longer := b.appendZerosInGo(slice, at.count, t)
			b.move(b.reslice(longer, t, bounds{low: b.length(slice, t)}), from, t, at.count)
			return value{longer}
		})
	}
	return b.callGo(core.OpForeignEffect, results, "return append(a, b...)", slice, from.operand)[0]
}

// smallSizes are the sizes in bytes to which Go's allocator rounds a request up, as far as an array with pointers
// needs no header.
var smallSizes = []int64{
	8, 16, 24, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240, 256,
	288, 320, 352, 384, 416, 448, 480, 512,
}

// grownCapacity is the capacity of the array that append makes. Go promises only that it is enough. It is what the
// runtime gives a short slice, since some programs come to depend on that.
func (b *builder) grownCapacity(old, needed operand, t types.Type) operand {
	size := b.Sizes.Sizeof(t)
	return b.helpToRead(helper{name: "grown", typ: t, results: givesInteger, body: func(b *builder, args value) value {
		wanted := b.extreme(false, b.times(args[0], 2), args[1], intType)
		if size == 0 {
			return args[1:]
		}
		rounded := wanted
		for _, class := range slices.Backward(smallSizes) {
			if room := integer(class / size); class >= size {
				rounded = b.pick(b.atMost(wanted, room), room, rounded)
			}
		}
		return value{rounded}
	}}, old, needed)[0]
}
