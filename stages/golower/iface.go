package golower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// This file lowers interfaces. The variant of one names its dynamic type, so a type
// assertion is decided for each variant by go/types. An interface that holds a nil pointer
// is a variant like any other, and is not nil.

type (
	// boxKind's payload is the value.
	boxKind struct{ typ types.Type }
	// staticBoxKind's payload is that of a pointer to its content.
	staticBoxKind struct {
		typ     types.Type
		content *staticPlace
	}
)

func (boxKind) label() string       { return "Box" }
func (staticBoxKind) label() string { return "StaticBox" }

// dynamicType returns the canonical type in an interface of one variant. It is nil for nil,
// and for an interface of the caller's.
func dynamicType(one value) types.Type {
	switch kind := one.kind().(type) {
	case boxKind:
		return kind.typ
	case staticBoxKind:
		return kind.typ
	}
	return nil
}

func (b *builder) unbox(one value) value {
	if static, ok := one.kind().(staticBoxKind); ok {
		return b.loadStatic(static.content, one.parts)
	}
	return one.parts[0]
}

func (b *builder) lowerTypeAssert(v *ssa.TypeAssert) value {
	return b.match(b.valueOf(v.X), func(one value) value {
		asserted := b.assert(one, v.AssertedType)
		if v.CommaOk {
			return asserted
		}
		b.require(asserted.parts[1].operand, func() { b.panicOnAssertion(v, one) })
		return asserted.parts[0]
	})
}

// assert is x.(t) for an interface of one variant. It gives the value and whether it is one.
func (b *builder) assert(one value, t types.Type) value {
	if one.kind() == (hostInterfaceKind{}) {
		b.mustName(t)
		return b.fromHostIfThere(t, code("a.(%s)", b.glue.name(t)), one.parts[0].operand)
	}
	dynamic := dynamicType(one)
	wanted, wantsInterface := t.Underlying().(*types.Interface)
	switch {
	case dynamic == nil:
	case wantsInterface && types.Implements(dynamic, wanted):
		return record(one, b.plain(truth(true)))
	case types.Identical(dynamic, t):
		return record(b.unbox(one), b.plain(truth(true)))
	}
	return record(b.zero(t), b.plain(truth(false)))
}

// invoke calls a method of an interface.
func (b *builder) invoke(receiver value, declaredIn *types.Package, name string, args []value) value {
	return b.match(receiver, func(one value) value {
		switch one.kind().(type) {
		case nilKind:
			b.panicOnNil()
		case hostInterfaceKind:
			b.bail("a call to the method %s of a dynamic interface", name)
		}
		method := b.method(dynamicType(one), declaredIn, name)
		if method == nil {
			b.bail("an interface that the lowering cannot follow")
		}
		return b.call(method, append([]value{b.unbox(one)}, args...))
	})
}
