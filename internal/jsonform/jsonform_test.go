package jsonform_test

import (
	"math"
	"testing"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/jsonform"
)

func TestEachKindOfValue(t *testing.T) {
	one, float := core.I64Value(1), core.F64Value
	pair := core.TupleOf(core.I64, core.Unit)
	sum := core.SumOf("S", core.Constructor{Name: "A"}, core.Constructor{Name: `B"`, Fields: []*core.Type{core.I64}})
	floats := &core.Array{Element: core.KindF64, F64: []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(-1)}}
	for _, c := range []struct {
		value core.Value
		typ   *core.Type
		shape *core.Shape
		want  string
	}{
		{float(1.5), core.F64, nil, `1.5`},
		{core.ArrayValue(floats), core.ArrayOf(core.F64, 0), nil, `[0.0,"-0.0","nan","-inf"]`},
		{core.TupleValue(one, core.Value{}), pair, nil, `[1,null]`},
		{core.TupleValue(one, core.Value{}), pair, &core.Shape{Fields: []string{"n", "u"}}, `{"n":1,"u":null}`},
		{core.SumValue(1, one), sum, nil, `{"B\"":[1]}`},
		{core.TextValue("é\n"), core.Text, nil, `"é\n"`},
		{core.TextValue("a\xff"), core.Text, nil, `[97,255]`},
		{core.BufferValue(one, one), core.BufferOf(core.Byte), nil, `[1,1]`},
	} {
		if got := string(jsonform.Of(c.value, c.typ, c.shape)); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
