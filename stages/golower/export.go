package golower

import (
	"go/types"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/core"
)

// This file turns a value back into Go: a result of the entry, or what is stored in the
// caller's memory. A reference must come out as the very one that the original gives. One
// of the caller's does. One into the snapshot does if a package-level variable holds it, as
// with a sentinel error. Local memory is copied, which nobody can tell once the entry has
// returned, provided that only one reference to it comes out.

// carrierOf returns the Core type in which a Go value of type t goes to the glue.
func (l *lowering) carrierOf(t types.Type) *core.Type {
	if scalar := scalarType(t); scalar != nil {
		return scalar
	}
	return l.glue.foreignType(t)
}

// toHost gives a value in its carrier. copied has the sites that have been copied out,
// and is nil where none may be.
func (b *builder) toHost(v value, t types.Type, copied siteSet) core.Operand {
	b.mustHold(v)
	if scalarType(t) != nil {
		return v.operand
	}
	if !b.glue.CanName(t) {
		b.bail("handing out a value of type %s, which the generated file cannot name", describe(t))
	}
	if !isReference(t) {
		return b.recordToHost(v, t, copied)
	}
	return b.match(v, func(one value) value { return b.plain(b.referenceToHost(one, t, copied)) }).operand
}

func (b *builder) recordToHost(v value, t types.Type, copied siteSet) core.Operand {
	var body strings.Builder
	var args []core.Operand
	list, _ := partTypes(t)
	for i, part := range list {
		target := "v[" + strconv.Itoa(i) + "]"
		if fields, ok := t.Underlying().(*types.Struct); ok {
			if fields.Field(i).Name() == "_" {
				continue
			}
			if !b.glue.CanSelect(fields.Field(i)) {
				b.bail("handing out a %s, which has unexported fields", describe(t))
			}
			target = "v." + fields.Field(i).Name()
		}
		b.mustName(part)
		body.WriteString(code("%s = %s(%s)\n", target, b.glue.name(part), parameterName(len(args))))
		args = append(args, b.toHost(v.parts[i], part, copied))
	}
	return b.pure(b.carrierOf(t), code("var v %s\n%sreturn v", b.glue.name(t), body.String()), args...)
}

func (b *builder) referenceToHost(one value, t types.Type, copied siteSet) core.Operand {
	carrier, name := b.carrierOf(t), b.glue.name(t)
	converted := func(operand core.Operand) core.Operand { return b.pure(carrier, code("return %s(a)", name), operand) }
	switch kind := one.kind().(type) {
	case nilKind:
		return b.pure(carrier, "return nil")
	case hostPointerKind, hostSliceKind, hostMapKind, hostFunctionKind:
		return converted(one.parts[0].operand)
	case hostInterfaceKind:
		return b.pure(carrier, code("v, _ := a.(%s)\nreturn v", name), one.parts[0].operand)
	case boxKind, staticBoxKind:
		return b.boxToHost(b.unbox(one), dynamicType(one), t, copied)
	case viewKind:
		if kind.origin == theSnapshot {
			break
		}
		if kind.origin == madeByGo {
			b.needsWriting(kind.origin, kind.array) // by the caller
		}
		if kind.limited {
			return b.step(carrier, "return a[:len(a):b]", one.parts[0].operand, one.parts[2].operand)
		}
		return converted(one.parts[0].operand)
	case staticPointerKind:
		return b.sentinel(one, t, t)
	case localPointerKind:
		b.claim(kind.to.site, copied)
		content := b.toHost(b.load(one, pointee(t)), pointee(t), copied)
		return b.step(carrier, code("v := %s(a)\nreturn &v", b.glue.name(pointee(t))), content)
	case localSliceKind:
		b.claim(kind.of.site, copied)
		whole := b.copyToHost(one, elementOf(t), b.capacity(one))
		return b.step(carrier, "return a[:b]", whole, b.length(one))
	}
	b.bail("handing out a %s that is static, or made by the function", describe(t))
	return core.Operand{}
}

func (b *builder) claim(s *site, copied siteSet) {
	switch {
	case copied == nil:
		b.bail("handing out a reference to local memory other than as a result")
	case copied[s]:
		b.bail("a result with several references to the same local memory")
	}
	copied[s] = true
}

// copyToHost makes a Go slice of the first count elements within a slice's capacity.
func (b *builder) copyToHost(slice value, element types.Type, count core.Operand) core.Operand {
	b.mustName(element)
	sliceType := types.NewSlice(element)
	made := b.step(b.glue.foreignType(sliceType), code("return make(%s, a)", b.glue.name(sliceType)), count)
	from := b.reslice(slice, element, bounds{low: integer(0), high: count, hasHigh: true})
	b.match(from, func(one value) value {
		b.repeat(count, func(i core.Operand) {
			copied := b.toHost(b.load(b.element(one, element, i), element), element, nil)
			body := code("a[b] = %s(c)", b.glue.name(element))
			b.callGo(core.OpForeignStep, nil, body, []core.Operand{made, i, copied})
		})
		return record()
	})
	return made
}

// boxToHost gives an interface of type t that holds a value of a concrete type.
func (b *builder) boxToHost(content value, concrete, t types.Type, copied siteSet) core.Operand {
	if !types.AssignableTo(concrete, t) {
		b.bail("an interface that the lowering cannot follow")
	}
	box := func(content value) value {
		held := b.toHost(content, concrete, copied)
		b.mustName(concrete)
		return b.plain(b.pure(b.carrierOf(t), code("return %s(a)", b.glue.name(concrete)), held))
	}
	if _, isPointer := concrete.Underlying().(*types.Pointer); !isPointer {
		return box(content).operand
	}
	return b.match(content, func(pointer value) value {
		if _, isStatic := pointer.kind().(staticPointerKind); isStatic {
			return b.plain(b.sentinel(pointer, concrete, t))
		}
		return box(pointer)
	}).operand
}
