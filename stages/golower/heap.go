package golower

import (
	"go/types"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file has the forms that a reference takes. Whatever its form, it stands for one real Go value, on which the
// glue can do anything. A helper asks for the form only to do the same thing in a way that can be specialized.
//
//	zero       nil
//	a place    a pointer into an object that the function has allocated
//	a wrap     a payload, with glue that makes the real value of it
//	any other  a real value, of which nothing is known

// A wrapping is one sort of wrap.
type wrapping struct {
	number  int64
	carrier *core.Type
	payload []*core.Type
}

type wrappingKey struct {
	purpose string
	typ     types.Type
}

// wrappingFor returns a sort of wrap, which is declared on first need. There is one for each purpose and type. form
// gives the body of its glue, whose first parameter is the site, or "" if it has none.
func (l *lowering) wrappingFor(key wrappingKey, t types.Type, payload []*core.Type, form func() string) *wrapping {
	key.typ = l.Canonical(key.typ)
	if l.wrappings[key] == nil {
		w := &wrapping{carrier: l.glue.Carrier(t), payload: payload}
		function := glue.Key{Operation: core.OpWrap, Purpose: code("%d", len(l.wrappings)), Text: form()}
		if function.Text == "" {
			function.Text = `panic("this value has no real form")`
		}
		w.number = l.glue.Function(function, slices.Concat(givesInteger, payload), []*core.Type{w.carrier})
		l.wrappings[key] = w
	}
	return l.wrappings[key]
}

func noForm() string { return "" }

func integers(count int) []*core.Type { return slices.Repeat(givesInteger, count) }

func (b *builder) wrap(w *wrapping, site operand, payload ...operand) operand {
	return b.operateAs(w.carrier, core.OpWrap, slices.Concat(value{integer(w.number), site}, payload)...)
}

// unwrap returns the site and the payload of a reference that is of this sort.
func (b *builder) unwrap(w *wrapping, reference operand) (site operand, payload value) {
	all := slices.Concat(givesInteger, w.payload)
	fields := b.fieldsOf(b.operateAs(core.TupleOf(all...), core.OpUnwrap, integer(w.number), reference), all)
	return fields[0], fields[1:]
}

// A subject is a reference whose form has been asked for.
type subject struct {
	reference, kind operand
}

func (b *builder) examine(reference operand) subject {
	return subject{reference, b.operateAs(core.I64, core.OpKind, reference)}
}

func (b *builder) isZero(s subject) operand  { return b.same(s.kind, integer(core.KindOfZero)) }
func (b *builder) isOther(s subject) operand { return b.same(s.kind, integer(core.KindOfOther)) }

func (b *builder) isAnyWrap(s subject) operand { return b.less(integer(core.KindOfZero), s.kind) }

func (b *builder) isWrap(s subject, w *wrapping) operand { return b.same(s.kind, integer(w.number)) }

// whenWrap is [builder.when] for a reference that is of one sort.
func (b *builder) whenWrap(s subject, w *wrapping, path func(payload value) value) {
	b.when(b.isWrap(s, w), func() value {
		_, payload := b.unwrap(w, s.reference)
		return path(payload)
	})
}

func (b *builder) isPlace(reference operand) operand {
	return b.operateAs(core.Bool, core.OpHolds, reference, integer(0))
}

// areKnown asks whether some sizes or indexes of local memory are known. It asks of a new object, which is a place.
func (b *builder) areKnown(numbers ...operand) operand {
	place, all := b.allocate(glue.Nothing), integer(1)
	for _, n := range numbers {
		all = b.apply(core.I64And, all, b.operate(core.OpBoolToI64, b.operateAs(core.Bool, core.OpHolds, place, n)))
	}
	return b.same(all, integer(1))
}

// isNil is `reference == nil`. No wrap is nil, but for a view and a roomy slice.
func (b *builder) isNil(reference operand, t types.Type) operand {
	t = b.glue.CarriedAs(t)
	return b.helpToRead(helper{name: "is nil", typ: t, results: givesBool, body: func(b *builder, args value) value {
		s := b.examine(args[0])
		b.giveIf(b.isZero(s), truth(true))
		b.giveIf(b.isPlace(s.reference), truth(false))
		if gotype.IsA[*types.Slice](t) {
			b.whenRoomy(s, gotype.ElementOf(t), func() value { return value{truth(true)} })
			b.whenView(s, gotype.ElementOf(t), func(array operand) value {
				return value{b.pure(core.Bool, "return a == nil", array)}
			})
		}
		b.giveIf(b.not(b.isOther(s)), truth(false))
		return value{b.pure(core.Bool, "return a == nil", s.reference)}
	}}, reference)[0]
}
