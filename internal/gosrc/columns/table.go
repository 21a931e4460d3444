package columns

import (
	"cmp"
	"go/types"
	"iter"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// A table has a row for each of some static values of one type. It has a column for the values, and one for each of
// their fields that the code reads, however deep.
type table struct {
	columns []*Column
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

// A Column has one part of the value in each row of a table.
type Column struct {
	Number int64
	table  *table
	// Type is nil if the column only leads to others.
	Type types.Type
	// Variable is the root, and above is the column before this one, on the path that first led here.
	Variable *types.Var
	above    *Column
	// find gives the value here from the one above. It is nil for the first column of a table.
	find func(above goinput.Value) goinput.Value

	facts [FactCount]int64
	lists [listCount][]int64
	// sorts are those of the references in it, and owned has the tables that those lead to.
	sorts []sort
	owned map[sort]*Column
	// firstRowOf has the first row that holds each map.
	firstRowOf map[int]int64
}

// valueIn returns a column's part of the value of a row.
func (c *Column) valueIn(row goinput.Value) goinput.Value {
	if c.find == nil {
		return row
	}
	return c.find(c.above.valueIn(row))
}

// Values yields each row with its value.
func (c *Column) Values() iter.Seq2[int64, goinput.Value] {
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

// Rows counts the rows.
func (c *Column) Rows() int64 { return c.table.count }

// Firsts yields the first value of each stretch of rows that were added together. The others lie beside it.
func (c *Column) Firsts() iter.Seq[goinput.Value] {
	return func(yield func(goinput.Value) bool) {
		for _, e := range c.table.extents {
			if !yield(c.valueIn(e.nth(0))) {
				return
			}
		}
	}
}

// Holders yields the maps, interfaces and functions in the column that are neither nil nor odd.
func (c *Column) Holders() iter.Seq[goinput.Value] {
	return func(yield func(goinput.Value) bool) {
		if !gotype.IsA[*types.Map](c.Type) && !gotype.HidesItsTarget(c.Type) {
			return
		}
		for row, v := range c.Values() {
			if c.lists[Tags][row] >= 0 && !yield(v) {
				return
			}
		}
	}
}

// set fills in one row of a list.
func (c *Column) set(kind List, row, word int64) {
	missing := max(row+1-int64(len(c.lists[kind])), 0)
	c.lists[kind] = append(c.lists[kind], make([]int64, missing)...)
	c.lists[kind][row] = word
}

// PlaceAt returns the value in a row.
func (c *Column) PlaceAt(row int64) goinput.Value {
	byLastRow := func(e extent, row int64) int { return cmp.Compare(e.first+e.count-1, row) }
	i, _ := slices.BinarySearchFunc(c.table.extents, row, byLastRow)
	e := c.table.extents[i]
	return c.valueIn(e.nth(row - e.first))
}

// addRows returns the first of the new rows.
func (l *Layout) addRows(t *table, count int64, nth func(i int64) goinput.Value) int64 {
	added := extent{t, t.count, count, nth}
	if count > 0 {
		t.count, t.extents, l.unscanned = t.count+count, append(t.extents, added), append(l.unscanned, added)
	}
	return added.first
}

// rowOf returns the row of a value, which is followed by those of the next count-1 in its array.
func (l *Layout) rowOf(t *table, v goinput.Value, count int64) int64 {
	key := stretch{v.Address, count}
	if _, done := t.firstOf[key]; !done {
		t.firstOf[key] = l.addRows(t, count, v.Next)
	}
	return t.firstOf[key]
}

// rowOfElements is rowOf for a slice or an array. Slices that overlap have rows of their own
// until those add up to twice their whole array. From then on they share the rows of that.
func (l *Layout) rowOfElements(t *table, v goinput.Value, count int64) int64 {
	size := l.Source.Sizes.Sizeof(v.Type)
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
