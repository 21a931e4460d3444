package r1

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/core"
)

// A value is known, unknown, or a tuple or constructor with an unknown in it.
// A tuple is never unknown: it is split into its fields as soon as it appears.
type value struct {
	// known is the value if local and parts are both nil.
	known core.Value
	// local holds the value when the residual runs. A value that has parts may
	// have a local too, and then need not be built again.
	local *local
	parts *parts
}

type parts struct {
	constructor uint32
	fields      []value
}

func (v value) isKnown() bool { return v.local == nil && v.parts == nil }

// field returns a field of a tuple, or of a sum whose arm is known.
func (v value) field(i int) value {
	if v.parts != nil {
		return v.parts.fields[i]
	}
	return value{known: v.known.Fields()[i]}
}

// arm returns the arm that a Bool or a sum selects, if that is known.
func (v value) arm() (int, bool) {
	if v.parts != nil {
		return int(v.parts.constructor), true
	}
	return v.known.Arm(), v.local == nil
}

// compound returns a value of a tuple or sum type, which keeps the slice.
func compound(t *core.Type, constructor uint32, fields []value) value {
	if slices.ContainsFunc(fields, func(v value) bool { return !v.isKnown() }) {
		return value{parts: &parts{constructor, fields}}
	}
	known := make([]core.Value, len(fields))
	for i, field := range fields {
		known[i] = field.known
	}
	if t.Kind() == core.KindTuple {
		return value{known: core.TupleValue(known...)}
	}
	return value{known: core.SumValue(constructor, known...)}
}

// anyValue returns some value of a type, for a Return that is never reached.
func anyValue(t *core.Type) core.Value {
	fields := func() (all []core.Value) {
		for _, field := range t.FieldsOf(0) {
			all = append(all, anyValue(field))
		}
		return all
	}
	switch t.Kind() {
	case core.KindBool:
		return core.BoolValue(false)
	case core.KindI64:
		return core.I64Value(0)
	case core.KindF64:
		return core.F64Value(0)
	case core.KindTuple:
		return core.TupleValue(fields()...)
	case core.KindSum:
		return core.SumValue(0, fields()...)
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
		if !field.isKnown() {
			return field.firstUnknown()
		}
	}
	return nil
}

// describe gives a short text for a report, with "_" for what is unknown.
func (v value) describe(t *core.Type) string {
	const most = 4
	switch {
	case v.parts == nil && v.local != nil:
		return "_"
	case t.Kind() == core.KindArray:
		return fmt.Sprintf("[%d elements]", v.known.Array().Len())
	case t.IsScalar():
		return v.known.String()
	}
	name, constructor := "", 0
	if t.Kind() == core.KindSum {
		constructor, _ = v.arm()
		name = t.Constructors()[constructor].Name
	}
	types := t.FieldsOf(uint32(constructor))
	var texts []string
	for i, field := range types {
		if i == most || field.Depth() > 1 || t.HasArray() && v.isKnown() {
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
