package r1

import (
	"cmp"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// This file decides which arrays the residual holds. It gets no element that its code cannot
// reach, so each constant starts as just the array that the code uses. But many may be parts of one
// table, such as all its suffixes. Those that overlap are written as views of one constant.

// A placement says that a constant begins at start in another.
type placement struct {
	in    *core.Array
	start int
}

// placeConstants returns a placement for each live constant that overlaps another.
func placeConstants(variants []*variant) map[*core.Array]placement {
	var arrays []*core.Array
	seen := map[*core.Array]bool{}
	for _, v := range variants {
		v.body.each(func(b *block) {
			for _, l := range b.lets {
				if l.live && l.kind == core.Constant && !isShortText(l.array) && !seen[l.array] {
					seen[l.array], arrays = true, append(arrays, l.array)
				}
			}
		})
	}
	placed := map[*core.Array]placement{}
	placeOverlapping(placed, arrays, func(a *core.Array) *[]float64 { return &a.F64 })
	placeOverlapping(placed, arrays, func(a *core.Array) *[]int64 { return &a.I64 })
	placeOverlapping(placed, arrays, func(a *core.Array) *[]byte { return &a.Bytes })
	return placed
}

// placeOverlapping does the arrays whose elements are in one of the Go slices. Parts of one table
// are slices of the same memory, so their capacities end at the same element, and tell where they begin.
func placeOverlapping[E any](placed map[*core.Array]placement, arrays []*core.Array, of func(*core.Array) *[]E) {
	type table struct {
		last    *E
		element core.Kind
	}
	parts := map[table][]*core.Array{}
	for _, a := range arrays {
		if elements := *of(a); len(elements) > 0 {
			key := table{&elements[:cap(elements)][cap(elements)-1], a.Element}
			parts[key] = append(parts[key], a)
		}
	}
	for _, rest := range parts {
		slices.SortFunc(rest, func(a, b *core.Array) int { return cmp.Compare(cap(*of(b)), cap(*of(a))) })
		for len(rest) > 0 {
			first := *of(rest[0])
			startOf := func(a *core.Array) int { return cap(first) - cap(*of(a)) }
			count, end := 1, len(first)
			for ; count < len(rest) && startOf(rest[count]) < end; count++ {
				end = max(end, startOf(rest[count])+rest[count].Len())
			}
			if count > 1 {
				joined := &core.Array{Element: rest[0].Element}
				*of(joined) = first[:end]
				for _, a := range rest[:count] {
					placed[a] = placement{joined, startOf(a)}
				}
			}
			rest = rest[count:]
		}
	}
}

// view writes a constant as a part of another.
func (e *emitter) view(l *local, at placement) []core.Let {
	part := &local{typ: l.typ, kind: core.Constant, array: at.in, origin: l.origin}
	lets := []core.Let{e.let(part, 0)}
	apply := func(op *core.Operation, args ...operand) {
		part = &local{typ: l.typ, kind: core.Operate, operation: op, args: append([]operand{{local: part}}, args...)}
		part.origin = l.origin
		lets = append(lets, e.let(part, 0))
	}
	if at.start > 0 {
		apply(core.OpDrop, count(at.start))
	}
	if at.start+l.array.Len() < at.in.Len() {
		apply(core.OpTake, count(l.array.Len()))
	}
	if l.array.Len() < at.in.Len() && at.in.Element != core.KindChar {
		apply(core.OpClip)
	}
	l.emitted = part.emitted
	return lets
}
