package core

import (
	"bytes"
	"cmp"
	"slices"
)

// An Array holds the elements of a read-only array, in the one slice that
// Element selects. It is whole, or else a view of part of a whole array.
type Array struct {
	Element Kind // KindF64, KindI64, KindByte or KindChar
	F64     []float64
	I64     []int64
	Bytes   []byte // for KindByte and KindChar

	// A view begins at start in whole.
	whole *Array
	start int
	// A whole array that was clipped from another lies at offset in storage.
	storage *Array
	offset  int
}

// An ArrayIdentity is equal for two arrays if they are the same part of the same whole.
// Finding one takes constant time. Arrays that only have equal elements may differ in it.
type ArrayIdentity struct {
	storage                            *Array
	offset, wholeLength, start, length int
}

// Identity returns a map key for a.
func (a *Array) Identity() ArrayIdentity {
	whole, start := a.Whole()
	return ArrayIdentity{cmp.Or(whole.storage, whole), whole.offset, whole.Len(), start, a.Len()}
}

// Clip returns a with no spare capacity: a whole array, which shares a's elements.
func (a *Array) Clip() *Array {
	if a.whole == nil {
		return a
	}
	return &Array{
		Element: a.Element, F64: a.F64, I64: a.I64, Bytes: a.Bytes,
		storage: cmp.Or(a.whole.storage, a.whole), offset: a.whole.offset + a.start,
	}
}

// TextValue returns a value of type [Text].
func TextValue(s string) Value { return ArrayValue(&Array{Element: KindChar, Bytes: []byte(s)}) }

// Len returns the number of elements.
func (a *Array) Len() int { return len(a.F64) + len(a.I64) + len(a.Bytes) }

// Cap returns how many elements can be taken from a. A view reaches to the end of
// its whole, as a Go slice does, unless it is of Text.
func (a *Array) Cap() int {
	if a.whole == nil || a.Element == KindChar {
		return a.Len()
	}
	return a.whole.Len() - a.start
}

// Whole returns the array that a is a view of, or else a itself, and where in it a begins.
func (a *Array) Whole() (whole *Array, start int) {
	if a.whole == nil {
		return a, 0
	}
	return a.whole, a.start
}

// View returns a[from:to], which shares a's elements. It needs 0 <= from <= to <= a.Cap().
func (a *Array) View(from, to int) *Array {
	whole, start := a.Whole()
	from, to = start+from, start+to
	if from == 0 && to == whole.Len() {
		return whole
	}
	view := &Array{Element: a.Element, whole: whole, start: from}
	switch a.Element {
	case KindF64:
		view.F64 = whole.F64[from:to]
	case KindI64:
		view.I64 = whole.I64[from:to]
	default:
		view.Bytes = whole.Bytes[from:to]
	}
	return view
}

// At returns element i. A byte is read as an I64.
func (a *Array) At(i int) Value {
	switch a.Element {
	case KindF64:
		return F64Value(a.F64[i])
	case KindI64:
		return I64Value(a.I64[i])
	default:
		return I64Value(int64(a.Bytes[i]))
	}
}

// Equal reports whether no program can tell a from b: they have the same length, and
// the same elements up to the same capacity.
func (a *Array) Equal(b *Array) bool {
	if a == b {
		return true
	}
	if a.Element != b.Element || a.Len() != b.Len() {
		return false
	}
	a, b = a.View(0, a.Cap()), b.View(0, b.Cap())
	sameFloat := func(x, y float64) bool { return F64Value(x) == F64Value(y) }
	return bytes.Equal(a.Bytes, b.Bytes) && slices.Equal(a.I64, b.I64) && slices.EqualFunc(a.F64, b.F64, sameFloat)
}
