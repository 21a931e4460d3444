package golower

import (
	"cmp"
	"go/types"
	"math/bits"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/goinput"
)

// This file lowers maps, which are only read. Go looks a key up in a map of the caller's.
// A static map is a hash table: a lookup finds the key's bucket, and compares the key
// with each entry there by Go's ==. That is right for any hash that equal keys share, so
// long as the table was built with the same one. The two sides stand together below.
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

// staticMapKind's payload is that of a pointer to the map. The columns of that place are its header:
//
//	starts, lengths                  the rows of its keys and of its values, in order of bucket
//	bucketBits, firstBuckets         in buckets, the first entry of each bucket, and then the size
//	firstPositions, positionCounts   in positions, those at which a string is hashed
type staticMapKind struct{ at *staticPlace }

// entries returns the places of the keys and the values of the maps at p.
func (s *statics) entries(p *staticPlace) (keys, values *staticPlace) {
	t := p.typ.Underlying().(*types.Map)
	return s.regionAt(p, pathStep{part: 0, typ: t.Key()}, elementRows, p.below),
		s.regionAt(p, pathStep{part: 1, typ: t.Elem()}, elementRows, p.below)
}

// header reads a part of the header of a static map of one variant.
func (b *builder) header(m value, a aspect) core.Operand {
	at := m.kind().(staticMapKind).at
	b.statics.scanFor(column{place: at, aspect: buckets}, (*layout).scanMap)
	return b.read(column{place: at, aspect: a}, m.parts)
}

func (staticMapKind) label() string { return "StaticMap" }

func (b *builder) changeMap(m value) {
	b.match(m, func(one value) value {
		if _, isStatic := one.kind().(staticMapKind); isStatic {
			b.bailOnStaticWrite()
		}
		b.bail("a change to a map")
		return value{}
	})
}

func (b *builder) sizeOfMap(m value) core.Operand {
	return b.match(m, func(one value) value {
		switch one.kind().(type) {
		case nilKind:
			return b.plain(integer(0))
		case hostMapKind:
			return b.plain(b.step(core.I64, "return int64(len(a))", one.parts[0].operand))
		}
		return b.plain(b.header(one, lengths))
	}).operand
}

func (b *builder) lowerLookup(v *ssa.Lookup) value {
	t, key := v.X.Type().Underlying().(*types.Map), b.valueOf(v.Index)
	found := b.match(b.valueOf(v.X), func(one value) value {
		if host, ok := one.kind().(hostMapKind); ok {
			lookup := code("a[%s(b)]", b.glue.name(host.typ.Key()))
			return b.fromHostIfThere(host.typ.Elem(), lookup, one.parts[0].operand, b.toHost(key, host.typ.Key(), nil))
		}
		if holds(t.Key(), types.IsInterface) {
			b.requireHashable(key, t.Key())
		}
		if one.kind() == (nilKind{}) {
			return record(b.zero(t.Elem()), b.plain(truth(false)))
		}
		return b.lookUp(one, t, key)
	})
	if v.CommaOk {
		return found
	}
	return found.parts[0]
}

// requireHashable bails for a key on which Go's lookup may panic, even in an empty map.
func (b *builder) requireHashable(key value, t types.Type) {
	fail := func() { b.bail("a lookup by a key of type %s, which may not be hashable", describe(t)) }
	if !types.IsInterface(t) {
		fail()
	}
	b.match(key, func(one value) value {
		dynamic := dynamicType(one)
		isHashable := dynamic != nil && types.Comparable(dynamic) && !holds(dynamic, types.IsInterface)
		if !isHashable && one.kind() != (nilKind{}) {
			fail()
		}
		return record()
	})
}

// lookUp gives a key's value in a static map, and whether it is there.
func (b *builder) lookUp(m value, t *types.Map, key value) value {
	at := m.kind().(staticMapKind).at
	start, size, width := b.header(m, starts), b.header(m, lengths), b.header(m, bucketBits)
	keys, values := b.statics.entries(at)
	entry := func(of *staticPlace, i core.Operand) value { return b.loadStatic(of, b.plains(start, size, i)) }

	count := b.apply(core.I64Shl, integer(1), width)
	bucket := b.apply(core.I64Ushr, b.hash(integer(0), key, t.Key(), m), b.subtract(integer(64), width))
	bucket = b.ifElse(b.less(integer(mostBranchedOn), size),
		func() value { return b.plain(bucket) },
		func() value { return b.plain(b.byBranching(bucket, count)) }).operand
	firsts := b.part(b.column(column{place: at, aspect: buckets}), b.header(m, firstBuckets), b.add(count, integer(1)))
	first, end := b.readArray(firsts, bucket), b.readArray(firsts, b.add(bucket, integer(1)))

	found := b.while([]core.Operand{first},
		func(i []core.Operand) core.Operand {
			return b.and(b.less(i[0], end), func() core.Operand {
				return b.not(b.equal(key, entry(keys, i[0]), t.Key(), 0))
			})
		},
		func(i []core.Operand) []core.Operand { return []core.Operand{b.add(i[0], integer(1))} })[0]
	return b.ifElse(b.less(found, end),
		func() value { return record(entry(values, found), b.plain(truth(true))) },
		func() value { return record(b.zero(t.Elem()), b.plain(truth(false))) })
}

// byBranching gives n, which is from 0 up to limit, as the outcome of a binary search.
func (b *builder) byBranching(n, limit core.Operand) core.Operand {
	return b.while([]core.Operand{integer(0), limit},
		func(between []core.Operand) core.Operand { return b.less(b.add(between[0], integer(1)), between[1]) },
		func(between []core.Operand) []core.Operand {
			middle := b.apply(core.I64Shr, b.add(between[0], between[1]), integer(1))
			half := b.ifElse(b.less(n, middle),
				func() value { return record(b.plains(between[0], middle)...) },
				func() value { return record(b.plains(middle, between[1])...) })
			return b.flatten(half, half)
		})[0]
}

// hash mixes a key's integers and strings into h. It must agree with hashOf.
func (b *builder) hash(h core.Operand, key value, t types.Type, m value) core.Operand {
	mix := func(h, n core.Operand) core.Operand { return b.times(b.add(h, n), hashFactor) }
	switch scalarType(t) {
	case core.I64:
		return mix(h, b.look(key))
	case core.Text:
		text := b.look(key)
		length := b.lengthOfArray(text)
		first, count := b.header(m, firstPositions), b.header(m, positionCounts)
		position := func(i core.Operand) core.Operand {
			return b.readArray(b.column(column{place: m.kind().(staticMapKind).at, aspect: positions}), b.add(first, i))
		}
		return b.while([]core.Operand{integer(0), mix(h, length)},
			func(state []core.Operand) core.Operand {
				isListed := b.less(state[0], count)
				return b.and(isListed, func() core.Operand { return b.less(position(state[0]), length) })
			},
			func(state []core.Operand) []core.Operand {
				return []core.Operand{b.add(state[0], integer(1)), mix(state[1], b.readArray(text, position(state[0])))}
			})[1]
	}
	parts, _ := partTypes(t)
	for i, part := range parts {
		if isHashed(t, i) {
			h = b.hash(h, key.part(i), part, m)
		}
	}
	return h
}

// hashOf is hash, for a key in the snapshot.
func hashOf(h int64, key goinput.Value, positions []int64) int64 {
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
	parts, _ := partTypes(key.Type)
	_, isArray := key.Type.Underlying().(*types.Array)
	for i := range parts {
		switch {
		case isArray:
			h = hashOf(h, key.Index(int64(i)), positions)
		case isHashed(key.Type, i):
			h = hashOf(h, key.Field(i), positions)
		}
	}
	return h
}

// isHashed leaves out a blank field, which == does not look at.
func isHashed(t types.Type, part int) bool {
	fields, isStruct := t.Underlying().(*types.Struct)
	return !isStruct || fields.Field(part).Name() != "_"
}

// A tableKey is a map at a place.
type tableKey struct {
	place    *staticPlace
	identity int
}

// scanMap fills in the header of a map, and builds its table if no earlier row has the same map.
func (l *layout) scanMap(p *staticPlace, row int64, m goinput.Value) {
	key := tableKey{p, m.Identity()}
	if l.tables[key] == nil {
		l.tables[key] = l.buildTable(p, m)
	}
	for a, word := range l.tables[key] {
		l.set(column{place: p, aspect: a}, row, word)
	}
}

// buildTable returns the header.
func (l *layout) buildTable(p *staticPlace, m goinput.Value) map[aspect]int64 {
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
		width, hashed = bits.Len64(uint64(size))+1, tellingPositions(keys)
	case size > mostInOneBucket:
		width, hashed = bits.Len64(uint64(size))-2, tellingPositions(keys)
	}
	firsts := make([]int64, 1<<width+1)
	for i := range entries {
		entries[i].bucket = uint64(hashOf(0, keys[i], hashed)) >> (64 - width)
		firsts[entries[i].bucket+1]++
	}
	for i := 1; i < len(firsts); i++ {
		firsts[i] += firsts[i-1]
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.bucket, b.bucket) })

	appendTo := func(a aspect, words []int64) (start int64) {
		c := column{place: p, aspect: a}
		start, l.words[c] = int64(len(l.words[c])), append(l.words[c], words...)
		return start
	}
	keyPlace, valuePlace := l.entries(p)
	l.addRows(keyPlace.region, size, func(i int64) goinput.Value { return entries[i].key })
	return map[aspect]int64{
		starts:         l.addRows(valuePlace.region, size, func(i int64) goinput.Value { return entries[i].value }),
		lengths:        size,
		bucketBits:     int64(width),
		firstBuckets:   appendTo(buckets, firsts),
		firstPositions: appendTo(positions, hashed),
		positionCounts: int64(len(hashed)),
	}
}

// tellingPositions chooses, in ascending order, positions at which the strings in keys
// differ. Only the speed of a lookup depends on the choice.
func tellingPositions(keys []goinput.Value) []int64 {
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
			hashes[hashOf(0, keys[i], positions)] = true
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
