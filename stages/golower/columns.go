package golower

import (
	"go/types"
	"math"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/goinput"
)

// This file writes an instance's columns, as the static argument of Core's entry. The columns
// of one type are joined in one array, and a directory has the start and the length of each. The
// specializer knows the directory, so a residual holds a column only if it has to look in it.

// A column has one aspect of a place, for each row of its region.
type column struct {
	place  *staticPlace
	aspect aspect
	// as is the type of the pointer, in a column of holders.
	as types.Type
}

type aspect uint8

const (
	// numbers are the values of numbers and bools.
	numbers aspect = iota
	// floatBits stand in for them where nan.go says so.
	floatBits
	// addresses tell where each value is in the snapshot.
	addresses
	// tags are positions among the place's sorts.
	tags
	// starts are rows of the region that a reference or an array leads to, or positions in characters.
	starts
	lengths
	capacities
	// holders are positions among the ways to hand out a pointer to the place.
	holders

	// characters are the bytes of strings, not by row. Those of the rows i to j of one slice are all
	// between earliestStarts[i] and latestEnds[j].
	characters
	earliestStarts
	latestEnds

	// maps.go has the rest. The last two are lists that are not by row.
	bucketBits
	firstBuckets
	firstPositions
	positionCounts
	buckets
	positions
)

// The fields of the static argument.
const (
	directoryField = iota
	integersField
	floatsField
	bytesField
	textField
)

var columnsType = core.TupleOf(integerArray, integerArray, floatArray, byteArray, core.Text)

// arrayFor returns the Core array that holds values of a type, or nil if they are not numbers or bools.
func arrayFor(t types.Type) *core.Type {
	switch {
	case isKind(t, types.Uint8) || is(t, types.IsBoolean):
		return byteArray
	case is(t, types.IsInteger):
		return integerArray
	case is(t, types.IsFloat):
		return floatArray
	}
	return nil
}

// field returns the field of the static argument that a column is in.
func (c column) field() int {
	switch {
	case c.aspect == characters:
		return textField
	case c.aspect == numbers && arrayFor(c.place.typ) == byteArray:
		return bytesField
	case c.aspect == numbers && arrayFor(c.place.typ) == floatArray:
		return floatsField
	}
	return integersField
}

// joined is the fields of the static argument.
type joined struct {
	directory, integers []int64
	floats              []float64
	bytes, text         []byte
}

func (j *joined) length(field int) int64 {
	return int64([]int{
		integersField: len(j.integers), floatsField: len(j.floats), bytesField: len(j.bytes), textField: len(j.text),
	}[field])
}

func (l *layout) columns() canon.Value {
	var all joined
	strings := map[*staticPlace][]byte{}
	for _, c := range l.listed {
		if c.aspect == characters {
			strings[c.place] = l.layOutStrings(c.place)
		}
	}
	for _, c := range l.listed {
		start := all.length(c.field())
		switch c.aspect {
		case numbers:
			l.appendNumbers(&all, c)
		case characters:
			all.text = append(all.text, strings[c.place]...)
		case buckets, positions:
			all.integers = append(all.integers, l.words[c]...)
		default:
			all.integers = append(all.integers, l.wordsOf(c)...)
		}
		all.directory = append(all.directory, start, all.length(c.field())-start)
	}
	return canon.Tuple{
		canon.ArrayI64(all.directory), canon.ArrayI64(all.integers), canon.ArrayF64(all.floats),
		canon.ArrayByte(all.bytes), canon.ArrayChar(all.text),
	}
}

// wordsOf returns a column that has a word for each row.
func (l *layout) wordsOf(c column) []int64 {
	words := make([]int64, l.rowsOf(c.place.region).count)
	copy(words, l.words[c])
	fill := func(word func(goinput.Value) int64) {
		put := func(_ *layout, row int64, v goinput.Value) { words[row] = word(v) }
		l.run(scan{c.place, put}, 0, int64(len(words)))
	}
	switch c.aspect {
	case addresses:
		fill(func(v goinput.Value) int64 { return int64(v.Address.Object)<<32 + v.Address.Offset })
	case floatBits:
		fill(func(v goinput.Value) int64 { return int64(math.Float64bits(v.Float())) })
	default:
	}
	return words
}

func (l *layout) appendNumbers(all *joined, c column) {
	count, start := l.rowsOf(c.place.region).count, all.length(c.field())
	var put func(l *layout, row int64, v goinput.Value)
	switch c.field() {
	case bytesField:
		all.bytes = append(all.bytes, make([]byte, count)...)
		put = func(_ *layout, row int64, v goinput.Value) { all.bytes[start+row] = v.Memory(1)[0] }
	case floatsField:
		all.floats = append(all.floats, make([]float64, count)...)
		put = func(_ *layout, row int64, v goinput.Value) { all.floats[start+row] = v.Float() }
	default:
		all.integers = append(all.integers, make([]int64, count)...)
		put = func(_ *layout, row int64, v goinput.Value) { all.integers[start+row] = v.Int() }
	}
	l.run(scan{c.place, put}, 0, count)
}

// longestRepeated is the longest string whose bytes are written again for each row that has it.
const longestRepeated = 128

// layOutStrings returns the characters of a place, and fills in the columns that lead into them.
func (l *layout) layOutStrings(p *staticPlace) (text []byte) {
	set := func(a aspect, row, word int64) { l.set(column{place: p, aspect: a}, row, word) }
	written := map[string]int64{}
	for _, e := range l.rowsOf(p.region).extents {
		if p.region.form == elementRows {
			clear(written) // so that the texts of one slice stay together
		}
		rowStarts, latest := make([]int64, e.count), int64(len(text))
		for i := range e.count {
			s := ""
			if v, ok := l.valueAt(p, e.first+i); ok {
				s = v.Text()
			}
			start, isWritten := written[s]
			if !isWritten {
				start, text = int64(len(text)), append(text, s...)
			}
			if len(s) > longestRepeated {
				written[s] = start
			}
			rowStarts[i], latest = start, max(latest, start+int64(len(s)))
			set(starts, e.first+i, start)
			set(lengths, e.first+i, int64(len(s)))
			set(latestEnds, e.first+i, latest)
		}
		earliest := latest
		for i := e.count - 1; i >= 0; i-- {
			earliest = min(earliest, rowStarts[i])
			set(earliestStarts, e.first+i, earliest)
		}
	}
	return text
}
