package columns

import (
	"cmp"
	"encoding/binary"
	"go/types"
	"math/bits"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// A static map is a hash table: a lookup finds the key's bucket, and compares the key with each entry there by Go's ==.
// That is right for any hash that equal keys share, so long as the table was built with the same one. The lowering
// has the other side of hashOf. The row of a map has these words:
//
//	starts, lengths                  the rows of its keys and of its values, in order of bucket
//	BucketBits, FirstBuckets         in buckets, the first entry of each bucket, and then the size
//	FirstPositions, PositionCounts   in positions, those at which a small map's strings are hashed

// How a map is hashed.
const (
	mostInOneBucket = 6  // a map up to this size is not hashed
	MostBranchedOn  = 32 // and one up to this size has no table in the residual

	// Such a map hashes a string by its length, and by the bytes at a few positions that tell the keys apart.
	// A larger one hashes all of it, a piece of up to LongestPiece bytes at a time.
	mostPositions = 12
	lastPosition  = 255
	LongestPiece  = 16
	// PieceStride is how far apart the pieces start. They overlap, so that the last has over four bytes.
	PieceStride = 12

	HashFactor = 0x1e3779b97f4a7c15
)

// The sorts of a column of maps.
const (
	KeysSort   = 0
	ValuesSort = 1
)

func mix(h, n int64) int64 { return (h + n) * HashFactor }

// A textHash mixes a string into h.
type textHash func(h int64, text string) int64

func byPositions(positions []int64) textHash {
	return func(h int64, text string) int64 {
		for _, position := range positions {
			if position < int64(len(text)) {
				h = mix(h, int64(text[position]))
			}
		}
		return h
	}
}

func byPieces(h int64, text string) int64 {
	for ; len(text) > LongestPiece; text = text[PieceStride:] {
		h = mixPiece(h, text[:LongestPiece])
	}
	switch n := len(text); {
	case n == 0:
		return h
	case n < 4:
		return mix(h, int64(text[0])|int64(text[n/2])<<8|int64(text[n-1])<<16)
	}
	return mixPiece(h, text)
}

// mixPiece takes 4 to 16 bytes. It reads four words, which cover them whatever their number, so it has no branch.
func mixPiece(h int64, piece string) int64 {
	word := func(at int) int64 { return int64(binary.LittleEndian.Uint32([]byte(piece[at : at+4]))) }
	last, inward := len(piece)-4, len(piece)>>3<<2
	h = mix(h, word(0)|word(inward)<<32)
	return mix(h^h>>32, word(last)|word(last-inward)<<32)
}

// hashOf mixes into h the integers and strings of a key, but for those in arrays.
func hashOf(h int64, key goinput.Value, hashText textHash) int64 {
	switch gotype.ScalarType(key.Type) {
	case core.I64:
		return mix(h, key.Int())
	case core.Text:
		text := key.Text()
		return hashText(mix(h, int64(len(text))), text)
	}
	if t, isStruct := key.Type.Underlying().(*types.Struct); isStruct {
		for i := range t.NumFields() {
			if t.Field(i).Name() != "_" {
				h = hashOf(h, key.Field(i), hashText)
			}
		}
	}
	return h
}

// followMap fills in the row of a map, and builds its table if no earlier row has the same map. It returns the
// row's tag. A map whose keys the hash cannot tell apart, such as arrays, is odd, since the real one is far faster.
func (l *Layout) followMap(c *Column, row int64, m goinput.Value) int64 {
	if earlier, isThere := c.firstRowOf[m.Identity()]; isThere {
		for _, kind := range listsFor(c.Type) {
			c.set(kind, row, c.lists[kind][earlier])
		}
		return 0
	}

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
	hashText := byPositions(nil)
	switch {
	case size > MostBranchedOn:
		width, hashText = bits.Len64(uint64(size))+1, byPieces
	case size > mostInOneBucket:
		width, hashed = bits.Len64(uint64(size))-2, tellingPositions(keys)
		hashText = byPositions(hashed)
	}
	firsts := make([]int64, 1<<width+1)
	for i := range entries {
		entries[i].bucket = uint64(hashOf(0, keys[i], hashText)) >> (64 - width)
		firsts[entries[i].bucket+1]++
	}
	if slices.Max(firsts) > MostBranchedOn && !l.StandAlone {
		return OddTag
	}
	c.firstRowOf[m.Identity()] = row
	for i := 1; i < len(firsts); i++ {
		firsts[i] += firsts[i-1]
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.bucket, b.bucket) })

	t := c.Type.Underlying().(*types.Map)
	keyRows, _ := l.target(c, sort{typ: t.Key(), keysOf: c.Type})
	valueRows, _ := l.target(c, sort{typ: t.Elem(), valuesOf: c.Type})
	l.addRows(keyRows, size, func(i int64) goinput.Value { return entries[i].key })
	c.set(Starts, row, l.addRows(valueRows, size, func(i int64) goinput.Value { return entries[i].value }))
	c.set(Lengths, row, size)
	c.set(BucketBits, row, int64(width))
	c.set(FirstBuckets, row, int64(len(c.lists[Buckets])))
	c.set(FirstPositions, row, int64(len(c.lists[Positions])))
	c.set(PositionCounts, row, int64(len(hashed)))
	c.lists[Buckets], c.lists[Positions] = append(c.lists[Buckets], firsts...), append(c.lists[Positions], hashed...)
	return 0
}

// tellingPositions chooses, in ascending order, positions at which the strings in keys
// differ. Only the speed of a lookup depends on the choice.
func tellingPositions(keys []goinput.Value) []int64 {
	if !gotype.Holds(keys[0].Type, func(t types.Type) bool { return gotype.Is(t, types.IsString) }) {
		return nil
	}
	last := int64(lastPosition)
	if gotype.Is(keys[0].Type, types.IsString) {
		byLength := func(a, b goinput.Value) int { return cmp.Compare(len(a.Text()), len(b.Text())) }
		last = min(last, int64(len(slices.MaxFunc(keys, byLength).Text())))
	}
	distinct := func(hashed []int64) int {
		hashes := map[int64]bool{}
		for _, key := range keys {
			hashes[hashOf(0, key, byPositions(hashed))] = true
		}
		return len(hashes)
	}
	var chosen []int64
	for most := distinct(nil); len(chosen) < mostPositions && 10*most < 9*len(keys); {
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
