package golower

import (
	"go/types"
	"reflect"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/reflection"
)

// A knownValue is a reflect.Value of a known type, on which a method is being called.
type knownValue struct {
	*builder
	typ  types.Type
	form valueForm
	// payload is that of the wrap, and target is from caseOf.
	payload, target operand
	args            value
	// inGo ends the path with the real method.
	inGo func() value
}

func (v knownValue) pointer() operand {
	return v.unbox(v.payload, v.target, types.NewPointer(v.typ))[0]
}

func (v knownValue) content() value {
	switch v.form {
	case addressableValue:
		return v.load(v.pointer(), v.typ)
	case interfaceValue:
		return v.unbox(v.payload, v.target, types.NewArray(v.typ, 1))
	default:
		return v.unbox(v.payload, v.target, v.typ)
	}
}

// A valueMethod is what a method does for the kinds that it suits. With none listed, it suits all.
type valueMethod struct {
	kinds []reflect.Kind
	body  func(knownValue) value
}

var (
	signedKinds   = []reflect.Kind{reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64}
	unsignedKinds = []reflect.Kind{
		reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr,
	}
	nilKinds = []reflect.Kind{reflect.Pointer, reflect.Map, reflect.Slice, reflect.Func, reflect.Interface}
)

func kinds(list ...reflect.Kind) []reflect.Kind { return list }

func valueMethodNamed(name string) (method valueMethod, isThere bool) {
	isAddressable := func(v knownValue) value { return value{truth(v.form == addressableValue)} }
	method, isThere = map[string]valueMethod{
		"IsValid": {}, "CanInterface": {}, // which hold for every wrap
		"CanAddr": {nil, isAddressable}, "CanSet": {nil, isAddressable},
		"Kind":         {nil, func(v knownValue) value { return value{integer(int64(reflection.KindOf(v.typ)))} }},
		"Type":         {nil, func(v knownValue) value { return v.reflectType(v.typ) }},
		"NumMethod":    {nil, func(v knownValue) value { return count(reflection.MethodsOf(v.typ)) }},
		"MethodByName": {nil, knownValue.methodByName},
		"Interface":    {nil, knownValue.asInterface},
		"Addr":         {nil, knownValue.address},

		"Bool":   {kinds(reflect.Bool), knownValue.content},
		"Int":    {signedKinds, knownValue.content},
		"Uint":   {unsignedKinds, knownValue.content},
		"Float":  {kinds(reflect.Float64), knownValue.content},
		"String": {kinds(reflect.String), knownValue.content},
		"IsNil":  {nilKinds, knownValue.isZeroValue},
		"IsZero": {
			slices.Concat(nilKinds, signedKinds, unsignedKinds, kinds(reflect.Bool, reflect.String)),
			knownValue.isZeroValue,
		},

		"Elem":        {kinds(reflect.Pointer, reflect.Interface), knownValue.elem},
		"Len":         {kinds(reflect.Slice, reflect.String, reflect.Map), knownValue.size},
		"Index":       {kinds(reflect.Slice), knownValue.index},
		"MapIndex":    {kinds(reflect.Map), knownValue.mapIndex},
		"NumField":    {kinds(reflect.Struct), func(v knownValue) value { return count(reflection.FieldsOf(v.typ)) }},
		"Field":       {kinds(reflect.Struct), knownValue.fieldByNumber},
		"FieldByName": {kinds(reflect.Struct), knownValue.fieldByName},
	}[name]
	return method, isThere
}

func count[T any](list []T) value { return value{integer(int64(len(list)))} }

// valueMethod calls one of those above.
func (b *builder) valueMethod(name string, args ...operand) value {
	results, _ := b.askValue(name, args...)
	return results
}

// askValue calls a method of a reflect.Value. It reports false, and writes nothing, for one that is always real.
func (b *builder) askValue(name string, args ...operand) (results value, ok bool) {
	function := b.Method(b.inReflect("Value"), nil, name)
	h := helper{name: "reflect.Value." + name, isDispatch: true}
	h.results = b.glue.CoreTypes(function.Signature.Results())
	method, isThere := valueMethodNamed(name)
	if name == "FieldByIndex" || name == "FieldByIndexErr" {
		return b.fieldByIndex(h, b.realCallOf(function), args), true
	}
	if !isThere {
		return nil, false
	}
	h.body = func(b *builder, args value) value {
		s, inGo := b.examine(args[0]), b.lookInGo(b.realCallOf(function), h.name, args)
		if name == "IsValid" || name == "Kind" {
			b.giveIf(b.isZero(s), b.zeroOf(h.results[0]))
		}
		if name == "IsValid" || name == "CanInterface" {
			b.giveIf(b.isAnyWrap(s), truth(true))
			return inGo()
		}
		for _, form := range []valueForm{heldValue, addressableValue, interfaceValue} {
			b.whenWrap(s, b.reflectValues(form), func(payload value) value {
				number, target := b.caseOf(payload[0], anyType)
				suits := func(held *box) bool {
					t := form.typeOfValueIn(held.typ)
					return t != nil && (name == "Kind" || b.isReflected(t)) &&
						(method.kinds == nil || slices.Contains(method.kinds, reflection.KindOf(t)))
				}
				return b.someBox(number, suits, inGo, func(held *box) value {
					b.mode = direct // each method makes its own checks
					t := form.typeOfValueIn(held.typ)
					return method.body(knownValue{b, t, form, payload[0], target, args[1:], inGo})
				})
			})
		}
		return inGo()
	}
	return b.help(h, args...), true
}

// lookInGo returns a path that ends in a real call of reflect's, which does no more than read, allocate and panic.
func (b *builder) lookInGo(call glue.Call, name string, args value) func() value {
	call.Operation = core.OpForeignStep
	return b.reflectInGo(call, name, args)
}

// reflectInGo returns a path that ends in a real call. All the cases of a dispatch share it.
func (b *builder) reflectInGo(call glue.Call, name string, args value) func() value {
	h := helper{name: "real " + name, results: b.function.results, body: func(b *builder, args value) value {
		return b.makeCall(call, args)
	}}
	return func() value {
		b.mode = b.function.mode
		return b.jump(b.helperFor(h, args), args)
	}
}

func (v knownValue) methodByName() value {
	if names := reflection.MethodsOf(v.typ); names != nil {
		v.byName(v.args[0], names, v.inGo, func(int) value { return v.inGo() })
	}
	return v.invalidValue()
}

// byName writes a path for each of some names, and one for a text that is not known. It goes on for any other.
func (b *builder) byName(text operand, names []string, unknown func() value, path func(i int) value) {
	const most = 100 // each nests a branch
	if len(names) > most {
		b.when(truth(true), unknown)
		return
	}
	b.when(b.not(b.areKnown(b.lengthOfArray(text))), unknown)
	for i, name := range names {
		b.when(b.operate(core.OpTextEqual, text, b.text(name)), func() value { return path(i) })
	}
}

// byNumber writes a path for each number up to a count, and one for any other, or one that is not known.
func (b *builder) byNumber(n operand, count int, otherwise func() value, path func(i int) value) value {
	b.when(b.not(b.operateAs(core.Bool, core.OpKnown, n)), otherwise)
	b.when(b.not(b.below(n, integer(int64(count)))), otherwise)
	numbers := make([]int64, count)
	for i := range numbers {
		numbers[i] = int64(i)
	}
	return b.search(n, numbers, path)
}

func (v knownValue) asInterface() value {
	switch {
	case types.IsInterface(v.typ):
		return value{v.toAny(v.content()[0], v.typ)}
	case v.form == heldValue:
		return value{v.payload}
	}
	return value{v.newBox(v.content(), v.typ)}
}

func (v knownValue) address() value {
	if v.form != addressableValue {
		return v.inGo()
	}
	return v.reflectValueOf(v.payload)
}

func (v knownValue) isZeroValue() value {
	if gotype.IsReference(v.typ) {
		return value{v.isNil(v.content()[0], v.typ)}
	}
	return value{v.equal(v.content(), v.zero(v.typ), v.typ)}
}

func (v knownValue) elem() value {
	content := v.content()[0]
	if types.IsInterface(v.typ) {
		return v.reflectValueOf(v.toAny(content, v.typ))
	}
	v.when(v.isNil(content, v.typ), v.invalidValue)
	return v.valueAt(content, gotype.Pointee(v.typ))
}

func (v knownValue) size() value {
	switch t := v.typ.Underlying().(type) {
	case *types.Slice:
		return value{v.length(v.content()[0], t.Elem())}
	case *types.Map:
		return value{v.sizeOfMap(v.content()[0], t)}
	}
	return value{v.lengthOfArray(v.content()[0])}
}

func (v knownValue) index() value {
	slice, t := v.content()[0], gotype.ElementOf(v.typ)
	v.when(v.not(v.below(v.args[0], v.length(slice, t))), v.inGo)
	return v.valueAt(v.element(slice, t, v.args[0]), t)
}

// mapIndex is for a key of just the map's own type, which cannot make the lookup panic.
func (v knownValue) mapIndex() value {
	t := v.typ.Underlying().(*types.Map)
	if !isPlain(t.Key()) {
		return v.inGo()
	}
	v.whenWrap(v.examine(v.args[0]), v.reflectValues(heldValue), func(payload value) value {
		number, target := v.caseOf(payload[0], anyType)
		v.when(v.not(v.same(number, integer(v.boxOf(t.Key()).number))), v.inGo)
		found := v.lookUp(v.content()[0], t, v.unbox(payload[0], target, t.Key()))
		v.when(v.not(found[len(found)-1]), v.invalidValue)
		return v.newValue(found[:len(found)-1], t.Elem())
	})
	return v.inGo()
}

func (v knownValue) fieldByNumber() value {
	return v.byNumber(v.args[0], len(reflection.FieldsOf(v.typ)), v.inGo, v.ownField)
}

func (v knownValue) ownField(i int) value {
	switch field := v.typ.Underlying().(*types.Struct).Field(i); {
	case !field.Exported():
		return v.inGo()
	case v.form == addressableValue:
		return v.valueAt(v.field(v.pointer(), v.typ, i), field.Type())
	default:
		return v.newValue(v.partOf(v.content(), v.typ, i), field.Type())
	}
}

func (v knownValue) fieldByName() value {
	fields, areListed := reflection.NamedFields(v.typ)
	if !areListed {
		return v.inGo()
	}
	v.byName(v.args[0], namesOf(fields), v.inGo, func(i int) value {
		if len(fields[i].Index) > 1 {
			return v.inGo()
		}
		return v.ownField(fields[i].Index[0])
	})
	return v.invalidValue()
}

func namesOf(fields []reflection.Field) (names []string) {
	for _, field := range fields {
		names = append(names, field.Name())
	}
	return names
}

// fieldByIndex is FieldByIndex or FieldByIndexErr. Its steps only read, so at any hitch the real one can start afresh.
func (b *builder) fieldByIndex(h helper, realCall glue.Call, args value) value {
	h.body = func(b *builder, args value) value {
		index, at, i := args[1], args[2], args[3]
		inGo := b.lookInGo(realCall, h.name, args[:2])
		b.when(b.not(b.isAnyWrap(b.examine(at))), inGo)
		b.when(b.not(b.hasKind(at, reflect.Struct)), inGo)
		b.when(b.not(b.operateAs(core.Bool, core.OpKnown, b.length(index, intType))), inGo)
		b.when(b.not(b.less(i, b.length(index, intType))), inGo)
		field, next := b.valueMethod("Field", at, b.readNumber(index, intType, i)[0])[0], b.add(i, integer(1))
		b.when(b.same(next, b.length(index, intType)), func() value {
			return append(value{field}, b.zero(tupleOf(realCall.Results[1:]...))...)
		})
		return b.again(args[0], index, b.indirect(field)[0], next)
	}
	return b.help(h, args[0], args[1], args[0], integer(0))
}
