package golower

import (
	"cmp"
	"go/types"
	"math/bits"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// A static map is a hash table: a lookup finds the key's bucket, and compares the key with each entry there by Go's ==.
// That is right for any hash that equal keys share, so long as the table was built with the same one. The two sides
// stand together below. The row of a map has these words:
//
//	starts, lengths                  the rows of its keys and of its values, in order of bucket
//	bucketBits, firstBuckets         in buckets, the first entry of each bucket, and then the size
//	firstPositions, positionCounts   in positions, those at which a string is hashed
//
// The bucket of a small map is found by branching. The specializer then knows it on each
// path, and turns the lookup into comparisons with constants.

const (
	mostInOneBucket = 6  // a map up to this size is not hashed
	mostBranchedOn  = 32 // and one up to this size has no table in the residual

	// A string is hashed by its length, and by the bytes at a few positions that tell the keys apart.
	mostPositions   = 12
	lastPosition    = 255
	mostKeysToWeigh = 1024

	hashFactor = 0x1e3779b97f4a7c15
)

// The sorts of a column of maps.
const (
	keysSort   = 0
	valuesSort = 1
)

// loadEntry loads the key or the value of the i-th entry of a static map.
func (b *builder) loadEntry(m cells, which int64, t types.Type, i operand) value {
	return b.load(b.staticPointer(cells{b.targetOf(m, integer(which)), b.read(m, starts), b.read(m, lengths), i}, t), t)
}

// lookUpStatic gives a key's value and whether it is there, as the rest of a helper.
func (b *builder) lookUpStatic(m cells, t *types.Map, key value) value {
	width := b.read(m, bucketBits)
	count := b.apply(core.I64Shl, integer(1), width)
	bucket := b.apply(core.I64Ushr, b.hash(key, m, t.Key()), b.subtract(integer(64), width))
	search := func(bucket operand) value {
		firsts := b.part(b.wholeList(m.column, integersField, buckets), b.read(m, firstBuckets), b.add(count, integer(1)))
		return b.searchEntries(m, t, key, b.readArray(firsts, bucket), b.readArray(firsts, b.add(bucket, integer(1))))
	}
	b.when(b.less(integer(mostBranchedOn), b.read(m, lengths)), func() value { return search(bucket) })
	return search(b.byBranching(bucket, count))
}

func (b *builder) searchEntries(m cells, t *types.Map, key value, first, end operand) value {
	results := b.glue.coreTypes(t.Elem(), boolType)
	return b.help(helper{name: "search", typ: t, results: results, body: func(b *builder, args value) value {
		i, end, m, key := args[0], args[1], cellsOf(args[2:]), args[6:]
		b.when(b.not(b.less(i, end)), func() value { return append(b.zero(t.Elem()), truth(false)) })
		b.when(b.equal(key, b.loadEntry(m, keysSort, t.Key(), i), t.Key()), func() value {
			return append(b.loadEntry(m, valuesSort, t.Elem(), i), truth(true))
		})
		return b.again(slices.Concat(value{b.add(i, integer(1))}, args[1:])...)
	}}, slices.Concat(value{first, end}, m.operands(), key)...)
}

// hash mixes a key's integers and strings. It must agree with hashOf.
func (b *builder) hash(key value, m cells, t types.Type) operand {
	h := integer(0)
	for i, leaf := range b.glue.leavesOf(t) {
		switch scalarType(leaf) {
		case core.I64:
			h = b.mix(h, key[i])
		case core.Text:
			first := b.read(m, firstPositions)
			h = b.hashBytes(b.mix(h, b.lengthOfArray(key[i])), key[i], m.column, first, b.add(first, b.read(m, positionCounts)))
		}
	}
	return h
}

func (b *builder) mix(h, n operand) operand { return b.times(b.add(h, n), hashFactor) }

// hashBytes mixes in the bytes of a string at some of a column's positions.
func (b *builder) hashBytes(h, text, column, first, end operand) operand {
	return b.help(helper{name: "hash bytes", results: givesInteger, body: func(b *builder, args value) value {
		h, text, column, i, end := args[0], args[1], args[2], args[3], args[4]
		b.giveIf(b.not(b.less(i, end)), h)
		position := b.readArray(b.wholeList(column, integersField, positions), i)
		b.giveIf(b.not(b.less(position, b.lengthOfArray(text))), h)
		return b.again(b.mix(h, b.readArray(text, position)), text, column, b.add(i, integer(1)), end)
	}}, h, text, column, first, end)[0]
}

// hashOf is hash, for a key in the snapshot.
func (g *glue) hashOf(h int64, key goinput.Value, positions []int64) int64 {
	switch scalarType(key.Type) {
	case core.I64:
		return (h + key.Int()) * hashFactor
	case core.Text:
		text := key.Text()
		h = (h + int64(len(text))) * hashFactor
		for _, position := range positions {
			if position < int64(len(text)) {
				h = (h + int64(text[position])) * hashFactor
			}
		}
		return h
	}
	parts, _ := g.partsOf(key.Type)
	for i, part := range parts {
		switch {
		case isA[*types.Array](key.Type):
			h = g.hashOf(h, key.Index(int64(i)), positions)
		case part != nothing:
			h = g.hashOf(h, key.Field(i), positions)
		}
	}
	return h
}

// followMap fills in the row of a map, and builds its table if no earlier row has the same map.
func (l *layout) followMap(c *column, row int64, m goinput.Value) {
	if earlier, isThere := c.firstRowOf[m.Identity()]; isThere {
		for _, kind := range listsFor(c.typ) {
			c.set(kind, row, c.lists[kind][earlier])
		}
		return
	}
	c.firstRowOf[m.Identity()] = row

	type entry struct {
		key, value goinput.Value
		bucket     uint64
	}
	size := m.Len()
	entries, keys := make([]entry, size), make([]goinput.Value, size)
	for i := range entries {
		entries[i].key, entries[i].value = m.Entry(int64(i))
		keys[i] = entries[i].key
	}
	var width int
	var hashed []int64
	switch {
	case size > mostBranchedOn:
		width, hashed = bits.Len64(uint64(size))+1, l.glue.tellingPositions(keys)
	case size > mostInOneBucket:
		width, hashed = bits.Len64(uint64(size))-2, l.glue.tellingPositions(keys)
	}
	firsts := make([]int64, 1<<width+1)
	for i := range entries {
		entries[i].bucket = uint64(l.glue.hashOf(0, keys[i], hashed)) >> (64 - width)
		firsts[entries[i].bucket+1]++
	}
	for i := 1; i < len(firsts); i++ {
		firsts[i] += firsts[i-1]
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.bucket, b.bucket) })

	t := c.typ.Underlying().(*types.Map)
	keyRows, _ := l.target(c, sort{typ: t.Key(), keysOf: c.typ})
	valueRows, _ := l.target(c, sort{typ: t.Elem(), valuesOf: c.typ})
	l.addRows(keyRows, size, func(i int64) goinput.Value { return entries[i].key })
	c.set(starts, row, l.addRows(valueRows, size, func(i int64) goinput.Value { return entries[i].value }))
	c.set(lengths, row, size)
	c.set(bucketBits, row, int64(width))
	c.set(firstBuckets, row, int64(len(c.lists[buckets])))
	c.set(firstPositions, row, int64(len(c.lists[positions])))
	c.set(positionCounts, row, int64(len(hashed)))
	c.lists[buckets], c.lists[positions] = append(c.lists[buckets], firsts...), append(c.lists[positions], hashed...)
}

// tellingPositions chooses, in ascending order, positions at which the strings in keys
// differ. Only the speed of a lookup depends on the choice.
func (g *glue) tellingPositions(keys []goinput.Value) []int64 {
	if !holds(keys[0].Type, func(t types.Type) bool { return is(t, types.IsString) }) {
		return nil
	}
	stride := len(keys)/mostKeysToWeigh + 1
	last := int64(lastPosition)
	if is(keys[0].Type, types.IsString) {
		byLength := func(a, b goinput.Value) int { return cmp.Compare(len(a.Text()), len(b.Text())) }
		last = min(last, int64(len(slices.MaxFunc(keys, byLength).Text())))
	}
	distinct := func(positions []int64) int {
		hashes := map[int64]bool{}
		for i := 0; i < len(keys); i += stride {
			hashes[g.hashOf(0, keys[i], positions)] = true
		}
		return len(hashes)
	}
	var chosen []int64
	for most := distinct(nil); len(chosen) < mostPositions && (stride > 1 || 10*most < 9*len(keys)); {
		best := int64(-1)
		for position := range last + 1 {
			if count := distinct(append(chosen, position)); count > most {
				best, most = position, count
			}
		}
		if best < 0 {
			break
		}
		chosen = append(chosen, best)
	}
	slices.Sort(chosen)
	return chosen
}
