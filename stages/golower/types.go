package golower

import (
	"go/types"

	"github.com/nauxflow/nauxflow/core"
)

var (
	anyType    = types.Universe.Lookup("any").Type()
	boolType   = types.Typ[types.Bool]
	byteType   = types.Typ[types.Uint8]
	intType    = types.Typ[types.Int]
	stringType = types.Typ[types.String]
	bytesType  = types.NewSlice(byteType)
)

// is reports whether t is a basic type with one of some properties.
func is(t types.Type, properties types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&properties != 0
}

func isKind(t types.Type, kind types.BasicKind) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Kind() == kind
}

func isFloat32(t types.Type) bool { return isKind(t, types.Float32) }

// isA reports whether the underlying type of t has a form, such as *types.Slice.
func isA[Form types.Type](t types.Type) bool {
	_, ok := t.Underlying().(Form)
	return ok
}

func isEmptyInterface(t types.Type) bool {
	methods, ok := t.Underlying().(*types.Interface)
	return ok && methods.Empty()
}

// scalarType returns the Core type of a number, a bool or a string, and otherwise nil.
func scalarType(t types.Type) *core.Type {
	switch {
	case is(t, types.IsBoolean):
		return core.Bool
	case is(t, types.IsInteger):
		return core.I64
	case is(t, types.IsFloat):
		return core.F64
	case is(t, types.IsString):
		return core.Text
	}
	return nil
}

func isReference(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Interface, *types.Signature:
		return true
	}
	return false
}

func pointee(pointer types.Type) types.Type { return pointer.Underlying().(*types.Pointer).Elem() }

// elementOf returns the element type of a slice, an array or a pointer to an array.
func elementOf(t types.Type) types.Type {
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return t.Elem()
	case *types.Array:
		return t.Elem()
	}
	return elementOf(pointee(t))
}

// holds reports whether a type or one of its parts, however deep, satisfies a test.
func holds(t types.Type, test func(types.Type) bool) bool {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if holds(field.Type(), test) {
				return true
			}
		}
	case *types.Array:
		return test(t) || holds(t.Elem(), test)
	}
	return test(t)
}

// typesIn lists the types of some parameters or results.
func typesIn(tuple *types.Tuple) (list []types.Type) {
	for variable := range tuple.Variables() {
		list = append(list, variable.Type())
	}
	return list
}
