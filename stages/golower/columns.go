package golower

import (
	"go/types"
	"math"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// This file writes an instance's columns, as the static argument of Core's entry. A column has some facts and some
// lists. The lists of one type are joined in one array, and a directory has the facts, among them the start and the
// length of each list. The specializer knows the directory, so a residual holds a list only if it has to look in it.

// The fields of the static argument.
const (
	directoryField = iota
	integersField
	floatsField
	bytesField
	textField
)

var columnsType = core.TupleOf(integerArray, integerArray, floatArray, byteArray, core.Text)

// fieldFor returns the field that has the contents of a column.
func fieldFor(t types.Type) int {
	switch {
	case isKind(t, types.Uint8) || is(t, types.IsBoolean):
		return bytesField
	case is(t, types.IsFloat):
		return floatsField
	case is(t, types.IsString):
		return textField
	}
	return integersField
}

type listKind int

// A list has a word for each row, unless it says otherwise.
const (
	// contents are numbers or bools, or all the bytes of strings.
	contents listKind = iota
	// targets are the numbers of other columns: one for each field of a struct, or for each sort of a reference.
	targets
	// cases has the number of a box or a closure for each sort.
	cases
	// tags say which sort a reference is of.
	tags
	// starts are rows of a target, positions in the bytes of strings, or the bits of floats.
	starts
	lengths
	capacities
	// addresses tell where each value is in the snapshot.
	addresses
	// The strings of the rows i to j of one slice are all between earliestStarts[i] and latestEnds[j].
	earliestStarts
	latestEnds
	// hash.go describes the rest.
	bucketBits
	firstBuckets
	firstPositions
	positionCounts
	buckets
	positions
	listCount
)

// The tags that are no sort. An odd reference is one that cannot be followed in the snapshot. It is used as a real one.
const (
	nilTag = -1
	oddTag = -2
)

type fact int

const (
	rowCount fact = iota
	// nilRows and oddRows count the rows with those tags. A float is odd if it is a marked NaN.
	nilRows
	oddRows
	// placeSite is the site of a pointer or a slice into the column, and heldSite that of what a row holds.
	placeSite
	heldSite
	firstListFact
	factCount = firstListFact + 2*fact(listCount)
)

func (l listKind) start() fact  { return firstListFact + 2*fact(l) }
func (l listKind) length() fact { return l.start() + 1 }

// joined is the fields of the static argument.
type joined struct {
	directory, integers []int64
	floats              []float64
	bytes, text         []byte
}

func (l *layout) encode() canon.Value {
	var all joined
	for _, c := range l.columns {
		c.facts[rowCount] = c.table.count
		start, end := 0, 0
		if c.typ != nil {
			l.findSites(c)
			start, end = l.addContents(&all, c)
		}
		c.facts[contents.start()], c.facts[contents.length()] = int64(start), int64(end-start)
		for kind := contents + 1; kind < listCount; kind++ {
			c.facts[kind.start()], c.facts[kind.length()] = int64(len(all.integers)), int64(len(c.lists[kind]))
			all.integers = append(all.integers, c.lists[kind]...)
		}
		all.directory = append(all.directory, c.facts[:]...)
	}
	return canon.Tuple{
		canon.ArrayI64(all.directory), canon.ArrayI64(all.integers), canon.ArrayF64(all.floats),
		canon.ArrayByte(all.bytes), canon.ArrayChar(all.text),
	}
}

// addContents returns where it has put them. It also fills in the lists that no other column depends on.
func (l *layout) addContents(all *joined, c *column) (start, end int) {
	if l.isNeeded(c.typ, needsAddress) {
		for row, v := range c.values() {
			c.set(addresses, row, int64(v.Address.Object)<<32+v.Address.Offset)
		}
	}
	switch {
	case scalarType(c.typ) == nil:
		return 0, 0
	case fieldFor(c.typ) == bytesField:
		return appendEach(&all.bytes, c, func(v goinput.Value) byte { return v.Memory(1)[0] })
	case fieldFor(c.typ) == floatsField:
		c.noteMarkedNaNs()
		return appendEach(&all.floats, c, goinput.Value.Float)
	case fieldFor(c.typ) == integersField:
		return appendEach(&all.integers, c, goinput.Value.Int)
	}
	start, all.text = len(all.text), append(all.text, c.layOutStrings()...)
	return start, len(all.text)
}

func appendEach[T any](array *[]T, c *column, content func(goinput.Value) T) (start, end int) {
	start = len(*array)
	for _, v := range c.values() {
		*array = append(*array, content(v))
	}
	return start, len(*array)
}

func (c *column) noteMarkedNaNs() {
	for _, v := range c.values() {
		if isMarkedNaN(v.Float()) {
			c.facts[oddRows]++
		}
	}
	if c.facts[oddRows] > 0 {
		for row, v := range c.values() {
			c.set(starts, row, int64(math.Float64bits(v.Float())))
		}
	}
}

// longestRepeated is the longest string whose bytes are written again for each row that has it.
const longestRepeated = 128

// layOutStrings returns the bytes of a column's strings, and fills in the lists that lead into them.
func (c *column) layOutStrings() (text []byte) {
	for _, e := range c.table.extents {
		written := map[string]int64{} // only within an extent, so that the strings of one slice stay together
		latest := int64(len(text))
		for i := range e.count {
			s := c.valueIn(e.nth(i)).Text()
			start, isWritten := written[s]
			if !isWritten {
				start, text = int64(len(text)), append(text, s...)
			}
			if len(s) > longestRepeated {
				written[s] = start
			}
			latest = max(latest, start+int64(len(s)))
			c.set(starts, e.first+i, start)
			c.set(lengths, e.first+i, int64(len(s)))
			c.set(latestEnds, e.first+i, latest)
		}
		earliest := latest
		for row := e.first + e.count - 1; row >= e.first; row-- {
			earliest = min(earliest, c.lists[starts][row])
			c.set(earliestStarts, row, earliest)
		}
	}
	return text
}

// findSites says whether references into a column have a real form. Their site then tells the host the column.
func (l *layout) findSites(c *column) {
	if site, isThere := l.siteOfWrite(c.variable); isThere {
		c.facts[placeSite], c.facts[heldSite] = site, site
		return
	}
	c.facts[placeSite], c.facts[heldSite] = -1-c.number, -1-c.number
	noRoute := func() int64 {
		return l.numberOf(site{origin: origin{pos: c.variable.Pos()}, reason: code(
			"handing out a static %s from %s, to which the generated file has no way", describe(c.typ), c.variable.Name())})
	}
	for _, e := range c.table.extents {
		if !l.canFind(l.heap, c.valueIn(e.nth(0))) {
			c.facts[placeSite] = noRoute()
			break
		}
	}
	if !isA[*types.Map](c.typ) && !hidesItsTarget(c.typ) {
		return
	}
	for row, v := range c.values() {
		if c.lists[tags][row] >= 0 && !l.canFindHeld(l.heap, v) {
			c.facts[heldSite] = noRoute()
			break
		}
	}
}
