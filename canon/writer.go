package canon

import (
	"encoding/binary"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// A writer appends the notation of docs/formats.md to b.
type writer struct {
	b []byte
	// constants has the array constants of the program being written.
	constants constantTable
	// typeNumbers is set for an X2 program, and numbers the types with parts written so far.
	typeNumbers map[core.TypeKey]int
}

func newWriter(d Domain) *writer {
	w := &writer{}
	w.domain(d)
	return w
}

// grow makes room for n more bytes, at least doubling, so that a large encoding
// is not copied over and over.
func (w *writer) grow(n int) {
	if cap(w.b)-len(w.b) < n {
		w.b = slices.Grow(w.b, max(n, len(w.b)))
	}
}

func (w *writer) domain(d Domain) { w.b = append(append(w.b, d...), 0) }
func (w *writer) u8(n uint8)      { w.b = append(w.b, n) }
func (w *writer) u32(n uint32)    { w.b = binary.BigEndian.AppendUint32(w.b, n) }
func (w *writer) u64(n uint64)    { w.b = binary.BigEndian.AppendUint64(w.b, n) }
func (w *writer) count(n int)     { w.u32(uint32(n)) }
func (w *writer) hash(h Hash)     { w.b = append(w.b, h[:]...) }
func (w *writer) f64(x float64)   { w.u64(uint64(core.F64Value(x).I64())) }

func (w *writer) bool(b bool) {
	if b {
		w.u8(1)
	} else {
		w.u8(0)
	}
}

func (w *writer) str(s string) {
	w.count(len(s))
	w.b = append(w.b, s...)
}

func (w *writer) version(v Version) {
	for _, n := range v {
		w.b = binary.BigEndian.AppendUint16(w.b, n)
	}
}

// nested writes <X>: the length of what write appends, and then that.
func (w *writer) nested(write func()) {
	w.u32(0)
	start := len(w.b)
	write()
	binary.BigEndian.PutUint32(w.b[start-4:], uint32(len(w.b)-start))
}

// writeList writes [X].
func writeList[T any](w *writer, items []T, write func(T)) {
	w.count(len(items))
	for _, item := range items {
		write(item)
	}
}
