package core

import (
	"math"
	"math/bits"
)

// A Fault is an error that a program raises, which ends its run. A function's
// effects are the faults that it may raise.
type Fault uint8

// The faults, in canonical order. DivisionByZero needs X1, and those after it X2.
const (
	NoFault Fault = iota
	Overflow
	Bounds
	DivisionByZero
	Panic // the program gives up
	Bail  // the program has met something that only its original, in the host language, can do
)

// faultCount is one more than the last fault.
const faultCount = Bail + 1

func (f Fault) String() string {
	return [...]string{"NoFault", "Overflow", "Bounds", "DivisionByZero", "Panic", "Bail"}[f]
}

// A Primitive is a built-in operation, with its overflow mode if it has one.
type Primitive uint8

// The primitives of P1V0.
const (
	I64AddChecked Primitive = iota
	I64AddWrapping
	I64AddSaturating
	I64SubChecked
	I64SubWrapping
	I64SubSaturating
	I64MulChecked
	I64MulWrapping
	I64MulSaturating
	F64Add
	F64Sub
	I64CmpLt
	I64CmpGe
	ArrayLenF64
	ArrayGetF64
)

// The primitives that X1 adds. Their order is part of the X1 encoding, so a new
// one goes last.
const (
	F64Mul Primitive = ArrayGetF64 + 1 + iota
	F64Div
	F64Neg
	F64Abs
	F64Sqrt
	F64CmpLt
	F64CmpLe
	F64CmpEq
	I64ToF64
	F64ToI64 // truncates and saturates; NaN gives 0
	I64CmpEq
	I64Div // truncates; the least I64 by -1 raises Overflow
	I64Rem // has the dividend's sign, and raises what I64Div does
	I64And
	I64Or
	I64Xor
	I64Shl  // a count outside 0 to 63 shifts every bit out
	I64Shr  // fills with the sign
	I64Ushr // fills with zeros
	ArrayLenI64
	ArrayGetI64
	ArrayLenByte
	ArrayGetByte
)

type primitiveInfo struct {
	name   string
	params []*Type
	result *Type
	faults []Fault
}

var primitives = func() []primitiveInfo {
	var (
		ints, floats = []*Type{I64, I64}, []*Type{F64, F64}
		overflow     = []Fault{Overflow}
		bounds       = []Fault{Bounds}
		division     = []Fault{Overflow, DivisionByZero}
	)
	return []primitiveInfo{
		I64AddChecked:    {"I64AddChecked", ints, I64, overflow},
		I64AddWrapping:   {"I64AddWrapping", ints, I64, nil},
		I64AddSaturating: {"I64AddSaturating", ints, I64, nil},
		I64SubChecked:    {"I64SubChecked", ints, I64, overflow},
		I64SubWrapping:   {"I64SubWrapping", ints, I64, nil},
		I64SubSaturating: {"I64SubSaturating", ints, I64, nil},
		I64MulChecked:    {"I64MulChecked", ints, I64, overflow},
		I64MulWrapping:   {"I64MulWrapping", ints, I64, nil},
		I64MulSaturating: {"I64MulSaturating", ints, I64, nil},
		F64Add:           {"F64Add", floats, F64, nil},
		F64Sub:           {"F64Sub", floats, F64, nil},
		I64CmpLt:         {"I64CmpLt", ints, Bool, nil},
		I64CmpGe:         {"I64CmpGe", ints, Bool, nil},
		ArrayLenF64:      {"ArrayLenF64", []*Type{ArrayOf(F64, 0)}, I64, nil},
		ArrayGetF64:      {"ArrayGetF64", []*Type{ArrayOf(F64, 0), I64}, F64, bounds},
		F64Mul:           {"F64Mul", floats, F64, nil},
		F64Div:           {"F64Div", floats, F64, nil},
		F64Neg:           {"F64Neg", floats[:1], F64, nil},
		F64Abs:           {"F64Abs", floats[:1], F64, nil},
		F64Sqrt:          {"F64Sqrt", floats[:1], F64, nil},
		F64CmpLt:         {"F64CmpLt", floats, Bool, nil},
		F64CmpLe:         {"F64CmpLe", floats, Bool, nil},
		F64CmpEq:         {"F64CmpEq", floats, Bool, nil},
		I64ToF64:         {"I64ToF64", ints[:1], F64, nil},
		F64ToI64:         {"F64ToI64", floats[:1], I64, nil},
		I64CmpEq:         {"I64CmpEq", ints, Bool, nil},
		I64Div:           {"I64Div", ints, I64, division},
		I64Rem:           {"I64Rem", ints, I64, division},
		I64And:           {"I64And", ints, I64, nil},
		I64Or:            {"I64Or", ints, I64, nil},
		I64Xor:           {"I64Xor", ints, I64, nil},
		I64Shl:           {"I64Shl", ints, I64, nil},
		I64Shr:           {"I64Shr", ints, I64, nil},
		I64Ushr:          {"I64Ushr", ints, I64, nil},
		ArrayLenI64:      {"ArrayLenI64", []*Type{ArrayOf(I64, 0)}, I64, nil},
		ArrayGetI64:      {"ArrayGetI64", []*Type{ArrayOf(I64, 0), I64}, I64, bounds},
		ArrayLenByte:     {"ArrayLenByte", []*Type{ArrayOf(Byte, 0)}, I64, nil},
		ArrayGetByte:     {"ArrayGetByte", []*Type{ArrayOf(Byte, 0), I64}, I64, bounds},
	}
}()

// IsValid reports whether p is a primitive. The valid ones count up from zero.
func (p Primitive) IsValid() bool { return int(p) < len(primitives) }

func (p Primitive) String() string { return primitives[p].name }

// Params returns the types that p takes. An array may be in any region.
func (p Primitive) Params() []*Type { return primitives[p].params }

// Result returns the type that p gives.
func (p Primitive) Result() *Type { return primitives[p].result }

// Faults returns what p may raise, in canonical order. It is empty if p is total.
func (p Primitive) Faults() []Fault { return primitives[p].faults }

// NeedsX1 reports whether p is outside profile P1V0.
func (p Primitive) NeedsX1() bool { return p > ArrayGetF64 }

// Apply computes p on arguments of the right types. A primitive with one
// parameter ignores b.
func (p Primitive) Apply(a, b Value) (Value, Fault) {
	m, n := a.I64(), b.I64()
	x, y := a.F64(), b.F64()
	switch p {
	case I64AddWrapping:
		return I64Value(m + n), NoFault
	case I64SubWrapping:
		return I64Value(m - n), NoFault
	case I64MulWrapping:
		return I64Value(m * n), NoFault
	case I64AddChecked, I64AddSaturating:
		return exactOr(p == I64AddChecked, m+n, (m+n < m) == (n < 0), n < 0)
	case I64SubChecked, I64SubSaturating:
		return exactOr(p == I64SubChecked, m-n, (m-n > m) == (n < 0), n > 0)
	case I64MulChecked, I64MulSaturating:
		high, low := bits.Mul64(a.bits, b.bits)
		signedHigh := int64(high) - m>>63&n - n>>63&m
		return exactOr(p == I64MulChecked, int64(low), signedHigh == int64(low)>>63, signedHigh < 0)
	case I64Div, I64Rem:
		return divide(p, m, n)
	case I64CmpLt:
		return BoolValue(m < n), NoFault
	case I64CmpGe:
		return BoolValue(m >= n), NoFault
	case I64CmpEq:
		return BoolValue(m == n), NoFault
	case I64And:
		return I64Value(m & n), NoFault
	case I64Or:
		return I64Value(m | n), NoFault
	case I64Xor:
		return I64Value(m ^ n), NoFault
	case I64Shl:
		return I64Value(m << b.bits), NoFault
	case I64Shr:
		return I64Value(m >> b.bits), NoFault
	case I64Ushr:
		return I64Value(int64(a.bits >> b.bits)), NoFault
	case F64Add:
		return F64Value(x + y), NoFault
	case F64Sub:
		return F64Value(x - y), NoFault
	case F64Mul:
		return F64Value(x * y), NoFault
	case F64Div:
		return F64Value(x / y), NoFault
	case F64Neg:
		return F64Value(-x), NoFault
	case F64Abs:
		return F64Value(math.Abs(x)), NoFault
	case F64Sqrt:
		return F64Value(math.Sqrt(x)), NoFault
	case F64CmpLt:
		return BoolValue(x < y), NoFault
	case F64CmpLe:
		return BoolValue(x <= y), NoFault
	case F64CmpEq:
		return BoolValue(x == y), NoFault
	case I64ToF64:
		return F64Value(float64(m)), NoFault
	case F64ToI64:
		return I64Value(truncate(x)), NoFault
	case ArrayLenF64, ArrayLenI64, ArrayLenByte:
		return I64Value(int64(a.Array().Len())), NoFault
	case ArrayGetF64, ArrayGetI64, ArrayGetByte:
		if b.bits >= uint64(a.Array().Len()) {
			return Value{}, Bounds
		}
		return a.Array().At(int(n)), NoFault
	}
	panic("core: unknown primitive")
}

// exactOr finishes checked or saturating arithmetic. If the wrapped result is
// not exact, negative says on which side the true one lies.
func exactOr(checked bool, wrapped int64, exact, negative bool) (Value, Fault) {
	switch {
	case exact:
		return I64Value(wrapped), NoFault
	case checked:
		return Value{}, Overflow
	case negative:
		return I64Value(math.MinInt64), NoFault
	}
	return I64Value(math.MaxInt64), NoFault
}

func divide(p Primitive, m, n int64) (Value, Fault) {
	switch {
	case n == 0:
		return Value{}, DivisionByZero
	case m == math.MinInt64 && n == -1:
		return Value{}, Overflow
	case p == I64Div:
		return I64Value(m / n), NoFault
	}
	return I64Value(m % n), NoFault
}

// truncate exists because Go leaves an out-of-range conversion to the machine.
func truncate(x float64) int64 {
	switch {
	case math.IsNaN(x):
		return 0
	case x >= 1<<63:
		return math.MaxInt64
	case x <= -1<<63:
		return math.MinInt64
	}
	return int64(x)
}
