package core_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/inputs"
)

// The integer primitives are compared with exact arithmetic.
func TestIntegerArithmetic(t *testing.T) {
	random := inputs.New(1)
	for checked, exact := range map[core.Primitive]func(z, a, b *big.Int) *big.Int{
		core.I64AddChecked: (*big.Int).Add, core.I64SubChecked: (*big.Int).Sub, core.I64MulChecked: (*big.Int).Mul,
	} {
		for range 20_000 {
			a, b := random.Value(core.I64), random.Value(core.I64)
			want := exact(new(big.Int), big.NewInt(a.I64()), big.NewInt(b.I64()))
			wrapped := int64(new(big.Int).And(want, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
			saturated := wrapped
			if !want.IsInt64() {
				saturated = map[int]int64{-1: math.MinInt64, 1: math.MaxInt64}[want.Sign()]
			}
			c, fault := checked.Apply(a, b)
			w, _ := (checked + 1).Apply(a, b)
			s, _ := (checked + 2).Apply(a, b)
			if (fault == core.NoFault) != want.IsInt64() || want.IsInt64() && c.I64() != wrapped ||
				w.I64() != wrapped || s.I64() != saturated {
				t.Fatalf("%v on %v and %v gives %v (%v), %v and %v", checked, a, b, c, fault, w, s)
			}
		}
	}
}

func TestEdgesOfX1(t *testing.T) {
	i, f := core.I64Value, core.F64Value
	negativeZero := f(math.Copysign(0, -1))
	for _, c := range []struct {
		p          core.Primitive
		a, b, want core.Value
		fault      core.Fault
	}{
		{p: core.I64Div, a: i(-7), b: i(2), want: i(-3)},
		{p: core.I64Rem, a: i(-7), b: i(2), want: i(-1)},
		{p: core.I64Div, a: i(1), b: i(0), fault: core.DivisionByZero},
		{p: core.I64Rem, a: i(1), b: i(0), fault: core.DivisionByZero},
		{p: core.I64Div, a: i(math.MinInt64), b: i(-1), fault: core.Overflow},
		{p: core.I64Rem, a: i(math.MinInt64), b: i(-1), fault: core.Overflow},
		{p: core.I64Shl, a: i(1), b: i(64), want: i(0)},
		{p: core.I64Shl, a: i(1), b: i(-1), want: i(0)},
		{p: core.I64Shr, a: i(-8), b: i(99), want: i(-1)},
		{p: core.I64Ushr, a: i(-1), b: i(63), want: i(1)},
		{p: core.F64ToI64, a: f(math.NaN()), want: i(0)},
		{p: core.F64ToI64, a: f(-2.9), want: i(-2)},
		{p: core.F64ToI64, a: f(1 << 63), want: i(math.MaxInt64)},
		{p: core.F64ToI64, a: f(math.Inf(-1)), want: i(math.MinInt64)},
		{p: core.F64Neg, a: f(0), want: negativeZero},
		{p: core.F64Abs, a: negativeZero, want: f(0)},
		{p: core.F64Sqrt, a: f(-1), want: f(math.NaN())},
		{p: core.F64Div, a: f(1), b: negativeZero, want: f(math.Inf(-1))},
		{p: core.F64CmpEq, a: f(0), b: negativeZero, want: core.BoolValue(true)},
		{p: core.F64CmpLe, a: f(math.NaN()), b: f(math.NaN()), want: core.BoolValue(false)},
		{
			p: core.ArrayGetByte, a: core.ArrayValue(&core.Array{Element: core.KindByte, Bytes: []byte{255}}), b: i(0),
			want: i(255),
		},
		{
			p: core.ArrayGetI64, a: core.ArrayValue(&core.Array{Element: core.KindI64, I64: []int64{1}}), b: i(-1),
			fault: core.Bounds,
		},
	} {
		if got, fault := c.p.Apply(c.a, c.b); fault != c.fault || fault == core.NoFault && !got.Equal(c.want) {
			t.Errorf("%v on %v and %v gives %v, %v", c.p, c.a, c.b, got, fault)
		}
	}
}
