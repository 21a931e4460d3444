package canon

import (
	"encoding/binary"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// A value is encoded under the domain of the least profile that fits it.
const (
	ValueDomain   Domain = nauxPrefix + "specialization-value:r0:v1"
	X1ValueDomain Domain = ownPrefix + "value:x1:v1"
	X2ValueDomain Domain = ownPrefix + "value:x2:v1"
)

// The tags below tupleTag are those of the scalar kinds.
const (
	tupleTag     = 4
	sumTag       = 5
	arrayF64Tag  = 6
	arrayI64Tag  = firstX1Tag
	arrayByteTag = firstX1Tag + 1
	arrayCharTag = firstX2Tag
	bufferTag    = firstX2Tag + 1
)

// EncodeValue returns the encoding of v, in the profile that v needs.
func EncodeValue(v Value) []byte {
	w := &writer{}
	w.wholeValue(v)
	return w.b
}

// DecodeValue reads a value of any profile.
func DecodeValue(b []byte) (Value, error) {
	r := &reader{b: b}
	return decoded(r, r.wholeValue())
}

func valueDomain(v Value) Domain {
	switch {
	case needsX2(v):
		return X2ValueDomain
	case needsX1(v):
		return X1ValueDomain
	}
	return ValueDomain
}

func needsX2(v Value) bool {
	switch v := v.(type) {
	case ArrayChar, Buffer:
		return true
	case Sum:
		if v.Type.NeedsX2() {
			return true
		}
	}
	return slices.ContainsFunc(fieldsOf(v), needsX2)
}

func needsX1(v Value) bool {
	switch v := v.(type) {
	case ArrayI64, ArrayByte:
		return true
	case Sum:
		if v.Type.NeedsX1() {
			return true
		}
	}
	return slices.ContainsFunc(fieldsOf(v), needsX1)
}

// wholeValue writes a value with its domain.
func (w *writer) wholeValue(v Value) {
	w.domain(valueDomain(v))
	w.value(v)
}

func (w *writer) value(v Value) {
	// An array leaves room for what may follow, so that it is not copied for that.
	array := func(tag uint8, count, width int) {
		w.grow(count*width + count/64 + 512)
		w.u8(tag)
		w.count(count)
	}
	switch v := v.(type) {
	case Tuple:
		w.u8(tupleTag)
		writeList(w, v, w.value)
	case Sum:
		w.u8(sumTag)
		w.sum(v.Type)
		w.u32(v.Constructor)
		writeList(w, v.Fields, w.value)
	case ArrayF64:
		array(arrayF64Tag, len(v), 8)
		for _, x := range v {
			w.f64(x)
		}
	case ArrayI64:
		array(arrayI64Tag, len(v), 8)
		for _, n := range v {
			w.u64(uint64(n))
		}
	case ArrayByte:
		array(arrayByteTag, len(v), 1)
		w.b = append(w.b, v...)
	case ArrayChar:
		array(arrayCharTag, len(v), 1)
		w.b = append(w.b, v...)
	case Buffer:
		w.u8(bufferTag)
		writeList(w, v, w.value)
	default:
		w.scalar(ToCore(v))
	}
}

func (w *writer) scalar(v core.Value) {
	w.u8(uint8(v.Kind()))
	switch v.Kind() {
	case core.KindBool:
		w.bool(v.Bool())
	case core.KindI64:
		w.u64(uint64(v.I64()))
	case core.KindF64:
		w.f64(v.F64())
	default:
	}
}

// wholeValue reads a value of any profile, with its domain.
func (r *reader) wholeValue() Value {
	x1, usedX1, x2, usedX2 := r.x1, r.usedX1, r.x2, r.usedX2
	r.profileDomain(ValueDomain, X1ValueDomain, X2ValueDomain)
	v := r.value(0)
	switch {
	case r.x2 && !r.usedX2:
		r.malformed("a value that fits X1 is encoded as X2")
	case r.x1 && !r.x2 && !r.usedX1:
		r.malformed("a value that fits P1V0 is encoded as X1")
	}
	r.x1, r.usedX1, r.x2, r.usedX2 = x1, usedX1, x2, usedX2
	return v
}

// wholeP1V0Value reads a value with its domain, where R0's formats hold one.
func (r *reader) wholeP1V0Value() Value {
	r.domain(ValueDomain)
	return r.value(0)
}

func (r *reader) value(depth int) Value {
	if r.tooDeep("a value", depth) {
		return Unit{}
	}
	field := func() Value { return r.value(depth + 1) }
	switch tag := r.u8(); {
	case tag < tupleTag:
		return scalarOf(r.scalar(tag))
	case tag == tupleTag:
		return Tuple(readList(r, field))
	case tag == sumTag:
		return Sum{r.sum(0), r.u32(), readList(r, field)}
	case tag == bufferTag && r.x2:
		r.usedX2 = true
		return Buffer(readList(r, field))
	default:
		return r.array(tag)
	}
}

func (r *reader) scalar(tag uint8) core.Value {
	switch core.Kind(tag) {
	case core.KindBool:
		return core.BoolValue(r.bool())
	case core.KindI64:
		return core.I64Value(int64(r.u64()))
	case core.KindF64:
		return core.F64Value(r.f64())
	default:
		return core.Value{}
	}
}

func (r *reader) array(tag uint8) Value {
	switch {
	case tag == arrayF64Tag:
		return ArrayF64(readWords(r, r.float))
	case tag == arrayI64Tag && r.x1:
		r.usedX1 = true
		return ArrayI64(readWords(r, func(bits uint64) int64 { return int64(bits) }))
	case tag == arrayByteTag && r.x1:
		r.usedX1 = true
		return ArrayByte(slices.Clone(r.take(uint64(r.u32()))))
	case tag == arrayCharTag && r.x2:
		r.usedX2 = true
		return ArrayChar(slices.Clone(r.take(uint64(r.u32()))))
	}
	r.malformed("%d is no value tag", tag)
	return Unit{}
}

func readWords[T int64 | float64](r *reader, convert func(uint64) T) []T {
	b := r.take(8 * uint64(r.u32()))
	words := make([]T, len(b)/8)
	for i := range words {
		words[i] = convert(binary.BigEndian.Uint64(b[8*i:]))
	}
	return words
}
