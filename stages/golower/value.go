package golower

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// A form is one of the ways in which a Go value is held.
type form uint8

const (
	// A record is a struct, an array, or several results.
	recordForm form = iota
	// A plain value is one Core value.
	plainForm
	// A reference is a pointer, slice, map, interface or function.
	referenceForm
	// A lost value is one that Core does not hold, such as a channel. It can be copied
	// about, and whatever looks at it bails.
	lostForm
)

// A value is a Go value at one place in the Core program. The zero value is an empty record.
type value struct {
	form form
	// typ is the type of a plain value.
	typ *core.Type
	// operand holds a plain value, or a reference of several variants, as a sum.
	operand core.Operand
	// parts are those of a record, or the payload of a reference of one variant.
	parts []value
	// variants are what a reference may be, in order of their numbers.
	variants []*variant
	// reason says what a lost value is.
	reason string
}

// A shape is a value whose operands and payload do not count.
type shape = value

// A variant is one thing that a reference can be.
type variant struct {
	number int
	kind   kind
	// payload is the shape of what a reference of this variant carries.
	payload slot
}

// A kind tells one variant from another, and knows what to do with its payload. It is
// comparable, and each type in it is canonical.
type kind interface {
	// label names the kind in Core.
	label() string
}

// nilKind is nil, of any type.
type nilKind struct{}

func (nilKind) label() string { return "Nil" }

// opaqueKind is a reference that is not nil, and of which no more is known.
type opaqueKind struct{ reason string }

func (opaqueKind) label() string { return "Opaque" }

func record(parts ...value) value { return value{form: recordForm, parts: parts} }

func lost(format string, args ...any) value {
	return value{form: lostForm, reason: fmt.Sprintf(format, args...)}
}

// part returns a part of a record. All the parts of a lost value are lost.
func (v value) part(i int) value {
	if v.form == lostForm {
		return v
	}
	return v.parts[i]
}

func (b *builder) plain(operand core.Operand) value {
	return value{form: plainForm, typ: b.draft.typeOf(operand), operand: operand}
}

func (b *builder) plains(operands ...core.Operand) []value {
	values := make([]value, len(operands))
	for i, operand := range operands {
		values[i] = b.plain(operand)
	}
	return values
}

// look returns the operand of a number, a bool or a string.
func (b *builder) look(v value) core.Operand {
	b.mustHold(v)
	return v.operand
}

func (b *builder) mustHold(v value) {
	if v.form == lostForm {
		b.bail("%s", v.reason)
	}
}

func (l *lowering) variantOf(k kind) *variant {
	if l.variants[k] == nil {
		l.variants[k] = &variant{number: len(l.variants), kind: k}
	}
	return l.variants[k]
}

// refer makes a reference of one variant.
func (l *lowering) refer(k kind, payload ...value) value {
	v := l.variantOf(k)
	l.widen(&v.payload, withoutVariant(record(payload...), v))
	return value{form: referenceForm, variants: []*variant{v}, parts: payload}
}

func (l *lowering) null() value { return l.refer(nilKind{}) }

// withoutVariant loses each part of a payload that can hold its own variant, since a
// type of Core cannot hold itself.
func withoutVariant(s shape, own *variant) shape {
	if s.form == recordForm {
		parts := make([]shape, len(s.parts))
		for i, part := range s.parts {
			parts[i] = withoutVariant(part, own)
		}
		return record(parts...)
	}
	held := map[*variant]bool{}
	addVariants(held, s)
	if held[own] {
		return lost("an interface or a method value that holds another of its own kind")
	}
	return s
}

// addVariants adds to a set the variants that a shape or a value holds, also within payloads.
// A value's own payload counts, since it may hold what is lost in its variant's.
func addVariants(set map[*variant]bool, s shape) {
	for _, part := range s.parts {
		addVariants(set, part)
	}
	for _, v := range s.variants {
		if !set[v] {
			set[v] = true
			addVariants(set, v.payload.shape)
		}
	}
}

// A slot is where values meet. Its shape covers all that have arrived.
type slot struct {
	reached bool
	shape   shape
}

func (s *slot) add(v value) (grew bool) {
	switch {
	case !s.reached:
		s.reached, s.shape = true, v
	case !covers(s.shape, v):
		s.shape = union(s.shape, v)
	default:
		return false
	}
	return true
}

// widen makes a slot cover a value.
func (l *lowering) widen(s *slot, v value) {
	if s.add(v) {
		l.grew = true
	}
}

// covers reports whether s has room for v, a value of the same Go type.
func covers(s shape, v value) bool {
	switch {
	case s.form == lostForm:
		return true
	case v.form == lostForm:
		return false
	case s.form == recordForm:
		return slices.EqualFunc(s.parts, v.parts, covers)
	}
	missing := func(one *variant) bool { return !slices.Contains(s.variants, one) }
	return !slices.ContainsFunc(v.variants, missing)
}

// union returns the least shape that covers two.
func union(s, t shape) shape {
	switch {
	case s.form == lostForm || s.form == plainForm && t.form == plainForm:
		return s
	case t.form == lostForm:
		return t
	case s.form == recordForm:
		parts := make([]shape, len(s.parts))
		for i := range parts {
			parts[i] = union(s.parts[i], t.parts[i])
		}
		return record(parts...)
	}
	variants := slices.SortedFunc(slices.Values(slices.Concat(s.variants, t.variants)), byNumber)
	return shape{form: referenceForm, variants: slices.Compact(variants)}
}

func byNumber(a, b *variant) int { return cmp.Compare(a.number, b.number) }

// typesOf lists the Core values that hold a value of a shape.
func typesOf(s shape) []*core.Type {
	switch {
	case s.form == plainForm:
		return []*core.Type{s.typ}
	case s.form == lostForm:
		return nil
	case len(s.variants) == 1:
		return typesOf(s.variants[0].payload.shape)
	case s.form == referenceForm:
		return []*core.Type{sumOf(s.variants)}
	}
	var all []*core.Type
	for _, part := range s.parts {
		all = append(all, typesOf(part)...)
	}
	return all
}

func sumOf(variants []*variant) *core.Type {
	constructors := make([]core.Constructor, len(variants))
	for i, v := range variants {
		name := fmt.Sprintf("%s%d", v.kind.label(), v.number)
		constructors[i] = core.Constructor{Name: name, Fields: typesOf(v.payload.shape)}
	}
	return core.SumOf("Reference", constructors...)
}

// flatten gives the Core values that hold v in a shape that covers it.
func (b *builder) flatten(v value, s shape) []core.Operand {
	switch {
	case s.form == plainForm:
		return []core.Operand{v.operand}
	case s.form == lostForm:
		return nil
	case len(s.variants) == 1:
		return b.flatten(record(v.parts...), s.variants[0].payload.shape)
	case s.form == referenceForm:
		return []core.Operand{b.inject(v, s.variants)}
	}
	var all []core.Operand
	for i, part := range s.parts {
		all = append(all, b.flatten(v.part(i), part)...)
	}
	return all
}

// inject gives a reference as a sum over variants that include its own.
func (b *builder) inject(v value, variants []*variant) core.Operand {
	if len(v.variants) == len(variants) {
		return v.operand
	}
	sum := sumOf(variants)
	return b.matchAny(v, func(one value) value {
		own := one.variants[0]
		return b.plain(b.let(sum, core.RValue{
			Kind: core.Construct, Sum: sum, Index: uint32(slices.Index(variants, own)),
			Args: b.flatten(record(one.parts...), own.payload.shape),
		}))
	}).operand
}

// rebuild is the reverse of [builder.flatten].
func rebuild(s shape, operands []core.Operand) value {
	return rebuildFrom(s, &operands)
}

func rebuildFrom(s shape, rest *[]core.Operand) value {
	v := value{form: s.form, typ: s.typ, variants: s.variants, reason: s.reason}
	switch {
	case s.form == lostForm:
	case len(s.variants) == 1:
		v.parts = rebuildFrom(s.variants[0].payload.shape, rest).parts
	case s.form == recordForm:
		for _, part := range s.parts {
			v.parts = append(v.parts, rebuildFrom(part, rest))
		}
	default:
		v.operand, *rest = (*rest)[0], (*rest)[1:]
	}
	return v
}

// kind returns the kind of a reference of one variant.
func (v value) kind() kind { return v.variants[0].kind }
