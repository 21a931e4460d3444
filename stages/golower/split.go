package golower

import (
	"go/types"

	"github.com/nauxflow/nauxflow/core"
)

// This file lowers strings.Split into local memory, so that the specializer knows the parts
// of a static string, such as a pattern. The result is what the library documents: one
// more part than there are separators, with no spare capacity.

// mostSplitParts is how many parts are split in Core. Go splits a string that has more.
const mostSplitParts = 1024

var (
	countInText = core.OperationNamed("strings.Count")
	indexInText = core.OperationNamed("strings.Index")
)

// split calls inGo where local memory would have limits that the library has not.
func (b *builder) split(text, separator core.Operand, inGo func() value) value {
	if b.pooled[b.at] {
		return inGo()
	}
	width := b.lengthOfArray(separator)
	separators := b.operate(countInText, text, separator)
	isPlain := b.and(b.less(integer(0), width), func() core.Operand {
		return b.less(separators, integer(mostSplitParts))
	})
	return b.ifElse(isPlain, func() value {
		stringType, count := types.Typ[types.String], b.add(separators, integer(1))
		s := b.siteHere(stringType, true)
		first := b.allocate(s, count)
		set := func(i, part core.Operand) { b.store(s.root.pointer(b, i), stringType, b.plain(part)) }

		// The loop's state is the number of the next part, and where that starts.
		last := b.while([]core.Operand{integer(0), integer(0)},
			func(state []core.Operand) core.Operand { return b.less(state[0], separators) },
			func(state []core.Operand) []core.Operand {
				rest := b.operate(core.OpDrop, text, state[1])
				length := b.operate(indexInText, rest, separator)
				set(state[0], b.operate(core.OpTake, rest, length))
				return []core.Operand{b.add(state[0], integer(1)), b.add(state[1], b.add(length, width))}
			})
		set(separators, b.operate(core.OpDrop, text, last[1]))
		return b.refer(localSliceKind{of: s.root}, b.plains(first, count, count)...)
	}, inGo)
}
