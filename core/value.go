package core

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// canonicalNaN stands for every NaN: no program can tell two apart.
const canonicalNaN = 0x7ff8000000000000

// A Value is what a running program holds. It does not know its full type, and is
// immutable unless it is a buffer. The zero Value is unit.
//
// Values that cross a stage boundary are of a type of their own, canon.Value.
type Value struct {
	kind  Kind
	bits  uint64 // a scalar, or a sum's constructor
	parts *parts
}

type parts struct {
	fields []Value
	array  *Array
}

// BoolValue returns a Bool.
func BoolValue(b bool) Value {
	if b {
		return Value{kind: KindBool, bits: 1}
	}
	return Value{kind: KindBool}
}

// I64Value returns an I64.
func I64Value(n int64) Value { return Value{kind: KindI64, bits: uint64(n)} }

// F64Value returns an F64. Every NaN gives the same value.
func F64Value(x float64) Value {
	if math.IsNaN(x) {
		return Value{kind: KindF64, bits: canonicalNaN}
	}
	return Value{kind: KindF64, bits: math.Float64bits(x)}
}

// TupleValue returns a tuple, which keeps the slice.
func TupleValue(fields ...Value) Value { return Value{kind: KindTuple, parts: &parts{fields: fields}} }

// SumValue returns a sum value, which keeps the slice.
func SumValue(constructor uint32, fields ...Value) Value {
	return Value{kind: KindSum, bits: uint64(constructor), parts: &parts{fields: fields}}
}

// ArrayValue returns an array value, which keeps a.
func ArrayValue(a *Array) Value { return Value{kind: KindArray, parts: &parts{array: a}} }

// BufferValue returns a buffer, which keeps the slice. A Byte is held as an I64.
func BufferValue(elements ...Value) Value {
	return Value{kind: KindBuffer, parts: &parts{fields: elements}}
}

// withOwnBuffers returns v, which has type t, with a copy of each buffer in it.
func (v Value) withOwnBuffers(t *Type) Value {
	if !t.hasBuffer {
		return v
	}
	fields := slices.Clone(v.Fields())
	for i, field := range t.FieldsOf(v.Constructor()) {
		fields[i] = fields[i].withOwnBuffers(field)
	}
	v.parts = &parts{fields: fields}
	return v
}

// Kind returns the outermost form of v.
func (v Value) Kind() Kind { return v.kind }

// IsScalar reports whether v can be a literal.
func (v Value) IsScalar() bool { return v.kind <= KindF64 }

// ScalarType returns the type of a scalar.
func (v Value) ScalarType() *Type { return [...]*Type{Unit, Bool, I64, F64}[v.kind] }

// Bool returns the value of a Bool.
func (v Value) Bool() bool { return v.bits != 0 }

// I64 returns the value of an I64.
func (v Value) I64() int64 { return int64(v.bits) }

// F64 returns the value of an F64.
func (v Value) F64() float64 { return math.Float64frombits(v.bits) }

// Constructor returns the constructor of a sum value.
func (v Value) Constructor() uint32 { return uint32(v.bits) }

// Fields returns the fields of a tuple or sum value, or the elements of a buffer.
// The caller must not change them.
func (v Value) Fields() []Value { return v.parts.fields }

// Array returns the elements of an array value. The caller must not change them.
func (v Value) Array() *Array { return v.parts.array }

// Arm returns which arm of an If or a Case the value v selects.
func (v Value) Arm() int {
	if v.kind == KindBool {
		return int(1 - v.bits)
	}
	return int(v.bits)
}

// Equal reports whether two values of one type have the same canonical bytes:
// NaN equals NaN, and 0.0 differs from -0.0.
func (v Value) Equal(w Value) bool {
	switch {
	case v.kind != w.kind || v.bits != w.bits:
		return false
	case v.parts == w.parts:
		return true
	case v.kind == KindArray:
		return v.Array().Equal(w.Array())
	}
	return slices.EqualFunc(v.Fields(), w.Fields(), Value.Equal)
}

// Fits reports whether v is a value of type t.
func (v Value) Fits(t *Type) bool {
	if v.kind != t.kind {
		return false
	}
	switch t.kind {
	case KindTuple:
		return slices.EqualFunc(v.Fields(), t.fields, Value.Fits)
	case KindSum:
		return v.bits < uint64(len(t.constructors)) &&
			slices.EqualFunc(v.Fields(), t.constructors[v.bits].Fields, Value.Fits)
	case KindArray:
		return v.Array().Element == t.Element().kind
	case KindBuffer:
		misfits := func(element Value) bool { return !element.Fits(t.ElementRead()) || stored(element, t) != element }
		return !slices.ContainsFunc(v.Fields(), misfits)
	default:
		return true
	}
}

// String describes v for a message, and cuts a large value short. A constructor
// appears as its number: #1(9).
func (v Value) String() string { return v.describe(2) }

func (v Value) describe(depth int) string {
	list := func(count int, item func(int) Value) string {
		const most = 4
		var texts []string
		for i := range count {
			if i == most || depth == 0 {
				texts = append(texts, "...")
				break
			}
			texts = append(texts, item(i).describe(depth-1))
		}
		return strings.Join(texts, ", ")
	}
	field := func(i int) Value { return v.Fields()[i] }
	switch v.kind {
	case KindBool:
		return strconv.FormatBool(v.Bool())
	case KindI64:
		return strconv.FormatInt(v.I64(), 10)
	case KindF64:
		text := strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(v.F64(), 'g', -1, 64), "+"))
		if !strings.ContainsAny(text, ".en") {
			text += ".0"
		}
		return text
	case KindTuple:
		return "(" + list(len(v.Fields()), field) + ")"
	case KindSum:
		return fmt.Sprintf("#%d(%s)", v.bits, list(len(v.Fields()), field))
	case KindArray:
		if v.Array().Element == KindChar {
			return fmt.Sprintf("%.40q", v.Array().Bytes)
		}
		return "[" + list(v.Array().Len(), v.Array().At) + "]"
	case KindBuffer:
		return "[" + list(len(v.Fields()), field) + "]"
	default:
		return "()"
	}
}
