package golower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/idiom"
	"github.com/nauxflow/nauxflow/internal/gosrc/reflection"
)

// This file lowers interfaces. All the work is done on empty ones, whose wraps are a box and a static value. One with
// methods is static too, or is a wrap of an empty one. A box of a nil pointer is a box like any other, and is not nil.

// A box is the wrap of an empty interface that holds a type. Its payload is the value.
type box struct {
	*wrapping
	typ types.Type
	// described is set if it holds a reflect.Type. There is a box for each type that is described, with no payload.
	described types.Type
}

func (l *lowering) boxOf(t types.Type) *box {
	t, count := l.Canonical(t), len(l.wrappings)
	payload := l.glue.CoreTypes(t)
	found := &box{typ: t, wrapping: l.wrappingFor(wrappingKey{"box", t}, anyType, payload, func() string {
		if !l.glue.CanName(t) || gotype.Holds(t, l.glue.IsLongArray) {
			return ""
		}
		p := l.glue.NewPacker(1, 1+len(payload))
		content := p.Pack(t)
		return p.Statements.String() + "return " + content
	})}
	if len(l.wrappings) > count {
		l.boxes = append(l.boxes, found)
	}
	return found
}

// siteIfHidden returns the site of a wrap whose real form needs the name of a type.
func (b *builder) siteIfHidden(t types.Type) operand {
	if b.glue.CanName(t) {
		return buildable
	}
	const reason = "handing out a value of type %s, which the generated file cannot name"
	return integer(b.siteHere(reason, gotype.Describe(t)))
}

func (b *builder) newBox(content value, t types.Type) operand {
	if gotype.Holds(t, b.glue.IsLongArray) && b.glue.CanName(t) {
		// The glue of a wrap may not read memory, and a long array is held there.
		call := glue.Call{Operation: core.OpForeignStep, Params: list(t), Results: list(anyType)}
		call.Expression = formatted(b.glue.Name(anyType) + "(%s)")
		return b.inGo(call, content)[0]
	}
	return b.wrap(b.boxOf(t).wrapping, b.siteIfHidden(t), content...)
}

// unbox gives the content of an empty interface that holds a type, and is not real. target is from caseOf.
func (b *builder) unbox(x, target operand, t types.Type) value {
	results := b.glue.CoreTypes(t)
	return b.helpToRead(helper{name: "unbox", typ: t, results: results, body: func(b *builder, args value) value {
		b.whenStatic(b.examine(args[0]), anyType, func(at cells) value {
			return b.load(b.staticPointer(b.rowIn(args[1], at), t), t)
		})
		_, content := b.unwrap(b.boxOf(t).wrapping, args[0])
		return content
	}}, x, target)
}

// narrowed is the wrap of an interface with methods. Its payload is an empty one that is not nil.
func (l *lowering) narrowed(t types.Type) *wrapping {
	return l.wrappingFor(wrappingKey{"narrowed", t}, t, l.glue.CoreTypes(anyType), func() string {
		if !l.glue.CanName(t) {
			return ""
		}
		return code("return b.(%s)", l.glue.Name(t))
	})
}

// toAny converts an interface of type t to an empty one.
func (b *builder) toAny(x operand, t types.Type) operand {
	if gotype.IsEmptyInterface(t) {
		return x
	}
	results := b.glue.CoreTypes(anyType)
	return b.helpToRead(helper{name: "to any", typ: t, results: results, body: func(b *builder, args value) value {
		s := b.examine(args[0])
		b.when(b.isZero(s), func() value { return b.zero(anyType) })
		b.whenWrap(s, b.narrowed(t), func(payload value) value { return payload })
		b.when(b.isWrap(s, b.statics(t)), func() value {
			site, payload := b.unwrap(b.statics(t), s.reference)
			return value{b.wrap(b.statics(anyType), site, payload...)}
		})
		return value{b.pure(results[0], "return a", s.reference)}
	}}, x)[0]
}

// fromAny converts an empty interface to one of type t, whose methods it has unless it is nil.
func (b *builder) fromAny(x operand, t types.Type) operand {
	if gotype.IsEmptyInterface(t) {
		return x
	}
	results := b.glue.CoreTypes(t)
	return b.helpToRead(helper{name: "from any", typ: t, results: results, body: func(b *builder, args value) value {
		if b.glue.CanName(t) {
			b.when(b.isOther(b.examine(args[0])), func() value {
				return value{b.pure(results[0], code("v, _ := a.(%s)\nreturn v", b.glue.Name(t)), args[0])}
			})
		}
		b.when(b.isNil(args[0], anyType), func() value { return b.zero(t) })
		return value{b.wrap(b.narrowed(t), args[1], args[0])}
	}}, x, b.siteIfHidden(t))[0]
}

// eachBox writes a path for each of the boxes that pass a test, of which number must be one.
func (b *builder) eachBox(number operand, test func(types.Type) bool, path func(t types.Type) value) value {
	var numbers []int64
	var held []types.Type
	for _, box := range b.boxes {
		if test(box.typ) {
			numbers, held = append(numbers, box.number), append(held, box.typ)
		}
	}
	return b.search(number, numbers, func(i int) value { return path(held[i]) })
}

// holdsSuch reports whether the number of a case is that of a box whose type passes a test. The name and the type tell
// the tests apart.
func (b *builder) holdsSuch(number operand, name string, typ types.Type, test func(types.Type) bool) operand {
	h := helper{name: name, typ: typ, results: givesBool, isDispatch: true}
	h.body = func(b *builder, args value) value {
		// The answer changes only at some numbers, and is false for those of no box.
		numbers, answers := []int64{core.KindOfOther}, []bool{false}
		for _, box := range b.boxes {
			if answer := test(box.typ); answer != answers[len(answers)-1] {
				numbers, answers = append(numbers, box.number), append(answers, answer)
			}
		}
		return b.search(args[0], numbers, func(i int) value { return value{truth(answers[i])} })
	}
	return b.helpToRead(h, number)[0]
}

// bailIfReal comes before what cannot be done to an interface of which nothing is known.
func (b *builder) bailIfReal(x operand, reason string) {
	b.help(helper{name: b.here(reason), body: func(b *builder, args value) value {
		number, _ := b.caseOf(args[0], anyType)
		b.giveIf(b.not(b.same(number, integer(core.KindOfOther))))
		return b.bail("%s", reason)
	}}, x)
}

func (b *builder) lowerTypeAssert(v *ssa.TypeAssert) value {
	x, t := b.toAny(b.leafOf(v.X), v.X.Type()), v.AssertedType
	var asserted value
	switch {
	case b.glue.CanName(t):
		asserted = b.assert(x, t)
	case idiom.Recovers(v.Parent()) && b.hasOwnName(t):
		asserted = b.assertByName(x, t)
	default:
		b.bailIfReal(x, code("an assertion to the type %s, which the generated file cannot name", gotype.Describe(t)))
		asserted = b.assert(x, t)
	}
	if v.CommaOk {
		return asserted
	}
	last := len(asserted) - 1
	b.help(helper{name: b.here("assertion to"), typ: tupleOf(v.X.Type(), t), body: func(b *builder, args value) value {
		b.giveIf(args[0])
		return b.panicOnAssertion(v, args[1])
	}}, asserted[last], b.leafOf(v.X))
	return asserted[:last]
}

// assert is x.(t) for an empty interface. It gives the value and whether it is one.
func (b *builder) assert(x operand, t types.Type) value {
	results := b.glue.CoreTypes(t, boolType)
	return b.helpToRead(helper{name: "assert", typ: t, results: results, body: func(b *builder, args value) value {
		x := args[0]
		number, target := b.caseOf(x, anyType)
		if b.glue.CanName(t) {
			b.when(b.same(number, integer(core.KindOfOther)), func() value {
				return b.calculate("%s.("+b.glue.Name(t)+")", list(anyType), tupleOf(t, boolType), args)
			})
		}
		if methods, isInterface := t.Underlying().(*types.Interface); isInterface {
			has := b.holdsSuch(number, "implements", t, func(held types.Type) bool {
				return types.Implements(held, methods)
			})
			b.when(has, func() value { return value{b.fromAny(x, t), truth(true)} })
		} else {
			b.when(b.same(number, integer(b.boxOf(t).number)), func() value {
				return append(b.unbox(x, target, t), truth(true))
			})
		}
		return append(b.zero(t), truth(false))
	}}, x)
}

// panicOnAssertion is for an interface that is not of the asserted type.
func (b *builder) panicOnAssertion(v *ssa.TypeAssert, x operand) value {
	from, to := v.X.Type(), v.AssertedType
	switch {
	case types.Identical(from, to) && !idiom.IsWrittenOut(v):
		return b.panicOnNil()
	case !types.AssertableTo(from.Underlying().(*types.Interface), to) || !b.glue.CanName(from) || !b.glue.CanName(to):
		return b.bail("an assertion that fails, from %s to %s", gotype.Describe(from), gotype.Describe(to))
	}
	return b.panicBy(code("_ = %s.(%s)", b.glue.FromCore("a", from), b.glue.Name(to)), x)
}

// invoke calls a method of an interface of type t.
func (b *builder) invoke(receiver operand, t types.Type, method *types.Func, args value) value {
	signature, methods := method.Signature(), t.Underlying().(*types.Interface)
	canCallReal := b.glue.CanSelect(method) && b.glue.CanName(signature)
	if !canCallReal {
		b.bailIfReal(b.toAny(receiver, t), code("a call to the method %s of a dynamic %s, which the generated file "+
			"cannot name", method.Name(), gotype.Describe(t)))
	}
	h := helper{name: "invoke " + method.Id(), typ: t, results: b.glue.CoreTypes(signature.Results()), isDispatch: true}
	h.body = func(b *builder, args value) value {
		if canCallReal && b.glue.CanName(t) {
			b.when(b.isOther(b.examine(args[0])), func() value {
				return b.callReal(signature, t, "%s."+method.Name(), args)
			})
		}
		x := b.toAny(args[0], t)
		number, target := b.caseOf(x, anyType)
		b.when(b.same(number, integer(core.KindOfZero)), b.panicOnNil)
		inGo := func() value {
			justThat := b.glue.Name(types.NewInterfaceType([]*types.Func{method}, nil).Complete())
			callee := code("%%s.(%s).%s", justThat, method.Name())
			return b.callReal(signature, anyType, callee, append(value{x}, args[1:]...))
		}
		if canCallReal {
			b.when(b.same(number, integer(core.KindOfOther)), inGo)
		}
		if b.Package("reflect") != nil && types.Implements(b.descriptorType(), methods) {
			b.when(b.holdsSuch(number, "is descriptor", nil, reflection.IsDescriptor), inGo)
		}
		implements := func(held types.Type) bool {
			return !reflection.IsDescriptor(held) && types.Implements(held, methods)
		}
		return b.eachBox(number, implements, func(held types.Type) value {
			callee := b.Method(held, method.Pkg(), method.Name())
			return b.call(callee, slices.Concat(b.unbox(x, target, held), args[1:]))
		})
	}
	return b.help(h, append(value{receiver}, args...)...)
}
