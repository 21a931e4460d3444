package golower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
)

// This file lowers what is done with a slice, whatever memory it is in. An index or a
// bound of any integer type is compared without sign, so a negative one is too large.

// A sliceKind is a variant of a slice other than the constant nil. Its methods take its
// payload, and t is the type of an element.
type sliceKind interface {
	kind
	length(b *builder, payload []value) core.Operand
	capacity(b *builder, payload []value) core.Operand
	// element checks an index, and returns a pointer to that element.
	element(b *builder, payload []value, t types.Type, index core.Operand) value
	// reslice checks the bounds, and returns that part.
	reslice(b *builder, payload []value, t types.Type, at bounds) value
}

// bounds are those of s[low:high:max].
type bounds struct {
	low, high, max  core.Operand
	hasHigh, hasMax bool
	// array is set if s is an array, of which a panic speaks in other words.
	array *types.Array
}

// check panics unless low <= high <= max <= capacity. It returns the new length and capacity.
func (at bounds) check(b *builder, length, capacity core.Operand) (core.Operand, core.Operand) {
	// In the Go that panics, a is the limit and b is the bound that is past it.
	const slice = "_ = make([]struct{}, a)"
	whole := slice
	if at.array != nil {
		whole = code("_ = new([%d]struct{})", at.array.Len())
	}
	badHigh, badLow := whole+"[:b]", slice+"[b:]"
	if at.hasMax {
		b.panicUnless(b.atMost(at.max, capacity), whole+"[:0:b]", capacity, at.max)
		capacity, badHigh, badLow = at.max, slice+"[:b:a]", slice+"[b:a:a]"
	}
	if at.hasHigh {
		b.panicUnless(b.atMost(at.high, capacity), badHigh, capacity, at.high)
		length = at.high
	}
	b.panicUnless(b.atMost(at.low, length), badLow, length, at.low)
	return b.subtract(length, at.low), b.subtract(capacity, at.low)
}

// A span is embedded by a kind whose payload is a start, a length and a capacity.
type span struct{}

func (span) length(_ *builder, payload []value) core.Operand   { return payload[1].operand }
func (span) capacity(_ *builder, payload []value) core.Operand { return payload[2].operand }

func (span) cut(b *builder, payload []value, at bounds) []value {
	length, capacity := at.check(b, payload[1].operand, payload[2].operand)
	return b.plains(b.add(payload[0].operand, at.low), length, capacity)
}

func (b *builder) length(slice value) core.Operand   { return b.measure(slice, sliceKind.length) }
func (b *builder) capacity(slice value) core.Operand { return b.measure(slice, sliceKind.capacity) }

func (b *builder) measure(slice value, by func(sliceKind, *builder, []value) core.Operand) core.Operand {
	return b.match(slice, func(one value) value {
		if one.kind() == (nilKind{}) {
			return b.plain(integer(0))
		}
		return b.plain(by(one.kind().(sliceKind), b, one.parts))
	}).operand
}

func (b *builder) element(slice value, t types.Type, index core.Operand) value {
	return b.match(slice, func(one value) value {
		if one.kind() == (nilKind{}) {
			b.panicOnIndex(index, integer(0))
		}
		return one.kind().(sliceKind).element(b, one.parts, t, index)
	})
}

func (b *builder) reslice(slice value, t types.Type, at bounds) value {
	return b.match(slice, func(one value) value {
		if one.kind() == (nilKind{}) {
			at.check(b, integer(0), integer(0))
			return one
		}
		return one.kind().(sliceKind).reslice(b, one.parts, t, at)
	})
}

// asSlice returns a slice as it is, and a pointer to an array as a slice of it all.
func (b *builder) asSlice(v ssa.Value) value {
	if pointer, ok := v.Type().Underlying().(*types.Pointer); ok {
		return b.sliceOfArray(b.valueOf(v), pointer.Elem().Underlying().(*types.Array))
	}
	return b.valueOf(v)
}

func (b *builder) lowerSlice(v *ssa.Slice) value {
	at := bounds{low: integer(0), hasHigh: v.High != nil, hasMax: v.Max != nil}
	if v.Low != nil {
		at.low = b.look(b.valueOf(v.Low))
	}
	if at.hasHigh {
		at.high = b.look(b.valueOf(v.High))
	}
	if at.hasMax {
		at.max = b.look(b.valueOf(v.Max))
	}
	if is(v.X.Type(), types.IsString) {
		return b.plain(b.cutArray(b.look(b.valueOf(v.X)), at))
	}
	if pointer, ok := v.X.Type().Underlying().(*types.Pointer); ok {
		at.array = pointer.Elem().Underlying().(*types.Array)
	}
	return b.reslice(b.asSlice(v.X), elementOf(v.X.Type()), at)
}

// A sequence is what copy and append read from: a string, or a slice.
type sequence struct {
	value
	isText bool
}

func (b *builder) sequenceOf(v ssa.Value) sequence {
	return sequence{b.valueOf(v), is(v.Type(), types.IsString)}
}

func (b *builder) lengthOfSequence(from sequence) core.Operand {
	if from.isText {
		return b.lengthOfArray(b.look(from.value))
	}
	return b.length(from.value)
}

// move copies count elements, which both sides have, as if through a temporary array.
func (b *builder) move(to value, from sequence, t types.Type, count core.Operand) {
	b.match(to, func(to value) value {
		if from.isText {
			b.repeat(count, func(i core.Operand) {
				b.store(b.element(to, t, i), t, b.plain(b.readArray(from.operand, i)))
			})
			return record()
		}
		return b.match(from.value, func(from value) value {
			b.moveBetween(to, from, t, count)
			return record()
		})
	})
}

// moveBetween is move for two slices of one variant each. They can overlap only if both
// are the host's, or both are in one local array.
func (b *builder) moveBetween(to, from value, t types.Type, count core.Operand) {
	toHost, toIsHost := to.kind().(hostSliceKind)
	_, fromIsHost := from.kind().(hostSliceKind)
	if toIsHost && fromIsHost {
		b.noteRead(callersMemory)
		b.writeHost(toHost.origin, t, "copy(a, b[:c])", to.parts[0].operand, from.parts[0].operand, count)
		return
	}
	_, toIsLocal := to.kind().(localSliceKind)
	mayOverlap := toIsLocal && to.kind() == from.kind()
	b.repeat(count, func(i core.Operand) {
		if mayOverlap {
			isBackward := b.less(from.parts[0].operand, to.parts[0].operand)
			i = b.pick(isBackward, b.subtract(b.subtract(count, integer(1)), i), i)
		}
		b.store(b.element(to, t, i), t, b.load(b.element(from, t, i), t))
	})
}

func (b *builder) copy(to value, from sequence, t types.Type) core.Operand {
	count := b.extreme(true, b.length(to), b.lengthOfSequence(from), types.Typ[types.Int])
	b.move(to, from, t, count)
	return count
}

func (b *builder) clear(slice value, t types.Type) {
	b.match(slice, func(one value) value {
		b.repeat(b.length(one), func(i core.Operand) { b.storeZero(b.element(one, t, i), t) })
		return record()
	})
}

// append works within the capacity. Beyond it, how much room the new array has is up to
// the compiler, and decides what later appends share, so only Go itself can grow a slice.
func (b *builder) append(slice value, from sequence, t types.Type) value {
	count := b.lengthOfSequence(from)
	return b.match(slice, func(one value) value {
		length := b.length(one)
		var longer value
		if host, ok := one.kind().(hostSliceKind); ok && host.origin != madeByGo {
			longer = host.grow(b, one.parts, count)
		} else {
			if view, ok := one.kind().(viewKind); ok && view.origin.isCallers() {
				b.needsWriting(view.origin, view.array)
			}
			total := b.add(length, count)
			b.require(b.atMost(total, b.capacity(one)), func() { b.bail("an append beyond the slice's capacity") })
			longer = b.reslice(one, t, bounds{low: integer(0), high: total, hasHigh: true})
		}
		b.move(b.reslice(longer, t, bounds{low: length}), from, t, count)
		return longer
	})
}
