package golower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
)

// Go keeps the first elements of a slice that a function gathers and returns on the stack, and so saves the smallest
// arrays. Generated code saves them too: its first array is as large as Go's first on the heap. If the slice is still
// short when it is returned, it is cut to the capacity that Go would give it.

// bytesOnStack is the size of those first elements.
const bytesOnStack = 32

// elementsOnStack is 0 unless v is such a slice.
func (b *builder) elementsOnStack(v ssa.Value) int64 {
	if !gotype.IsA[*types.Slice](v.Type()) || !idiom.IsGathered(v) {
		return 0
	}
	size := b.Sizes.Sizeof(gotype.ElementOf(v.Type()))
	// Where Go inlines the function, the slice may never leave the stack, and a plain append keeps that so.
	if size == 0 || v.Parent() != b.entry && idiom.MayBeInlined(v.Parent()) {
		return 0
	}
	return bytesOnStack / size
}

// withFirstArray gives a slice as it is, unless it is nil. An append must follow.
func (b *builder) withFirstArray(slice operand, t types.Type, onStack int64) operand {
	results, name := []*core.Type{b.sliceOf(t)}, b.glue.Name(types.NewSlice(t))
	return b.help(helper{name: "first array", typ: t, results: results, body: func(b *builder, args value) value {
		s, room := b.examine(args[0]), b.grownCapacity(integer(onStack), integer(onStack+1), t)
		b.when(b.isZero(s), func() value { return value{b.makeSlice(t, integer(0), room)} })
		b.giveIf(b.isAnyWrap(s), s.reference)
		body := code("if a == nil {\nreturn make(%s, 0, b)\n}\nreturn a", name)
		return value{b.step(results[0], body, s.reference, room)}
	}}, slice)[0]
}

// returned is valueOf for a result of a function.
func (b *builder) returned(v ssa.Value) value {
	onStack := b.elementsOnStack(v)
	if onStack == 0 {
		return b.valueOf(v)
	}
	slice, t := b.leafOf(v), gotype.ElementOf(v.Type())
	length := b.length(slice, t)
	rounded := length
	if size := b.Sizes.Sizeof(t); size == 1 || size == 2 || size == 4 { // Go rounds up to whole words
		rounded = b.apply(core.I64And, b.add(length, integer(8/size-1)), integer(-8/size))
	}
	capacity := b.pick(b.atMost(length, integer(onStack)), rounded, b.capacity(slice, t))
	return value{b.reslice(slice, t, bounds{low: integer(0), high: length, max: capacity, hasHigh: true, hasMax: true})}
}
