package canon

import (
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// A reader takes the notation of docs/formats.md from b. After the first fault
// every read gives zero, so a decoder checks only once, in finish.
type reader struct {
	b   []byte
	at  int
	err error
	// x1 says whether the encoding being read may hold X1 constructs, and usedX1
	// whether it has.
	x1, usedX1 bool
	// x2 and usedX2 say the same of X2. Whatever may hold X2 may hold X1.
	x2, usedX2 bool
	// x3 says whether it may hold the operations or the patterns of X3.
	x3 bool
	// numbersTypes is set for an X2 program, whose types with parts are then listed in numbered.
	numbersTypes bool
	numbered     []*core.Type
	// types has each composite type read so far, so that repeats share memory.
	types map[core.TypeKey]*core.Type
	terms int
	// lets gathers the Lets of one block after another.
	lets []core.Let
	// constants has the array constants of the program being read.
	constants constantTable
}

func newReader(b []byte, d Domain) *reader {
	r := &reader{b: b}
	r.domain(d)
	return r
}

func (r *reader) fail(d diag.Diagnostic) {
	if r.err == nil {
		r.err = d
	}
}

func (r *reader) malformed(format string, args ...any) {
	if r.err == nil {
		d := diag.New(Malformed, "at byte %d: "+format, append([]any{r.at}, args...)...)
		r.fail(d.Try("the file is damaged or of another kind: get a fresh copy, or produce it again"))
	}
}

// finish returns the first fault, counting bytes left over as one.
func (r *reader) finish() error {
	if r.at < len(r.b) {
		r.malformed("%d bytes follow the end", len(r.b)-r.at)
	}
	return r.err
}

// decoded returns v, or nothing and the reader's first fault.
func decoded[T any](r *reader, v T) (T, error) {
	if err := r.finish(); err != nil {
		var none T
		return none, err
	}
	return v, nil
}

// take returns the next n bytes, or nil.
func (r *reader) take(n uint64) []byte {
	if n > uint64(len(r.b)-r.at) {
		r.malformed("the data ends too soon")
	}
	if r.err != nil {
		return nil
	}
	r.at += int(n)
	return r.b[r.at-int(n) : r.at : r.at]
}

func (r *reader) domain(d Domain) {
	switch found := DomainOf(r.b[r.at:]); found {
	case d:
		r.take(uint64(len(d)) + 1)
	case "":
		r.malformed("expected the domain %q, and found none", d)
	default:
		r.malformed("expected the domain %q, and found %q", d, found)
	}
}

// profileDomain reads the domain of one of the three profiles, and notes which.
func (r *reader) profileDomain(p1v0, x1, x2 Domain) {
	found := DomainOf(r.b[r.at:])
	r.x1, r.x2 = found == x1 || found == x2, found == x2
	r.usedX1, r.usedX2 = false, false
	if r.x1 {
		r.domain(found)
	} else {
		r.domain(p1v0)
	}
}

func (r *reader) u8() uint8 {
	if b := r.take(1); b != nil {
		return b[0]
	}
	return 0
}

func (r *reader) u32() uint32 {
	if b := r.take(4); b != nil {
		return binary.BigEndian.Uint32(b)
	}
	return 0
}

func (r *reader) u64() uint64 {
	if b := r.take(8); b != nil {
		return binary.BigEndian.Uint64(b)
	}
	return 0
}

// tag reads a byte that must be less than count.
func (r *reader) tag(what string, count uint8) uint8 {
	n := r.u8()
	if n >= count {
		r.malformed("%d is no %s", n, what)
		return 0
	}
	return n
}

func (r *reader) bool() bool { return r.tag("bool", 2) == 1 }

func (r *reader) f64() float64 { return r.float(r.u64()) }

func (r *reader) float(bits uint64) float64 {
	x := math.Float64frombits(bits)
	if uint64(core.F64Value(x).I64()) != bits {
		r.malformed("a NaN is not written as 7ff8000000000000")
	}
	return x
}

func (r *reader) str() string {
	b := r.take(uint64(r.u32()))
	if !utf8.Valid(b) {
		r.malformed("a string is not UTF-8")
		return ""
	}
	return string(b)
}

func (r *reader) hash() (h Hash) {
	copy(h[:], r.take(uint64(len(h))))
	return h
}

func (r *reader) version() (v Version) {
	if b := r.take(6); b != nil {
		for i := range v {
			v[i] = binary.BigEndian.Uint16(b[2*i:])
		}
	}
	return v
}

// nested reads <X>, which read must consume exactly.
func (r *reader) nested(read func()) {
	size := uint64(r.u32())
	start, whole := r.at, r.b
	r.take(size)
	if r.err != nil {
		return
	}
	r.b, r.at = r.b[:r.at], start
	read()
	r.err = r.finish()
	r.b = whole
}

// readList reads [X], whose items each take at least one byte. The list grows
// only as items really arrive. An empty list is nil.
func readList[T any](r *reader, read func() T) []T {
	const firstRoom = 4
	count := uint64(r.u32())
	if count > uint64(len(r.b)-r.at) {
		r.malformed("a list of %d items cannot fit in the %d bytes left", count, len(r.b)-r.at)
	}
	var items []T
	for uint64(len(items)) < count && r.err == nil {
		if len(items) == cap(items) {
			missing, doubling := count-uint64(len(items)), uint64(max(len(items), firstRoom))
			items = slices.Grow(items, int(min(missing, doubling)))
		}
		items = append(items, read())
	}
	return items
}

// tooDeep fails if a depth is past the limit, and reports whether reading has to stop.
func (r *reader) tooDeep(what string, depth int) bool {
	if depth > core.MaxDepth && r.err == nil {
		r.fail(diag.New(core.StructuralLimit, "at byte %d: %s nests more than %d deep", r.at, what, core.MaxDepth).
			Try("flatten it"))
	}
	return r.err != nil
}

// unknownTag fails on a tag that is not ours. The ones that NAUX's later profiles
// use get their own code.
func (r *reader) unknownTag(what string, tag uint8, later ...uint8) {
	if r.x1 || !slices.Contains(later, tag) {
		r.malformed("%d is no %s", tag, what)
	} else {
		r.unsupported(what, tag)
	}
}

func (r *reader) unsupported(what string, tag uint8) {
	r.fail(diag.New(core.UnsupportedProfileFeature, "at byte %d: %s %d is outside profile P1V0", r.at, what, tag).
		Try("export the program from NAUX in profile P1V0"))
}
