package golower

import (
	"go/types"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// A library often panics with a type of its own, and its deferred call asserts to that. Real code may have panicked
// too, so there the assertion must work on a real interface, though the generated file cannot name the type. Reflection
// then tells the type by its name and its layout. That is slow, so it is not done anywhere else.

// hasOwnName reports whether a type, or the one that it points to, is the only one of its name in the program.
func (l *lowering) hasOwnName(t types.Type) bool {
	named := namedIn(t)
	if named == nil || types.IsInterface(t) || named.TypeArgs().Len() > 0 || gotype.Holds(t, l.glue.IsLongArray) {
		return false
	}
	object := named.Obj()
	var isHiddenBelow func(scope *types.Scope) bool
	isHiddenBelow = func(scope *types.Scope) bool {
		for inner := range scope.Children() {
			if _, isType := inner.Lookup(object.Name()).(*types.TypeName); isType || isHiddenBelow(inner) {
				return true
			}
		}
		return false
	}
	pkg := object.Pkg()
	return object.Parent() == pkg.Scope() && pkg.Name() != "main" && l.Package(pkg.Path()).Files != nil &&
		!isHiddenBelow(pkg.Scope())
}

func namedIn(t types.Type) *types.Named {
	if pointer, isPointer := types.Unalias(t).(*types.Pointer); isPointer {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// assertByName is [builder.assert] for such a type.
func (b *builder) assertByName(x operand, t types.Type) value {
	results := b.glue.CoreTypes(t, boolType)
	return b.help(helper{name: "assert by name", typ: t, results: results, body: func(b *builder, args value) value {
		number, _ := b.caseOf(args[0], anyType)
		b.when(b.not(b.same(number, integer(core.KindOfOther))), func() value { return b.assert(args[0], t) })
		object, isIt := namedIn(t).Obj(), "t.Name() == %[1]q && t.PkgPath() == %[2]q"
		if _, isPointer := types.Unalias(t).(*types.Pointer); isPointer {
			isIt = `t.Kind() == %[3]s.Ptr && t.Name() == "" && t.Elem().Name() == %[1]q && t.Elem().PkgPath() == %[2]q`
		}
		isIt = code(isIt, object.Name(), object.Pkg().Path(), b.glue.Import("reflect"))
		body := code(assertByNameFormat, b.glue.Name(t), b.glue.Import("reflect"), isIt,
			b.guards().PointsToLayoutOf("p.Interface()", t), commas(append(b.glue.Unpack("v", t), "ok")))
		return b.callGlue(core.OpForeignStep, results, body, args)
	}}, x)
}

// assertByNameFormat takes the mirror of the type, the name of package reflect, the tests of the name and of the
// layout, and all that is returned.
const assertByNameFormat = `var v %[1]s
ok := false
if t := %[2]s.TypeOf(a); t != nil && %[3]s {
	p := %[2]s.New(t)
	p.Elem().Set(%[2]s.ValueOf(a))
	if ok = %[4]s; ok {
		v = *(*%[1]s)(p.UnsafePointer())
	}
}
_ = v
return %[5]s`
