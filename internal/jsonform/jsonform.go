// Package jsonform writes a value in the JSON form that users give arguments in.
package jsonform

import (
	"encoding/json"
	"math"
	"unicode/utf8"

	"github.com/nauxflow/nauxflow/core"
)

// Append appends v, which has type t. A tuple is an object if shape names its fields.
// Text is a string, unless it is not UTF-8: then it is the list of its bytes.
func Append(b []byte, v core.Value, t *core.Type, shape *core.Shape) []byte {
	switch t.Kind() {
	case core.KindUnit:
		return append(b, "null"...)
	case core.KindBuffer:
		return items(b, "[]", len(v.Fields()), func(b []byte, i int) []byte {
			return Append(b, v.Fields()[i], t.ElementRead(), shape.Part(0))
		})
	case core.KindArray:
		if a := v.Array(); a.Element == core.KindChar && utf8.Valid(a.Bytes) {
			return quote(b, string(a.Bytes))
		}
		return items(b, "[]", v.Array().Len(), func(b []byte, i int) []byte { return scalar(b, v.Array().At(i)) })
	case core.KindSum:
		c := t.Constructors()[v.Constructor()]
		b = key(append(b, '{'), c.Name)
		b = fields(b, v, c.Fields, shape.Part(int(v.Constructor())))
		return append(b, '}')
	case core.KindTuple:
		return fields(b, v, t.Fields(), shape)
	default:
		return scalar(b, v)
	}
}

func fields(b []byte, v core.Value, types []*core.Type, shape *core.Shape) []byte {
	field := func(b []byte, i int) []byte { return Append(b, v.Fields()[i], types[i], shape.Part(i)) }
	if !shape.NamesFields(len(types)) {
		return items(b, "[]", len(types), field)
	}
	return items(b, "{}", len(types), func(b []byte, i int) []byte { return field(key(b, shape.Fields[i]), i) })
}

func items(b []byte, brackets string, count int, item func([]byte, int) []byte) []byte {
	b = append(b, brackets[0])
	for i := range count {
		if i > 0 {
			b = append(b, ',')
		}
		b = item(b, i)
	}
	return append(b, brackets[1])
}

func key(b []byte, name string) []byte { return append(quote(b, name), ':') }

func quote(b []byte, text string) []byte {
	quoted, _ := json.Marshal(text)
	return append(b, quoted...)
}

// scalar writes as strings the floats that JSON has no number for, or that many of
// its readers would turn into 0.
func scalar(b []byte, v core.Value) []byte {
	if x := v.F64(); v.Kind() == core.KindF64 && (math.IsNaN(x) || math.IsInf(x, 0) || x == 0 && math.Signbit(x)) {
		return quote(b, v.String())
	}
	return append(b, v.String()...)
}
