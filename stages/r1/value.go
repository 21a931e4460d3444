package r1

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/core"
)

// A value is known, unknown, or has parts with an unknown among them. A tuple is never
// unknown: it is split into its fields as soon as it appears. A buffer is never known:
// it is unknown, or else held as its parts. Nor is a reference (reference.go).
type value struct {
	// known is the value if local and parts are both nil.
	known core.Value
	// local holds the value when the residual runs. A tuple that has parts may have a
	// local too, and then need not be built again.
	local *local
	parts *parts
}

type parts struct {
	outline
	// fields are those of a tuple or a sum. Those of a buffer are its fill, and then the
	// element at each of its indexes.
	fields []value
	// A reference that is a place, or was one, has an object and a path in it.
	object *object
	path   *path
}

// An outline is what is known of a tuple, a sum, a held buffer or a reference, apart from its fields.
type outline struct {
	constructor uint32
	// A buffer has a length, and the indexes that have been set, in order. An object has a length too.
	length   uint32
	indexes  []uint32
	isBuffer bool

	// hasObject says that the value is an object, or has one among its parts.
	hasObject bool
	// isDistinct says that the value is a wrap that is worth a variant of its own. A buildable wrap of a
	// virtual object is not, or a slice that grows on some paths would never let them rejoin.
	isDistinct bool
	// A reference has the glue that made it, and the offers that were around its making.
	glue   *glue
	madeIn *offer
}

// fieldType returns the type of field i of a value that has type t and this outline.
func (o *outline) fieldType(t *core.Type, i int) *core.Type {
	if o.isBuffer {
		return t.ElementRead()
	}
	if o.glue != nil {
		return o.glue.Params[i]
	}
	return t.FieldsOf(o.constructor)[i]
}

func integer(n int64) value { return value{known: core.I64Value(n)} }

func (v value) isKnown() bool   { return v.local == nil && v.parts == nil }
func (v value) isUnknown() bool { return v.local != nil && v.parts == nil }
func (v value) isHeld() bool    { return v.parts != nil && v.parts.isBuffer }

func (v value) isKnownArray() bool { return v.isKnown() && v.known.Kind() == core.KindArray }

// isMerged reports whether v is unknown only because known values were merged.
func (v value) isMerged() bool { return v.isUnknown() && v.local.merged }

// outline returns v's, if v is a held buffer, a reference, a tuple, or a sum whose arm is known.
func (v value) outline() (outline, bool) {
	switch {
	case v.parts != nil:
		return v.parts.outline, true
	case v.isKnown() && (v.known.Kind() == core.KindTuple || v.known.Kind() == core.KindSum):
		return outline{constructor: v.known.Constructor()}, true
	}
	return outline{}, false
}

// fieldCount and field are for a value that has an outline.
func (v value) fieldCount() int {
	if v.parts != nil {
		return len(v.parts.fields)
	}
	return len(v.known.Fields())
}

func (v value) field(i int) value {
	if v.parts != nil {
		return v.parts.fields[i]
	}
	return value{known: v.known.Fields()[i]}
}

// element returns an element of a held buffer.
func (p *parts) element(index uint32) value {
	if i, isSet := slices.BinarySearch(p.indexes, index); isSet {
		return p.fields[1+i]
	}
	return p.fields[0]
}

// withElement returns a copy of a held buffer in which one element is different.
func (p *parts) withElement(index uint32, element value) value {
	changed := &parts{outline: p.outline}
	changed.hasObject = p.hasObject || element.hasObject()
	i, isSet := slices.BinarySearch(p.indexes, index)
	if isSet {
		changed.fields = slices.Clone(p.fields)
		changed.fields[1+i] = element
	} else {
		changed.indexes = slices.Concat(p.indexes[:i], []uint32{index}, p.indexes[i:])
		changed.fields = slices.Concat(p.fields[:1+i], []value{element}, p.fields[1+i:])
	}
	return value{parts: changed}
}

// arm returns the arm that a Bool or a sum selects, if that is known.
func (v value) arm() (int, bool) {
	if v.parts != nil {
		return int(v.parts.constructor), true
	}
	return v.known.Arm(), v.local == nil
}

// compound returns the value of type t with this outline, which keeps the slice.
func compound(t *core.Type, o outline, fields []value) value {
	if o.isBuffer || !allKnown(fields) {
		return withParts(o, fields)
	}
	if t.Kind() == core.KindTuple {
		return value{known: core.TupleValue(knownValues(fields)...)}
	}
	return value{known: core.SumValue(o.constructor, knownValues(fields)...)}
}

func withParts(o outline, fields []value) value {
	o.hasObject = anyHasObject(fields)
	return value{parts: &parts{outline: o, fields: fields}}
}

func allKnown(values []value) bool {
	return !slices.ContainsFunc(values, func(v value) bool { return !v.isKnown() })
}

func knownValues(values []value) []core.Value {
	known := make([]core.Value, len(values))
	for i, v := range values {
		known[i] = v.known
	}
	return known
}

// anyValue returns some value of a type of profile X1, for a Return that is never reached.
func anyValue(t *core.Type) core.Value {
	var fields []core.Value
	for _, field := range t.FieldsOf(0) {
		fields = append(fields, anyValue(field))
	}
	switch t.Kind() {
	case core.KindBool:
		return core.BoolValue(false)
	case core.KindI64:
		return core.I64Value(0)
	case core.KindF64:
		return core.F64Value(0)
	case core.KindTuple:
		return core.TupleValue(fields...)
	case core.KindSum:
		return core.SumValue(0, fields...)
	case core.KindArray:
		return core.ArrayValue(&core.Array{Element: t.Element().Kind()})
	default:
		return core.Value{}
	}
}

// firstUnknown returns the first unknown in v, or nil.
func (v value) firstUnknown() *local {
	if v.parts == nil {
		return v.local
	}
	for _, field := range v.parts.fields {
		if unknown := field.firstUnknown(); unknown != nil {
			return unknown
		}
	}
	return nil
}

// describe gives a short text for a report, with "_" for what is unknown.
func (v value) describe(t *core.Type) string {
	const mostFields = 4
	switch {
	case v.isUnknown():
		return "_"
	case v.isReference():
		return v.parts.glue.Operation.String()
	case v.isHeld():
		return fmt.Sprintf("[%d variables]", v.parts.length)
	case t.IsScalar(), t.Kind() == core.KindArray && t.Element().Kind() == core.KindChar:
		return v.known.String()
	case t.Kind() == core.KindArray:
		return fmt.Sprintf("[%d elements]", v.known.Array().Len())
	}
	name, constructor := "", 0
	if t.Kind() == core.KindSum {
		constructor, _ = v.arm()
		name = t.Constructors()[constructor].Name
	}
	types := t.FieldsOf(uint32(constructor))
	var texts []string
	for i, field := range types {
		if i == mostFields || field.Depth() > 1 || t.HasArray() && v.isKnown() {
			texts = append(texts, "...")
			break
		}
		texts = append(texts, v.field(i).describe(field))
	}
	if name != "" && len(types) == 0 {
		return fmt.Sprintf("%.40s", name)
	}
	return fmt.Sprintf("%.40s(%s)", name, strings.Join(texts, ", "))
}
