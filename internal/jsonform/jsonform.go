// Package jsonform writes a value in the JSON form that users give arguments in.
package jsonform

import (
	"bytes"
	"math"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/nauxflow/nauxflow/core"
)

// Of returns v, which has type t, on one line. A tuple is an object if shape names its fields.
// Text is a string, unless it is not UTF-8: then it is the list of its bytes.
func Of(v core.Value, t *core.Type, shape *core.Shape) []byte {
	var out bytes.Buffer
	// Names come from a bundle, and may be anything.
	w := writer{jsontext.NewEncoder(&out, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true),
		jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true))}
	w.value(v, t, shape)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// A writer cannot fail: it writes to memory, its tokens are in order, and no type nests as deep as its limit.
type writer struct{ encoder *jsontext.Encoder }

func (w writer) token(t jsontext.Token) { _ = w.encoder.WriteToken(t) }

func (w writer) value(v core.Value, t *core.Type, shape *core.Shape) {
	switch t.Kind() {
	case core.KindBuffer:
		w.list(len(v.Fields()), func(i int) { w.value(v.Fields()[i], t.ElementRead(), shape.Part(0)) })
	case core.KindArray:
		if a := v.Array(); a.Element == core.KindChar && utf8.Valid(a.Bytes) {
			w.token(jsontext.String(string(a.Bytes)))
			return
		}
		w.list(v.Array().Len(), func(i int) { w.scalar(v.Array().At(i)) })
	case core.KindSum:
		c := t.Constructors()[v.Constructor()]
		w.token(jsontext.BeginObject)
		w.token(jsontext.String(c.Name))
		w.fields(v, c.Fields, shape.Part(int(v.Constructor())))
		w.token(jsontext.EndObject)
	case core.KindTuple:
		w.fields(v, t.Fields(), shape)
	default:
		w.scalar(v)
	}
}

func (w writer) fields(v core.Value, types []*core.Type, shape *core.Shape) {
	field := func(i int) { w.value(v.Fields()[i], types[i], shape.Part(i)) }
	if !shape.NamesFields(len(types)) {
		w.list(len(types), field)
		return
	}
	w.token(jsontext.BeginObject)
	for i := range types {
		w.token(jsontext.String(shape.Fields[i]))
		field(i)
	}
	w.token(jsontext.EndObject)
}

func (w writer) list(count int, item func(int)) {
	w.token(jsontext.BeginArray)
	for i := range count {
		item(i)
	}
	w.token(jsontext.EndArray)
}

// scalar writes as strings the floats that JSON has no number for, or that many of
// its readers would turn into 0.
func (w writer) scalar(v core.Value) {
	switch x := v.F64(); {
	case v.Kind() == core.KindBool:
		w.token(jsontext.Bool(v.Bool()))
	case v.Kind() == core.KindI64:
		w.token(jsontext.Int(v.I64()))
	case v.Kind() != core.KindF64:
		w.token(jsontext.Null)
	case math.IsNaN(x) || math.IsInf(x, 0) || x == 0 && math.Signbit(x):
		w.token(jsontext.String(v.String()))
	default:
		_ = w.encoder.WriteValue(jsontext.Value(v.String())) // in Core's spelling, where a whole float ends in .0
	}
}
