package golower

import (
	"go/types"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/columns"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file looks a key up in a static map. Package columns builds its table, and says why this is right.
//
// The bucket of a small map is found by branching. The specializer then knows it on each
// path, and turns the lookup into comparisons with constants.

// loadEntry loads the key or the value of the i-th entry of a static map.
func (b *builder) loadEntry(m cells, which int64, t types.Type, i operand) value {
	entry := cells{b.targetOf(m, integer(which)), b.read(m, columns.Starts), b.read(m, columns.Lengths), i}
	return b.load(b.staticPointer(entry, t), t)
}

// lookUpStatic gives a key's value and whether it is there, as the rest of a helper.
func (b *builder) lookUpStatic(m cells, t *types.Map, key value) value {
	width := b.read(m, columns.BucketBits)
	count := b.apply(core.I64Shl, integer(1), width)
	bucketBy := func(hashText textHash) operand {
		return b.apply(core.I64Ushr, b.hash(integer(0), key, t.Key(), hashText), b.subtract(integer(64), width))
	}
	search := func(bucket operand) value {
		all := b.wholeList(m.column, columns.IntegersField, columns.Buckets)
		firsts := b.part(all, b.read(m, columns.FirstBuckets), b.add(count, integer(1)))
		return b.searchEntries(m, t, key, b.readArray(firsts, bucket), b.readArray(firsts, b.add(bucket, integer(1))))
	}
	isLarge := b.less(integer(columns.MostBranchedOn), b.read(m, columns.Lengths))
	b.when(isLarge, func() value { return search(bucketBy(b.hashPieces)) })
	byPositions := func(h, text operand) operand {
		first := b.read(m, columns.FirstPositions)
		return b.hashBytes(h, text, m.column, first, b.add(first, b.read(m, columns.PositionCounts)))
	}
	return search(b.byBranching(bucketBy(byPositions), count))
}

func (b *builder) searchEntries(m cells, t *types.Map, key value, first, end operand) value {
	results := b.glue.CoreTypes(t.Elem(), boolType)
	return b.help(helper{name: "search", typ: t, results: results, body: func(b *builder, args value) value {
		i, end, m, key := args[0], args[1], cellsOf(args[2:]), args[6:]
		b.when(b.not(b.less(i, end)), func() value { return append(b.zero(t.Elem()), truth(false)) })
		b.when(b.equal(key, b.loadEntry(m, columns.KeysSort, t.Key(), i), t.Key()), func() value {
			return append(b.loadEntry(m, columns.ValuesSort, t.Elem(), i), truth(true))
		})
		return b.again(slices.Concat(value{b.add(i, integer(1))}, args[1:])...)
	}}, slices.Concat(value{first, end}, m.operands(), key)...)
}

// A textHash mixes a string into h.
type textHash func(h, text operand) operand

// hash mixes a key's integers and strings. It must agree with the hash of package columns.
func (b *builder) hash(h operand, key value, t types.Type, hashText textHash) operand {
	switch gotype.ScalarType(t) {
	case core.I64:
		return b.mix(h, key[0])
	case core.Text:
		return hashText(b.mix(h, b.lengthOfArray(key[0])), key[0])
	}
	if gotype.IsA[*types.Struct](t) {
		fields, _ := b.glue.PartsOf(t)
		for i, field := range b.split(key, fields...) {
			h = b.hash(h, field, fields[i], hashText)
		}
	}
	return h
}

func (b *builder) mix(h, n operand) operand { return b.times(b.add(h, n), columns.HashFactor) }

// hashBytes mixes in the bytes of a string at some of a column's positions.
func (b *builder) hashBytes(h, text, column, first, end operand) operand {
	return b.help(helper{name: "hash bytes", results: givesInteger, body: func(b *builder, args value) value {
		h, text, column, i, end := args[0], args[1], args[2], args[3], args[4]
		b.giveIf(b.not(b.less(i, end)), h)
		position := b.readArray(b.wholeList(column, columns.IntegersField, columns.Positions), i)
		b.giveIf(b.not(b.less(position, b.lengthOfArray(text))), h)
		return b.again(b.mix(h, b.readArray(text, position)), text, column, b.add(i, integer(1)), end)
	}}, h, text, column, first, end)[0]
}

// hashPieces mixes in all of a string.
func (b *builder) hashPieces(h, text operand) operand {
	return b.help(helper{name: "hash pieces", results: givesInteger, body: func(b *builder, args value) value {
		h, text := args[0], args[1]
		n := b.lengthOfArray(text)
		b.when(b.less(integer(columns.LongestPiece), n), func() value {
			rest := b.operate(core.OpDrop, text, integer(columns.PieceStride))
			return b.again(b.mixPiece(h, text, integer(columns.LongestPiece)), rest)
		})
		b.when(b.less(integer(3), n), func() value { return value{b.mixPiece(h, text, n)} })
		b.giveIf(b.same(n, integer(0)), h)
		middle, last := b.apply(core.I64Shr, n, integer(1)), b.subtract(n, integer(1))
		return value{b.mix(h, b.packBytes(text, integer(0), middle, last))}
	}}, h, text)[0]
}

// mixPiece mixes in the first n bytes of a string, which are 4 to 16. Go reads each of the words with one load.
func (b *builder) mixPiece(h, text, n operand) operand {
	word := func(at operand) operand {
		return b.packBytes(b.part(text, at, integer(4)), integer(0), integer(1), integer(2), integer(3))
	}
	pair := func(low, high operand) operand {
		return b.apply(core.I64Or, word(low), b.apply(core.I64Shl, word(high), integer(32)))
	}
	last := b.subtract(n, integer(4))
	inward := b.apply(core.I64Shl, b.apply(core.I64Shr, n, integer(3)), integer(2))
	h = b.mix(h, pair(integer(0), inward))
	return b.mix(b.apply(core.I64Xor, h, b.apply(core.I64Shr, h, integer(32))), pair(last, b.subtract(last, inward)))
}

// packBytes gives some bytes of a string as one number, with the first lowest.
func (b *builder) packBytes(text operand, positions ...operand) operand {
	packed := b.readArray(text, positions[0])
	for i, position := range positions[1:] {
		packed = b.apply(core.I64Or, packed, b.apply(core.I64Shl, b.readArray(text, position), integer(int64(8+8*i))))
	}
	return packed
}
