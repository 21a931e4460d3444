package golower

import (
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/reflection"
)

// Package reflect is never entered. Where the type of a reflect.Value is known, the functions that only look at one are
// done as the Go that they stand for. Anything else, and whatever would panic, is left to the real function.
//
// Such a Value is a wrap whose payload is an empty interface, of which its glue makes the real Value. None is of an
// unexported field. This file has those wraps and reflect's functions, reflect_value.go has the methods of a Value,
// and reflect_type.go those of a Type.

// A valueForm is one sort of wrap of a reflect.Value. It is the Go that follows reflect.ValueOf(payload).
type valueForm string

const (
	// heldValue is what the payload holds.
	heldValue valueForm = ""
	// addressableValue is what that points to. It is a pointer that has no name, and is not nil.
	addressableValue valueForm = ".Elem()"
	// interfaceValue is of an interface type, and not addressable. The payload holds an array of just that one.
	interfaceValue valueForm = ".Index(0)"
)

// typeOfValueIn returns the type of a Value of some form whose payload holds a type, or nil if there can be none.
func (form valueForm) typeOfValueIn(held types.Type) types.Type {
	pointer, isPointer := held.(*types.Pointer)
	array, isArray := held.(*types.Array)
	switch {
	case form == heldValue:
		return held
	case form == addressableValue && isPointer:
		return pointer.Elem()
	case form == interfaceValue && isArray && array.Len() == 1 && types.IsInterface(array.Elem()):
		return array.Elem()
	}
	return nil
}

func (l *lowering) inReflect(name string) types.Type {
	return l.Package("reflect").Types.Scope().Lookup(name).Type()
}

func (l *lowering) reflectValues(form valueForm) *wrapping {
	t := l.inReflect("Value")
	return l.wrappingFor(wrappingKey{"reflect" + string(form), t}, t, l.glue.CoreTypes(anyType), func() string {
		return code("return %s.ValueOf(b)%s", l.glue.Import("reflect"), form)
	})
}

func (b *builder) invalidValue() value { return b.zero(b.inReflect("Value")) }

// newValue gives a Value of type t that is not addressable.
func (b *builder) newValue(content value, t types.Type) value {
	if types.IsInterface(t) {
		return value{b.wrap(b.reflectValues(interfaceValue), buildable, b.newBox(content, types.NewArray(t, 1)))}
	}
	return value{b.wrap(b.reflectValues(heldValue), buildable, b.newBox(content, t))}
}

// valueAt gives the Value of type t that a pointer leads to, which is not nil.
func (b *builder) valueAt(pointer operand, t types.Type) value {
	return value{b.wrap(b.reflectValues(addressableValue), buildable, b.newBox(value{pointer}, types.NewPointer(t)))}
}

// reflectValueOf is reflect.ValueOf.
func (b *builder) reflectValueOf(x operand) value {
	results := b.glue.CoreTypes(b.inReflect("Value"))
	return b.help(helper{name: "reflect.ValueOf", results: results, body: func(b *builder, args value) value {
		s := b.examine(args[0])
		b.when(b.isZero(s), b.invalidValue)
		b.giveIf(b.isAnyWrap(s), b.wrap(b.reflectValues(heldValue), buildable, s.reference))
		return value{b.pure(results[0], code("return %s.ValueOf(a)", b.glue.Import("reflect")), s.reference)}
	}}, x)
}

// staticReflectValue loads one that package columns has found to hold a value of no size.
func (b *builder) staticReflectValue(at cells) operand {
	number := b.help(helper{name: "case at", results: integers(2), body: func(b *builder, args value) value {
		return b.caseAt(cellsOf(args))
	}}, at.operands()...)[0]
	h := helper{name: "marker", results: b.glue.CoreTypes(b.inReflect("Value")), isDispatch: true}
	h.body = func(b *builder, args value) value {
		hasNoSize := func(t types.Type) bool { return b.Sizes.Sizeof(t) == 0 }
		return b.eachBox(args[0], hasNoSize, func(t types.Type) value { return b.newValue(b.zero(t), t) })
	}
	return b.help(h, number)[0]
}

// equalReflectValues is ==, which compares the addresses at which two Values keep what they hold.
func (b *builder) equalReflectValues(x, y operand, t types.Type) operand {
	return b.help(helper{name: b.here("equal"), typ: t, results: givesBool, body: func(b *builder, args value) value {
		x, y := b.examine(args[0]), b.examine(args[1])
		b.when(b.isAnyWrap(x), func() value {
			b.giveIf(b.isZero(y), truth(false))
			return b.bail("a comparison of two reflect.Values with ==")
		})
		b.when(b.isAnyWrap(y), func() value { return b.again(y.reference, x.reference) })
		return value{b.pure(core.Bool, "return a == b", args...)}
	}}, x, y)[0]
}

// callReflect reports false, and writes nothing, for a function that is to be called like any other.
func (b *builder) callReflect(function *ssa.Function, args value) (results value, ok bool) {
	object := function.Object()
	if object == nil || object.Pkg().Path() != "reflect" || b.writer != nil || !b.canKeep(function) {
		return nil, false
	}
	receiver := function.Signature.Recv()
	switch name := object.Name(); {
	case receiver != nil && reflection.IsValue(receiver.Type()):
		return b.askValue(name, args...)
	case receiver != nil && name == "IsExported" && types.Identical(receiver.Type(), b.inReflect("StructField")):
		path, _, _ := types.LookupFieldOrMethod(receiver.Type(), false, nil, "PkgPath")
		fields := slices.Collect(receiver.Type().Underlying().(*types.Struct).Fields())
		text := b.partOf(args, receiver.Type(), slices.Index(fields, path.(*types.Var)))[0]
		return value{b.same(b.lengthOfArray(text), integer(0))}, true
	case receiver != nil:
	case name == "ValueOf":
		return b.reflectValueOf(args[0]), true
	case name == "TypeFor":
		b.opened.Add(function.TypeArgs()[0])
		return b.reflectType(function.TypeArgs()[0]), true
	case name == "TypeOf":
		return b.reflectTypeOf(function, args), true
	case name == "Indirect":
		return b.indirect(args[0]), true
	case typeFunctions(name) != nil:
		return b.askType(name, function.Signature, typeFunctions(name), b.realCallOf(function), args), true
	}
	return nil, false
}

func (b *builder) reflectTypeOf(function *ssa.Function, args value) value {
	h := helper{name: "reflect.TypeOf", results: b.glue.CoreTypes(b.inReflect("Type")), isDispatch: true}
	h.body = func(b *builder, args value) value {
		number, _ := b.caseOf(args[0], anyType)
		inGo := b.lookInGo(b.realCallOf(function), h.name, args)
		return b.someBox(number, func(held *box) bool { return b.isReflected(held.typ) }, inGo, func(held *box) value {
			return b.reflectType(held.typ)
		})
	}
	return b.help(h, args...)
}

func (b *builder) indirect(v operand) value {
	results := b.glue.CoreTypes(b.inReflect("Value"))
	return b.help(helper{name: "reflect.Indirect", results: results, body: func(b *builder, args value) value {
		b.giveIf(b.not(b.hasKind(args[0], reflect.Pointer)), args[0])
		return b.valueMethod("Elem", args[0])
	}}, v)
}

func (b *builder) hasKind(v operand, kind reflect.Kind) operand {
	return b.same(b.valueMethod("Kind", v)[0], integer(int64(kind)))
}

// isReflected reports whether reflection is done ahead of time on a type. A library's own are left out, since there are
// so many.
func (l *lowering) isReflected(t types.Type) bool {
	return l.opened.Has(t) && !gotype.Holds(t, l.glue.IsLongArray)
}

// someBox writes a path for each of the boxes that pass a test, and one for any other number.
func (b *builder) someBox(number operand, test func(*box) bool, otherwise func() value, path func(*box) value) value {
	var numbers []int64
	var cases []*box
	for _, each := range b.boxes {
		if test(each) {
			numbers, cases = append(numbers, each.number), append(cases, each)
		}
	}
	if cases == nil {
		return otherwise()
	}
	return b.search(number, numbers, func(i int) value {
		b.when(b.not(b.same(number, integer(numbers[i]))), otherwise)
		return path(cases[i])
	})
}
