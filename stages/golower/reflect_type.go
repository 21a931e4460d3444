package golower

import (
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/glue"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/reflection"
)

// typeBoxOf returns the box of the reflect.Type that describes t.
func (l *lowering) typeBoxOf(t types.Type) *box {
	t, count := l.Canonical(t), len(l.wrappings)
	found := &box{typ: l.descriptorType(), described: t}
	found.wrapping = l.wrappingFor(wrappingKey{"type", t}, anyType, nil, func() string {
		if !l.glue.CanName(t) {
			return ""
		}
		return "return " + l.realTypeOf(t)
	})
	if len(l.wrappings) > count {
		l.boxes = append(l.boxes, found)
	}
	return found
}

// descriptorType is what a reflect.Type holds.
func (l *lowering) descriptorType() types.Type {
	return l.Canonical(types.NewPointer(l.inReflect("rtype")))
}

func (l *lowering) realTypeOf(t types.Type) string {
	return code("%s.TypeOf((*%s)(nil)).Elem()", l.glue.Import("reflect"), l.glue.Name(t))
}

// reflectType gives the reflect.Type that describes t.
func (b *builder) reflectType(t types.Type) value {
	return value{b.fromAny(b.wrap(b.typeBoxOf(t).wrapping, b.siteIfHidden(t)), b.inReflect("Type"))}
}

// A knownType is a reflect.Type that is known, of which something is being asked.
type knownType struct {
	*builder
	typ  types.Type
	args value
	// inGo ends the path with the real call.
	inGo func() value
}

// typeMethods returns what a method of a Type does, or nil if it is always real.
func typeMethods(name string) func(knownType) value {
	return map[string]func(knownType) value{
		"Kind":         func(t knownType) value { return value{integer(int64(reflection.KindOf(t.typ)))} },
		"NumMethod":    func(t knownType) value { return count(reflection.MethodsOf(t.typ)) },
		"Elem":         knownType.elem,
		"Key":          knownType.key,
		"NumField":     knownType.fieldCount,
		"Field":        knownType.fieldByNumber,
		"FieldByName":  knownType.fieldByName,
		"Implements":   knownType.implements,
		"AssignableTo": knownType.assignableTo,
	}[name]
}

// typeFunctions is typeMethods for the functions of the package that take a Type.
func typeFunctions(name string) func(knownType) value {
	return map[string]func(knownType) value{
		"PointerTo": knownType.pointerToIt,
		"PtrTo":     knownType.pointerToIt,
		"Zero":      knownType.zeroValue,
	}[name]
}

// askReflectType reports false, and writes nothing, for a method that is to be called like any other.
func (b *builder) askReflectType(call *ssa.CallCommon, args value) (results value, ok bool) {
	method, t := call.Method, call.Value.Type()
	if method.Pkg() == nil || method.Pkg().Path() != "reflect" || !types.Identical(t, b.inReflect("Type")) ||
		typeMethods(method.Name()) == nil || b.writer != nil {
		return nil, false
	}
	realCall := newCall(method.Signature(), t, "%s."+method.Name())
	args = append(value{b.leafOf(call.Value)}, args...)
	return b.askType("Type."+method.Name(), method.Signature(), typeMethods(method.Name()), realCall, args), true
}

// askType calls something whose first argument is a Type.
func (b *builder) askType(
	name string, signature *types.Signature, body func(knownType) value, realCall glue.Call, args value,
) value {
	h := helper{name: "reflect." + name, results: b.glue.CoreTypes(signature.Results()), isDispatch: true}
	h.body = func(b *builder, args value) value {
		// A Type that is not known may be of the user's own making, so this call may do anything.
		inGo := b.reflectInGo(realCall, h.name, args)
		isKnown := func(held *box) bool { return held.described != nil }
		return b.someBox(b.caseOfType(args[0]), isKnown, inGo, func(held *box) value {
			b.mode = direct // each makes its own checks
			return body(knownType{b, held.described, args[1:], inGo})
		})
	}
	return b.help(h, args...)
}

func (b *builder) caseOfType(t operand) operand {
	number, _ := b.caseOf(b.toAny(t, b.inReflect("Type")), anyType)
	return number
}

func (t knownType) elem() value {
	container, hasElements := t.typ.Underlying().(interface{ Elem() types.Type })
	if !hasElements || !t.opened.Has(t.typ) {
		return t.inGo()
	}
	return t.reflectType(container.Elem())
}

func (t knownType) key() value {
	m, isMap := t.typ.Underlying().(*types.Map)
	if !isMap || !t.opened.Has(t.typ) {
		return t.inGo()
	}
	return t.reflectType(m.Key())
}

func (t knownType) pointerToIt() value {
	if gotype.IsA[*types.Pointer](t.typ) || !t.opened.Has(t.typ) { // or else there would be no end of them
		return t.inGo()
	}
	return t.reflectType(types.NewPointer(t.typ))
}

func (t knownType) zeroValue() value {
	if !t.opened.Has(t.typ) {
		return t.inGo()
	}
	return t.newValue(t.zero(t.typ), t.typ)
}

func (t knownType) fieldCount() value {
	if reflection.KindOf(t.typ) != reflect.Struct {
		return t.inGo()
	}
	return count(reflection.FieldsOf(t.typ))
}

func (t knownType) fieldByNumber() value {
	fields := reflection.FieldsOf(t.typ)
	if fields == nil || !t.opened.Has(t.typ) || !t.glue.CanName(t.typ) {
		return t.inGo()
	}
	return t.byNumber(t.args[0], len(fields), t.inGo, func(i int) value { return t.structField(fields[i]) })
}

func (t knownType) fieldByName() value {
	fields, areListed := reflection.NamedFields(t.typ)
	if fields == nil || !areListed || !t.opened.Has(t.typ) || !t.glue.CanName(t.typ) {
		return t.inGo()
	}
	t.byName(t.args[0], namesOf(fields), t.inGo, func(i int) value {
		return append(t.structField(fields[i]), truth(true))
	})
	return append(t.zero(t.inReflect("StructField")), truth(false))
}

// structField gives a reflect.StructField.
func (t knownType) structField(field reflection.Field) (leaves value) {
	if !field.Exported() {
		return t.inGo() // so that the types within a library's own do not all come into the program
	}
	for part := range t.inReflect("StructField").Underlying().(*types.Struct).Fields() {
		switch part.Name() {
		case "Name":
			leaves = append(leaves, t.text(field.Name()))
		case "PkgPath":
			leaves = append(leaves, t.text(""))
		case "Type":
			leaves = append(leaves, t.reflectType(field.Type())...)
		case "Tag":
			leaves = append(leaves, t.text(field.Tag))
		case "Offset": // which depends on the machine
			const form = "return int64(%s.FieldByIndex(%#v).Offset)"
			leaves = append(leaves, t.pure(core.I64, code(form, t.realTypeOf(t.typ), field.Index)))
		case "Index":
			leaves = append(leaves, t.sliceOfIntegers(field.Index))
		case "Anonymous":
			leaves = append(leaves, truth(field.Embedded()))
		default:
			return t.inGo()
		}
	}
	return leaves
}

func (b *builder) sliceOfIntegers(list []int) operand {
	slice := b.makeSlice(intType, count(list)[0], count(list)[0])
	for i, n := range list {
		b.store(b.element(slice, intType, integer(int64(i))), intType, value{integer(int64(n))})
	}
	return slice
}

func (t knownType) implements() value {
	if !t.opened.Has(t.typ) {
		return t.inGo()
	}
	isInterface := func(other *box) bool { return other.described != nil && types.IsInterface(other.described) }
	return t.someBox(t.caseOfType(t.args[0]), isInterface, t.inGo, func(other *box) value {
		return value{truth(types.Implements(t.typ, other.described.Underlying().(*types.Interface)))}
	})
}

func (t knownType) assignableTo() value {
	t.giveIf(t.same(t.caseOfType(t.args[0]), integer(t.typeBoxOf(t.typ).number)), truth(true))
	return t.implements()
}
