package golower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/columns"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
)

// This file lowers what is done with a slice. Its wraps are a span of local memory, a static slice, and a view.
// An index or a bound of any integer type is compared without sign, so a negative one is too large. In this file, t is
// the type of an element.

func (l *lowering) sliceOf(t types.Type) *core.Type { return l.glue.Carrier(types.NewSlice(t)) }

// A span is a part of all the elements of an array that the function has allocated.
type span struct {
	elements, start, length, capacity operand
}

func (l *lowering) spans(t types.Type) *wrapping {
	slice, payload := types.NewSlice(t), append([]*core.Type{l.sliceOf(t)}, integers(3)...)
	return l.wrappingFor(wrappingKey{"span", t}, slice, payload, func() string { return "return b[c : c+d : c+e]" })
}

func (b *builder) newSpan(s span, t types.Type) operand {
	return b.wrap(b.spans(t), buildable, s.elements, s.start, s.length, s.capacity)
}

func (b *builder) whenSpan(s subject, t types.Type, path func(span) value) {
	b.whenWrap(s, b.spans(t), func(p value) value { return path(span{p[0], p[1], p[2], p[3]}) })
}

// makeSlice is make([]t, length, capacity).
func (b *builder) makeSlice(t types.Type, length, capacity operand) operand {
	results, name := []*core.Type{b.sliceOf(t)}, b.glue.Name(types.NewSlice(t))
	return b.help(helper{name: "make", typ: t, results: results, body: func(b *builder, args value) value {
		length, capacity := args[0], args[1]
		inGo := func() value { return value{b.step(results[0], code("return make(%s, a, b)", name), length, capacity)} }
		b.when(b.not(b.areKnown(length, capacity)), inGo)
		b.when(b.below(capacity, length), inGo)
		b.when(b.below(integer(core.MaxBufferLength), capacity), inGo)
		elements := b.callGo(core.OpNew, results, code("return make(%s, a)", name), capacity)[0]
		return value{b.newSpan(span{elements, integer(0), length, capacity}, t)}
	}}, length, capacity)[0]
}

func (b *builder) length(slice operand, t types.Type) operand   { return b.measure("len", slice, t) }
func (b *builder) capacity(slice operand, t types.Type) operand { return b.measure("cap", slice, t) }

func (b *builder) measure(builtin string, slice operand, t types.Type) operand {
	choose := func(length, capacity operand) value {
		if builtin == "len" {
			return value{length}
		}
		return value{capacity}
	}
	return b.helpToRead(helper{name: builtin, typ: t, results: givesInteger, body: func(b *builder, args value) value {
		s := b.examine(args[0])
		b.whenStatic(s, types.NewSlice(t), func(at cells) value { return choose(at.count, at.index) })
		b.whenSpan(s, t, func(in span) value { return choose(in.length, in.capacity) })
		b.whenView(s, t, func(array operand) value {
			return choose(b.lengthOfArray(array), b.operate(core.OpCap, array))
		})
		b.giveIf(b.isZero(s), integer(0))
		return value{b.pure(core.I64, code("return int64(%s(a))", builtin), s.reference)}
	}}, slice)[0]
}

// element is &slice[index].
func (b *builder) element(slice operand, t types.Type, index operand) operand {
	results := []*core.Type{b.pointerTo(t)}
	return b.help(helper{name: "element", typ: t, results: results, body: func(b *builder, args value) value {
		s, index := b.examine(args[0]), args[1]
		address := "return " + b.glue.ToCore("&a[b]", types.NewPointer(t))
		b.whenStatic(s, types.NewSlice(t), func(at cells) value {
			b.checkIndex(index, at.count)
			return value{b.staticPointer(cells{at.column, at.first, at.count, index}, t)}
		})
		b.whenSpan(s, t, func(in span) value {
			b.checkIndex(index, in.length)
			index := b.add(in.start, index)
			b.when(b.operateAs(core.Bool, core.OpHolds, in.elements, index), func() value {
				return b.callGo(core.OpElement, results, address, in.elements, index)
			})
			return value{b.step(results[0], address, in.elements, index)}
		})
		b.whenView(s, t, func(array operand) value {
			b.readArray(array, index) // for its check
			return value{b.wrap(b.viewElements(t), buildable, array, index)}
		})
		b.when(b.isZero(s), func() value { return b.panicBy(badIndex, integer(0), index) })
		return value{b.step(results[0], address, s.reference, index)}
	}}, slice, index)[0]
}

func (b *builder) lowerIndexAddr(v *ssa.IndexAddr) value {
	if pool, _ := b.hiddenPool(v); pool != nil {
		return b.zero(v.Type()) // the call that takes it does not use it
	}
	slice, t := b.asSlice(v.X), gotype.ElementOf(v.X.Type())
	if counter := idiom.ProgramCounter(v); counter != nil {
		b.values[counter] = value{b.splitOn(b.leafOf(counter), slice, t, mostInstructions)}
	} else if _, isVariable := b.values[v.Index]; isVariable && idiom.PicksCallee(v) {
		b.values[v.Index] = value{b.splitOn(b.leafOf(v.Index), slice, t, mostCallees)}
	}
	if idiom.IsNumberReadAtOnce(v) {
		return b.readNumber(slice, t, b.leafOf(v.Index))
	}
	return value{b.element(slice, t, b.leafOf(v.Index))}
}

// These are the longest static slices on whose index the code branches: a program, and a list of things to call.
const (
	mostInstructions = 512
	mostCallees      = 16
)

// splitOn gives an index as it is. If that is into a static slice, it is then known on each path, even where it was
// read from real memory.
func (b *builder) splitOn(index, slice operand, t types.Type, most int64) operand {
	name := code("split %d", most)
	return b.help(helper{name: name, typ: t, results: givesInteger, body: func(b *builder, args value) value {
		index := args[0]
		b.whenStatic(b.examine(args[1]), types.NewSlice(t), func(at cells) value {
			b.giveIf(b.operateAs(core.Bool, core.OpKnown, index), index)
			b.giveIf(b.not(b.operateAs(core.Bool, core.OpKnown, at.count)), index)
			b.giveIf(b.less(integer(most), at.count), index)
			b.checkIndex(index, at.count)
			return value{b.byBranching(index, at.count)}
		})
		return value{index}
	}}, index, slice)[0]
}

// readNumber is slice[index]. The read of one of Core's arrays checks the index, so that needs no other check.
func (b *builder) readNumber(slice operand, t types.Type, index operand) value {
	return b.help(helper{name: "read", typ: t, results: b.glue.CoreTypes(t), body: func(b *builder, args value) value {
		s, index := b.examine(args[0]), args[1]
		b.whenStatic(s, types.NewSlice(t), func(at cells) value {
			return b.loadStatic(cells{at.column, at.first, at.count, index}, t)
		})
		b.whenView(s, t, func(array operand) value { return value{b.readArray(array, index)} })
		return b.load(b.element(s.reference, t, index), t)
	}}, slice, index)
}

// bounds are those of s[low:high:max].
type bounds struct {
	low, high, max  operand
	hasHigh, hasMax bool
	// array is set if s is an array, of which a panic speaks in other words.
	array *types.Array
}

// check panics unless low <= high <= max <= capacity. It returns the new length and capacity.
func (at bounds) check(b *builder, length, capacity operand) (operand, operand) {
	// In the Go that panics, a is the limit and b is the bound that is past it.
	const slice = "_ = make([]struct{}, a)"
	whole := slice
	if at.array != nil {
		whole = code("_ = new([%d]struct{})", at.array.Len())
	}
	badHigh, badLow := whole+"[:b]", slice+"[b:]"
	if at.hasMax {
		b.require(b.atMost(at.max, capacity), whole+"[:0:b]", capacity, at.max)
		capacity, badHigh, badLow = at.max, slice+"[:b:a]", slice+"[b:a:a]"
	}
	if at.hasHigh {
		b.require(b.atMost(at.high, capacity), badHigh, capacity, at.high)
		length = at.high
	}
	b.require(b.atMost(at.low, length), badLow, length, at.low)
	return b.subtract(length, at.low), b.subtract(capacity, at.low)
}

// expression is the Go for these bounds, on a with b, c and d.
func (at bounds) expression() string {
	switch {
	case at.hasMax:
		return "a[b:c:d]"
	case at.hasHigh:
		return "a[b:c]"
	}
	return "a[b:]"
}

func (b *builder) reslice(slice operand, t types.Type, at bounds) operand {
	name, results := at.expression(), []*core.Type{b.sliceOf(t)}
	if at.array != nil {
		name += code(" of %d", at.array.Len())
	}
	args := value{slice, at.low}
	if at.hasHigh {
		b.needs.Add(t, columns.NeedsSpare)
		args = append(args, at.high)
	}
	if at.hasMax {
		args = append(args, at.max)
	}
	return b.help(helper{name: name, typ: t, results: results, body: func(b *builder, args value) value {
		s := b.examine(args[0])
		at.low, at.high, at.max = args[1], args[min(2, len(args)-1)], args[len(args)-1]
		b.whenStatic(s, types.NewSlice(t), func(rows cells) value {
			length, capacity := at.check(b, rows.count, rows.index)
			return value{b.staticSlice(rows.column, b.add(rows.first, at.low), length, capacity, t)}
		})
		b.whenSpan(s, t, func(in span) value {
			length, capacity := at.check(b, in.length, in.capacity)
			return value{b.newSpan(span{in.elements, b.add(in.start, at.low), length, capacity}, t)}
		})
		if !at.hasMax {
			b.whenView(s, t, func(array operand) value { return value{b.newView(b.cutArray(array, at), t)} })
		}
		b.when(b.isZero(s), func() value {
			at.check(b, integer(0), integer(0))
			return args[:1]
		})
		return value{b.step(results[0], "return "+at.expression(), args...)}
	}}, args...)[0]
}

// asSlice returns a slice as it is, and a pointer to an array as a slice of it all.
func (b *builder) asSlice(v ssa.Value) operand {
	if _, isVariable := v.(*ssa.Global); isVariable && gotype.Pointee(v.Type()).Underlying().(*types.Array).Len() == 0 {
		return b.makeSlice(gotype.ElementOf(v.Type()), integer(0), integer(0)) // which no code can tell from it
	}
	if gotype.IsA[*types.Pointer](v.Type()) {
		return b.sliceOfArray(b.leafOf(v), gotype.Pointee(v.Type()).Underlying().(*types.Array))
	}
	return b.leafOf(v)
}

func (b *builder) lowerSlice(v *ssa.Slice) operand {
	at := bounds{low: integer(0), hasHigh: v.High != nil, hasMax: v.Max != nil}
	if v.Low != nil {
		at.low = b.leafOf(v.Low)
	}
	if at.hasHigh {
		at.high = b.leafOf(v.High)
	}
	if at.hasMax {
		at.max = b.leafOf(v.Max)
	}
	if gotype.Is(v.X.Type(), types.IsString) {
		return b.cutArray(b.leafOf(v.X), at)
	}
	if gotype.IsA[*types.Pointer](v.X.Type()) {
		at.array = gotype.Pointee(v.X.Type()).Underlying().(*types.Array)
	}
	return b.reslice(b.asSlice(v.X), gotype.ElementOf(v.X.Type()), at)
}
