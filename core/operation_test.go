package core_test

import (
	"math"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/core"
)

func TestOperationsTakeOnlyTheirTypes(t *testing.T) {
	type types = []*core.Type
	i64, f64, text := core.I64, core.F64, core.Text
	octets, byteBuffer, handle := core.ArrayOf(core.Byte, 0), core.BufferOf(core.Byte), core.ForeignOf(0)
	for _, c := range []struct {
		operation      *core.Operation
		args           types
		declared, want *core.Type
	}{
		{core.OpNot, types{core.Bool}, nil, core.Bool},
		{core.OpNot, types{i64}, nil, nil},
		{core.OpNot, types{floats}, nil, nil},
		{core.OpTextOf, types{core.ArrayOf(core.Byte, 5)}, nil, text},
		{core.OpTextOf, types{text}, nil, nil},
		{core.OpTextOf, types{byteBuffer}, nil, nil},

		{core.OpLen, types{text}, nil, i64},
		{core.OpLen, types{buffer}, nil, i64},
		{core.OpLen, types{octets}, nil, nil},
		{core.OpLen, types{core.TupleOf(core.Char)}, nil, nil},
		{core.OpLen, types{text, i64}, nil, nil},
		{core.OpGet, types{byteBuffer, i64}, nil, i64},
		{core.OpGet, types{text, f64}, nil, nil},
		{core.OpPeek, types{floats, i64}, nil, f64},
		{core.OpPeek, types{buffer, i64}, nil, nil},
		{core.OpTake, types{floats, i64}, nil, floats},
		{core.OpTake, types{buffer, i64}, nil, nil},
		{core.OpDrop, types{buffer, i64}, nil, nil},
		{core.OpCap, types{buffer}, nil, nil},

		{core.OpMake, types{i64, i64}, nil, buffer},
		{core.OpMake, types{i64, i64}, byteBuffer, byteBuffer},
		{core.OpMake, types{i64, i64}, octets, buffer},
		{core.OpMake, types{i64, f64}, byteBuffer, core.BufferOf(f64)},
		{core.OpMake, types{i64}, nil, nil},
		{core.OpMake, types{f64, i64}, nil, nil},
		{core.OpMake, types{i64, buffer}, nil, nil},
		{core.OpSet, types{byteBuffer, i64, i64}, nil, byteBuffer},
		{core.OpSet, types{buffer, i64}, nil, nil},
		{core.OpSet, types{octets, i64, i64}, nil, nil},
		{core.OpSet, types{buffer, f64, i64}, nil, nil},
		{core.OpSet, types{buffer, i64, f64}, nil, nil},

		{core.OpForeign, types{i64, f64, text, handle}, pair, pair},
		{core.OpForeign, types{i64, pair}, i64, nil},
		{core.OpForeign, types{i64, buffer}, i64, nil},
		{core.OpForeign, types{}, i64, nil},
		{core.OpForeign, types{f64}, i64, nil},
		{core.OpForeign, types{i64}, nil, nil},
		{core.OpForeignStep, types{i64, buffer, pair}, i64, i64},
		{core.OpForeignStep, types{i64, core.TupleOf(buffer)}, i64, nil},
		{core.OpForeignStep, types{i64}, core.TupleOf(buffer), nil},
	} {
		got := c.operation.Result(c.args, c.declared)
		if (got == nil) != (c.want == nil) || got != nil && !got.Equal(c.want) {
			t.Errorf("%s of %v, declared as %v: got %v, want %v", c.operation, c.args, c.declared, got, c.want)
		}
	}
}

func TestOperationsOnEdgeValues(t *testing.T) {
	type values = []core.Value
	n, f, b, text := core.I64Value, core.F64Value, core.BoolValue, core.TextValue
	bufferOf := core.BufferValue
	whole := &core.Array{Element: core.KindI64, I64: []int64{10, 11, 12}}
	view := func(from, to int) core.Value { return core.ArrayValue(whole.View(from, to)) }
	negativeZero := math.Copysign(0, -1)

	for _, c := range []struct {
		operation string
		args      values
		want      core.Value
	}{
		{"wrapping_div", values{n(math.MinInt64), n(-1)}, n(math.MinInt64)},
		{"wrapping_rem", values{n(-7), n(2)}, n(-1)},
		{"unsigned_div", values{n(-1), n(2)}, n(math.MaxInt64)},
		{"unsigned_rem", values{n(-1), n(10)}, n(5)},
		{"unsigned_less", values{n(1), n(-1)}, b(true)},
		{"unsigned_less", values{n(1), n(1)}, b(false)},
		{"unsigned_to_f64", values{n(-1)}, f(1 << 64)},
		{"not", values{b(true)}, b(false)},
		{"not", values{b(false)}, b(true)},
		{"bool_equal", values{b(false), b(false)}, b(true)},
		{"bool_equal", values{b(true), b(false)}, b(false)},
		{"bool_to_i64", values{b(true)}, n(1)},
		{"float_min", values{f(0), f(negativeZero)}, f(negativeZero)},
		{"float_max", values{f(1), f(math.NaN())}, f(math.NaN())},
		{"text_equal", values{text("a"), text("ab")}, b(false)},
		{"text_less", values{text("a"), text("ab")}, b(true)},
		{"text_less", values{text("a"), text("a")}, b(false)},
		{"text_join", values{text("a"), text("\xff")}, text("a\xff")},
		{"len", values{text("é")}, n(2)},
		{"len", values{bufferOf(n(1))}, n(1)},
		{"get", values{text("\xff"), n(0)}, n(255)},
		{"get", values{bufferOf(n(5), n(6)), n(1)}, n(6)},
		{"cap", values{view(1, 2)}, n(2)},
		{"clip", values{view(1, 2)}, core.ArrayValue(&core.Array{Element: core.KindI64, I64: []int64{11}})},
		{"take", values{view(1, 2), n(2)}, view(1, 3)},
		{"drop", values{view(0, 2), n(2)}, view(2, 2)},
		{"make", values{n(2), n(257)}, bufferOf(n(257), n(257))},
		{"set", values{bufferOf(n(5), n(6)), n(1), n(-1)}, bufferOf(n(5), n(-1))},
		{"utf8.DecodeRuneInString", values{text("\xff")}, core.TupleValue(n(0xfffd), n(1))},
		{"bits.Len8", values{n(0x101)}, n(1)},
	} {
		got, fault := core.OperationNamed(c.operation).Apply(c.args, buffer)
		if fault != core.NoFault || !got.Equal(c.want) {
			t.Errorf("%s%v: got %v, %v, want %v", c.operation, c.args, got, fault, c.want)
		}
	}
	if got, _ := core.OpMake.Apply(values{n(1), n(257)}, core.BufferOf(core.Byte)); !got.Equal(bufferOf(n(1))) {
		t.Errorf("a buffer of Byte holds %v", got)
	}

	for _, c := range []struct {
		operation *core.Operation
		args      values
		want      core.Fault
	}{
		{core.OpWrappingDiv, values{n(1), n(0)}, core.DivisionByZero},
		{core.OpGet, values{text("a"), n(1)}, core.Bounds},
		{core.OpGet, values{bufferOf(n(1)), n(-1)}, core.Bounds},
		{core.OpTake, values{view(1, 2), n(3)}, core.Bounds},
		{core.OpTake, values{view(1, 2), n(-1)}, core.Bounds},
		{core.OpTake, values{core.ArrayValue(text("ab").Array().View(0, 1)), n(2)}, core.Bounds},
		{core.OpDrop, values{view(0, 1), n(2)}, core.Bounds},
		{core.OpMake, values{n(-1), n(0)}, core.Bounds},
		{core.OpMake, values{n(core.MaxBufferLength + 1), n(0)}, core.Bounds},
		{core.OpSet, values{bufferOf(n(1)), n(1), n(0)}, core.Bounds},
	} {
		if _, got := c.operation.Apply(c.args, buffer); got != c.want {
			t.Errorf("%s%v raises %v, want %v", c.operation, c.args, got, c.want)
		}
	}
}

func TestOperationsCostWhatTheyScanOrMake(t *testing.T) {
	long, n := core.TextValue(strings.Repeat("a", 80)), core.I64Value
	for _, c := range []struct {
		operation *core.Operation
		args      []core.Value
		want      uint64
	}{
		{core.OpTextJoin, []core.Value{long, long}, 20},
		{core.OpGet, []core.Value{long, n(0)}, 0},
		{core.OpUnsignedLess, []core.Value{n(800), n(0)}, 0},
		{core.OpMake, []core.Value{n(800), n(0)}, 100},
		{core.OpMake, []core.Value{n(-1), n(0)}, 0},
	} {
		if got := c.operation.Cost(c.args); got != c.want {
			t.Errorf("%s%v costs %d, want %d", c.operation, c.args, got, c.want)
		}
	}
}
