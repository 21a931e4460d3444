package columns

import (
	"go/types"
	"math"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file writes an instance's columns, as the static argument of Core's entry. A column has some facts and some
// lists. The lists of one type are joined in one array, and a directory has the facts, among them the start and the
// length of each list. The specializer knows the directory, so a residual holds a list only if it has to look in it.

// The fields of the static argument.
const (
	DirectoryField = iota
	IntegersField
	FloatsField
	BytesField
	TextField
)

// Type is that of the static argument.
var Type = core.TupleOf(
	core.ArrayOf(core.I64, 0), core.ArrayOf(core.I64, 0), core.ArrayOf(core.F64, 0),
	core.ArrayOf(core.Byte, 0), core.Text,
)

// FieldFor returns the field that has the contents of a column.
func FieldFor(t types.Type) int {
	switch {
	case gotype.IsKind(t, types.Uint8) || gotype.Is(t, types.IsBoolean):
		return BytesField
	case gotype.Is(t, types.IsFloat):
		return FloatsField
	case gotype.Is(t, types.IsString):
		return TextField
	}
	return IntegersField
}

// A List is one of those that each column has.
type List int

// A list has a word for each row, unless it says otherwise.
const (
	// Contents are numbers or bools, or all the bytes of strings.
	Contents List = iota
	// Targets are the numbers of other columns: one for each field of a struct, or for each sort of a reference.
	Targets
	// Cases has the number of a box or a closure for each sort.
	Cases
	// Tags say which sort a reference is of.
	Tags
	// Starts are rows of a target, positions in the bytes of strings, or the bits of floats.
	Starts
	Lengths
	Capacities
	// Addresses tell where each value is in the snapshot.
	Addresses
	// The strings of the rows i to j of one slice are all between EarliestStarts[i] and LatestEnds[j].
	EarliestStarts
	LatestEnds
	// hash.go describes the rest.
	BucketBits
	FirstBuckets
	FirstPositions
	PositionCounts
	Buckets
	Positions
	listCount
)

// The tags that are no sort. An odd reference is one that cannot be followed in the snapshot. It is used as a real one.
const (
	NilTag = -1
	OddTag = -2
)

// A Fact is a word in a column's entry in the directory.
type Fact int

// The facts.
const (
	RowCount Fact = iota
	// NilRows and OddRows count the rows with those tags. A float is odd if it is a marked NaN.
	NilRows
	OddRows
	// PlaceSite is the site of a pointer or a slice into the column, and HeldSite that of what a row holds.
	PlaceSite
	HeldSite
	firstListFact
	FactCount = firstListFact + 2*Fact(listCount)
)

// Start is the fact that says where a list starts.
func (l List) Start() Fact { return firstListFact + 2*Fact(l) }

// Length is the fact that says how long a list is.
func (l List) Length() Fact { return l.Start() + 1 }

// joined is the fields of the static argument.
type joined struct {
	directory, integers []int64
	floats              []float64
	bytes, text         []byte
}

// Encode returns the static argument. sitesOf gives a column its [PlaceSite] and its [HeldSite].
func (l *Layout) Encode(sitesOf func(*Column) (place, held int64)) canon.Value {
	var all joined
	for _, c := range l.Columns {
		c.facts[RowCount] = c.table.count
		start, end := 0, 0
		if c.Type != nil {
			c.facts[PlaceSite], c.facts[HeldSite] = sitesOf(c)
			start, end = l.addContents(&all, c)
		}
		c.facts[Contents.Start()], c.facts[Contents.Length()] = int64(start), int64(end-start)
		for kind := Contents + 1; kind < listCount; kind++ {
			c.facts[kind.Start()], c.facts[kind.Length()] = int64(len(all.integers)), int64(len(c.lists[kind]))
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
func (l *Layout) addContents(all *joined, c *Column) (start, end int) {
	if l.needs.has(c.Type, NeedsAddress) {
		for row, v := range c.Values() {
			c.set(Addresses, row, int64(v.Address.Object)<<32+v.Address.Offset)
		}
	}
	switch {
	case gotype.ScalarType(c.Type) == nil:
		return 0, 0
	case FieldFor(c.Type) == BytesField:
		return appendEach(&all.bytes, c, func(v goinput.Value) byte { return v.Memory(1)[0] })
	case FieldFor(c.Type) == FloatsField:
		c.noteMarkedNaNs()
		return appendEach(&all.floats, c, goinput.Value.Float)
	case FieldFor(c.Type) == IntegersField:
		return appendEach(&all.integers, c, goinput.Value.Int)
	}
	start, all.text = len(all.text), append(all.text, c.layOutStrings()...)
	return start, len(all.text)
}

func appendEach[T any](array *[]T, c *Column, content func(goinput.Value) T) (start, end int) {
	start = len(*array)
	for _, v := range c.Values() {
		*array = append(*array, content(v))
	}
	return start, len(*array)
}

func (c *Column) noteMarkedNaNs() {
	for _, v := range c.Values() {
		if isMarkedNaN(v.Float()) {
			c.facts[OddRows]++
		}
	}
	if c.facts[OddRows] > 0 {
		for row, v := range c.Values() {
			c.set(Starts, row, int64(math.Float64bits(v.Float())))
		}
	}
}

// longestRepeated is the longest string whose bytes are written again for each row that has it.
const longestRepeated = 128

// layOutStrings returns the bytes of a column's strings, and fills in the lists that lead into them.
func (c *Column) layOutStrings() (text []byte) {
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
			c.set(Starts, e.first+i, start)
			c.set(Lengths, e.first+i, int64(len(s)))
			c.set(LatestEnds, e.first+i, latest)
		}
		earliest := latest
		for row := e.first + e.count - 1; row >= e.first; row-- {
			earliest = min(earliest, c.lists[Starts][row])
			c.set(EarliestStarts, row, earliest)
		}
	}
	return text
}

// isMarkedNaN reports whether a static float is a NaN with a mark of its own. Its column is then read as bits. The
// NaNs of math.NaN and of arithmetic do not count: tables are padded with those, and have to be fast.
func isMarkedNaN(x float64) bool {
	const quiet = 0x7ff8000000000000
	magnitude := math.Float64bits(x) &^ (1 << 63)
	return math.IsNaN(x) && magnitude != quiet && magnitude != math.Float64bits(math.NaN())
}
