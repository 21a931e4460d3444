package syntax

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// A typ is a Core type with the names that Core does not keep. A buffer's shape has its element's as its one part.
//
// The zero typ is unknown. Where it is wanted, any type will do. A value has it only after a mistake that has been
// reported, and then causes no further error.
type typ struct {
	*core.Type
	shape *core.Shape
}

var (
	boolType = typ{Type: core.Bool}
	i64Type  = typ{Type: core.I64}
)

func (t typ) isKnown() bool { return t.Type != nil }

func (t typ) is(kind core.Kind) bool { return t.isKnown() && t.Kind() == kind }

func (t typ) holdsBuffer() bool { return t.isKnown() && t.HasBuffer() }

func (t typ) String() string {
	switch {
	case t.shape != nil && t.shape.Name != "":
		return t.shape.Name
	case t.fieldNames() != nil:
		return t.listFields()
	case t.is(core.KindBuffer):
		return "Buffer<" + t.field(0).String() + ">"
	default:
		return t.Type.String()
	}
}

func (t typ) listFields() string {
	return fmt.Sprintf("{ %.200s }", strings.Join(t.fieldNames(), ", "))
}

func (t typ) fieldNames() []string {
	if t.shape == nil {
		return nil
	}
	return t.shape.Fields
}

func (t typ) field(i int) typ { return typ{t.Fields()[i], t.shape.Part(i)} }

// element returns the type that reading an array or a buffer gives.
func (t typ) element() typ { return typ{t.ElementRead(), t.shape.Part(0)} }

func (t typ) constructorFields(constructor int) []typ {
	fields := make([]typ, len(t.Constructors()[constructor].Fields))
	for i, field := range t.Constructors()[constructor].Fields {
		fields[i] = typ{field, t.shape.Part(constructor).Part(i)}
	}
	return fields
}

func allKnown(types []typ) bool {
	return !slices.ContainsFunc(types, func(t typ) bool { return !t.isKnown() })
}

func coreTypesOf(parts []typ) []*core.Type {
	var types []*core.Type
	for _, part := range parts {
		types = append(types, part.Type)
	}
	return types
}

// shapeOf returns the shape of something made of these parts, or nil if none of them has one.
func shapeOf(parts ...typ) *core.Shape {
	if !slices.ContainsFunc(parts, func(t typ) bool { return t.shape != nil }) {
		return nil
	}
	shape := &core.Shape{}
	for _, part := range parts {
		shape.Parts = append(shape.Parts, part.shape)
	}
	return shape
}

func partsOf(s *core.Shape) []*core.Shape {
	if s == nil {
		return nil
	}
	return s.Parts
}

// A shapeMerger compares the shapes of two types that are equal in Core. Shapes share their parts, so it remembers
// each pair.
type shapeMerger map[[2]*core.Shape]merged

// merged is a shape with the names of two others, or else a pair of records in them whose fields differ.
type merged struct {
	shape *core.Shape
	clash *[2]*core.Shape
}

// merge lets a plain tuple stand for any record, at any depth, but not one record for another with other fields.
func (m shapeMerger) merge(a, b *core.Shape) merged {
	switch {
	case a == nil:
		return merged{shape: b}
	case b == nil || a == b:
		return merged{shape: a}
	}
	pair := [2]*core.Shape{a, b}
	result, done := m[pair]
	if !done {
		result = m.mergeAnew(a, b)
		m[pair] = result
	}
	return result
}

func (m shapeMerger) mergeAnew(a, b *core.Shape) merged {
	if a.Fields != nil && b.Fields != nil && !slices.Equal(a.Fields, b.Fields) {
		return merged{clash: &[2]*core.Shape{a, b}}
	}
	both := core.Shape{Name: a.Name, Fields: a.Fields}
	if a.Fields == nil && b.Fields != nil {
		both.Name, both.Fields = b.Name, b.Fields
	}
	for i := range max(len(a.Parts), len(b.Parts)) {
		part := m.merge(a.Part(i), b.Part(i))
		if part.clash != nil {
			return part
		}
		both.Parts = append(both.Parts, part.shape)
	}
	if len(both.Fields) == len(a.Fields) && slices.Equal(both.Parts, a.Parts) {
		return merged{shape: a}
	}
	return merged{shape: &both}
}

// expect reports an error unless a value of type got may stand where want is needed. It returns want, with any names
// that got adds to it.
func (c *compiler) expect(at span, what string, got, want typ) typ {
	switch {
	case !want.isKnown():
		return got
	case !got.isKnown():
		return want
	case !got.Equal(want.Type):
		c.report(at, mismatch(what, got, want).Try("%s", conversionHint(got, want)))
		return want
	}
	both := c.shapes.merge(want.shape, got.shape)
	if both.clash != nil {
		c.report(at, recordMismatch(what, got, want, typ{shape: both.clash[1]}, typ{shape: both.clash[0]}))
		return want
	}
	return typ{want.Type, both.shape}
}

func mismatch(what string, got, want typ) diag.Diagnostic {
	return diag.New(core.TypeMismatch, "%s has type %s, where %s is needed", what, got, want)
}

// recordMismatch describes two types that differ only in a pair of records, which may lie deep within them.
func recordMismatch(what string, got, want, gotRecord, wantRecord typ) diag.Diagnostic {
	d := mismatch(what, got, want)
	if gotRecord.shape != got.shape {
		d.Message = fmt.Sprintf("%s has type %s, with %s in it where %s has %s", what, got, gotRecord, want, wantRecord)
	}
	return d.Try("a record with the fields %s is not one with %s: make a new record, field by field",
		gotRecord.listFields(), wantRecord.listFields())
}

func conversionHint(got, want typ) string {
	isArrayOf := func(t typ, element *core.Type) bool { return t.is(core.KindArray) && t.Element() == element }
	switch {
	case got.Type == core.I64 && want.Type == core.F64:
		return "write a float with a point, like 1.0, or convert with to_f64(n)"
	case got.Type == core.F64 && want.Type == core.I64:
		return "convert with to_i64(x), which drops the fraction"
	case got.is(core.KindBuffer) && want.is(core.KindArray):
		return fmt.Sprintf("%s is read-only: write %s for an array that make gives", want, got)
	case isArrayOf(got, core.Char) && isArrayOf(want, core.Byte):
		return "convert with bytes_of(text)"
	case isArrayOf(got, core.Byte) && isArrayOf(want, core.Char):
		return "convert with text_of(bytes)"
	default:
		return fmt.Sprintf("give it a value of type %s", want)
	}
}
