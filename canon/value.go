package canon

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// A Value is a specialization value: plain, immutable data that describes itself.
// It is one of Unit, Bool, I64, F64, Tuple, Sum, the four arrays and Buffer.
type Value interface {
	isValue()
}

// The forms of a [Value]. ArrayI64 and ArrayByte need X1, and ArrayChar and Buffer X2.
type (
	// Unit is the one value of its type.
	Unit struct{}
	// Bool is a truth value.
	Bool bool
	// I64 is a signed integer.
	I64 int64
	// F64 is an IEEE 754 double.
	F64 float64
	// Tuple is a tuple or a record.
	Tuple []Value
	// Sum is one constructor of Type, with its fields.
	Sum struct {
		Type        *core.Type
		Constructor uint32
		Fields      []Value
	}
	// ArrayF64 is an array of floats, in any region.
	ArrayF64 []float64
	// ArrayI64 is an array of integers, in any region.
	ArrayI64 []int64
	// ArrayByte is an array of bytes, in any region.
	ArrayByte []byte
	// ArrayChar is a value of type core.Text, in any region. It need not be UTF-8.
	ArrayChar []byte
	// Buffer is an argument or a result that can be set. It is never a static value.
	Buffer []Value
)

func (Unit) isValue()      {}
func (Bool) isValue()      {}
func (I64) isValue()       {}
func (F64) isValue()       {}
func (Tuple) isValue()     {}
func (Sum) isValue()       {}
func (ArrayF64) isValue()  {}
func (ArrayI64) isValue()  {}
func (ArrayByte) isValue() {}
func (ArrayChar) isValue() {}
func (Buffer) isValue()    {}

func fieldsOf(v Value) []Value {
	switch v := v.(type) {
	case Tuple:
		return v
	case Buffer:
		return v
	case Sum:
		return v.Fields
	}
	return nil
}

// Fits reports whether v is a value of type t. A sum value must carry t's very
// sum, and an array fits any region.
func Fits(v Value, t *core.Type) bool {
	switch v := v.(type) {
	case Tuple:
		return t.Kind() == core.KindTuple && slices.EqualFunc(v, t.Fields(), Fits)
	case Sum:
		return v.Type.Equal(t) && int64(v.Constructor) < int64(len(t.Constructors())) &&
			slices.EqualFunc(v.Fields, t.Constructors()[v.Constructor].Fields, Fits)
	}
	return ToCore(v).Fits(t)
}

// Measure counts v and its sub-values, an array being one, and the elements of
// all its arrays.
func Measure(v Value) (nodes, elements uint64) {
	switch v := v.(type) {
	case ArrayF64:
		elements = uint64(len(v))
	case ArrayI64:
		elements = uint64(len(v))
	case ArrayByte:
		elements = uint64(len(v))
	case ArrayChar:
		elements = uint64(len(v))
	}
	for _, field := range fieldsOf(v) {
		n, e := Measure(field)
		nodes, elements = nodes+n, elements+e
	}
	return nodes + 1, elements
}

// ToCore returns v as a running program holds it. Arrays share their elements.
func ToCore(v Value) core.Value {
	var fields []core.Value
	for _, field := range fieldsOf(v) {
		fields = append(fields, ToCore(field))
	}
	switch v := v.(type) {
	case Bool:
		return core.BoolValue(bool(v))
	case I64:
		return core.I64Value(int64(v))
	case F64:
		return core.F64Value(float64(v))
	case Tuple:
		return core.TupleValue(fields...)
	case Sum:
		return core.SumValue(v.Constructor, fields...)
	case ArrayF64:
		return core.ArrayValue(&core.Array{Element: core.KindF64, F64: v})
	case ArrayI64:
		return core.ArrayValue(&core.Array{Element: core.KindI64, I64: v})
	case ArrayByte:
		return core.ArrayValue(&core.Array{Element: core.KindByte, Bytes: v})
	case ArrayChar:
		return core.ArrayValue(&core.Array{Element: core.KindChar, Bytes: v})
	case Buffer:
		return core.BufferValue(fields...)
	}
	return core.Value{}
}

// FromCore returns v, which must have type t, as a specialization value. Arrays
// share their elements.
func FromCore(v core.Value, t *core.Type) Value {
	fields := func(types []*core.Type) []Value {
		values := make([]Value, len(types))
		for i, field := range v.Fields() {
			values[i] = FromCore(field, types[i])
		}
		return values
	}
	switch v.Kind() {
	case core.KindTuple:
		return Tuple(fields(t.Fields()))
	case core.KindSum:
		return Sum{t, v.Constructor(), fields(t.Constructors()[v.Constructor()].Fields)}
	case core.KindArray:
		return arrayOf(v.Array())
	case core.KindBuffer:
		return Buffer(fields(slices.Repeat([]*core.Type{t.ElementRead()}, len(v.Fields()))))
	default:
		return scalarOf(v)
	}
}

func scalarOf(v core.Value) Value {
	switch v.Kind() {
	case core.KindBool:
		return Bool(v.Bool())
	case core.KindI64:
		return I64(v.I64())
	case core.KindF64:
		return F64(v.F64())
	default:
		return Unit{}
	}
}

func arrayOf(a *core.Array) Value {
	switch a.Element {
	case core.KindF64:
		return ArrayF64(a.F64)
	case core.KindI64:
		return ArrayI64(a.I64)
	case core.KindChar:
		return ArrayChar(a.Bytes)
	default:
		return ArrayByte(a.Bytes)
	}
}
