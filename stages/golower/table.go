package golower

import (
	"cmp"
	"go/types"
	"iter"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// A table has a row for each of some static values of one type. It has a column for the values, and one for each of
// their fields that the code reads, however deep.
type table struct {
	columns []*column
	count   int64
	extents []extent
	// firstOf has the first row of each stretch of memory that has rows.
	firstOf map[stretch]int64
	// spent counts the rows that the slices of each array in the snapshot have been given.
	spent map[goinput.Address]int64
}

// A stretch is some values that are side by side in the snapshot.
type stretch struct {
	start goinput.Address
	count int64
}

// An extent is some rows that were added together. nth gives the value of each.
type extent struct {
	table        *table
	first, count int64
	nth          func(i int64) goinput.Value
}

type column struct {
	number int64
	table  *table
	// typ is nil if the column only leads to others.
	typ types.Type
	// variable is the root, and above is the column before this one, on the path that first led here.
	variable *types.Var
	above    *column
	// find gives the value here from the one above. It is nil for the first column of a table.
	find func(above goinput.Value) goinput.Value

	facts [factCount]int64
	lists [listCount][]int64
	// sorts are those of the references in it, and owned has the tables that those lead to.
	sorts []sort
	owned map[sort]*column
	// firstRowOf has the first row that holds each map.
	firstRowOf map[int]int64
}

// valueIn returns a column's part of the value of a row.
func (c *column) valueIn(row goinput.Value) goinput.Value {
	if c.find == nil {
		return row
	}
	return c.find(c.above.valueIn(row))
}

// values yields each row with its value.
func (c *column) values() iter.Seq2[int64, goinput.Value] {
	return func(yield func(int64, goinput.Value) bool) {
		for _, e := range c.table.extents {
			for i := range e.count {
				if !yield(e.first+i, c.valueIn(e.nth(i))) {
					return
				}
			}
		}
	}
}

// set fills in one row of a list.
func (c *column) set(kind listKind, row, word int64) {
	missing := max(row+1-int64(len(c.lists[kind])), 0)
	c.lists[kind] = append(c.lists[kind], make([]int64, missing)...)
	c.lists[kind][row] = word
}

// placeAt returns the value in a row.
func (c *column) placeAt(row int64) goinput.Value {
	byLastRow := func(e extent, row int64) int { return cmp.Compare(e.first+e.count-1, row) }
	i, _ := slices.BinarySearchFunc(c.table.extents, row, byLastRow)
	e := c.table.extents[i]
	return c.valueIn(e.nth(row - e.first))
}

// addRows returns the first of the new rows.
func (l *layout) addRows(t *table, count int64, nth func(i int64) goinput.Value) int64 {
	added := extent{t, t.count, count, nth}
	if count > 0 {
		t.count, t.extents, l.unscanned = t.count+count, append(t.extents, added), append(l.unscanned, added)
	}
	return added.first
}

// rowOf returns the row of a value, which is followed by those of the next count-1 in its array.
func (l *layout) rowOf(t *table, v goinput.Value, count int64) int64 {
	key := stretch{v.Address, count}
	if _, done := t.firstOf[key]; !done {
		t.firstOf[key] = l.addRows(t, count, v.Next)
	}
	return t.firstOf[key]
}

// rowOfElements is rowOf for a slice or an array. Slices that overlap have rows of their own
// until those add up to twice their whole array. From then on they share the rows of that.
func (l *layout) rowOfElements(t *table, v goinput.Value, count int64) int64 {
	size := l.Sizes.Sizeof(v.Type)
	if count == 0 || size == 0 {
		return 0
	}
	if first, done := t.firstOf[stretch{v.Address, count}]; done {
		return first
	}
	whole, length := v.Run()
	index := (v.Address.Offset - whole.Address.Offset) / size
	t.spent[whole.Address] += count
	if t.spent[whole.Address] > 2*length && index+count <= length {
		return l.rowOf(t, whole, length) + index
	}
	return l.rowOf(t, v, count)
}
