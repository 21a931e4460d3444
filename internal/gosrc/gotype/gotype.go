// Package gotype asks small questions of Go's types.
//
// It is trusted. It is right because each answer is one rule of the language.
package gotype

import (
	"go/types"

	"github.com/nauxflow/nauxflow/core"
)

// Is reports whether t is a basic type with one of some properties.
func Is(t types.Type, properties types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&properties != 0
}

// IsKind reports whether t is a basic type of one kind.
func IsKind(t types.Type, kind types.BasicKind) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Kind() == kind
}

// IsFloat32 reports whether t is a float of 32 bits.
func IsFloat32(t types.Type) bool { return IsKind(t, types.Float32) }

// IsA reports whether the underlying type of t has a form, such as *types.Slice.
func IsA[Form types.Type](t types.Type) bool {
	_, ok := t.Underlying().(Form)
	return ok
}

// IsEmptyInterface reports whether t is an interface with no methods.
func IsEmptyInterface(t types.Type) bool {
	methods, ok := t.Underlying().(*types.Interface)
	return ok && methods.Empty()
}

// ScalarType returns the Core type of a number, a bool or a string, and otherwise nil.
func ScalarType(t types.Type) *core.Type {
	switch {
	case Is(t, types.IsBoolean):
		return core.Bool
	case Is(t, types.IsInteger):
		return core.I64
	case Is(t, types.IsFloat):
		return core.F64
	case Is(t, types.IsString):
		return core.Text
	}
	return nil
}

// IsReference reports whether t is a pointer, a slice, a map, an interface or a function.
func IsReference(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Interface, *types.Signature:
		return true
	}
	return false
}

// Pointee returns the type that a pointer points to.
func Pointee(pointer types.Type) types.Type { return pointer.Underlying().(*types.Pointer).Elem() }

// ElementOf returns the element type of a slice, an array or a pointer to an array.
func ElementOf(t types.Type) types.Type {
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return t.Elem()
	case *types.Array:
		return t.Elem()
	}
	return ElementOf(Pointee(t))
}

// Holds reports whether a type or one of its parts, however deep, satisfies a test.
func Holds(t types.Type, test func(types.Type) bool) bool {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if Holds(field.Type(), test) {
				return true
			}
		}
	case *types.Array:
		return test(t) || Holds(t.Elem(), test)
	}
	return test(t)
}

// TypesIn lists the types of some parameters or results.
func TypesIn(tuple *types.Tuple) (list []types.Type) {
	for variable := range tuple.Variables() {
		list = append(list, variable.Type())
	}
	return list
}

// Describe names a type in a message.
func Describe(t types.Type) string {
	return types.TypeString(t, (*types.Package).Name)
}

// HidesItsTarget holds for an interface and a function, whose type does not say what they lead to.
func HidesItsTarget(t types.Type) bool { return IsA[*types.Signature](t) || types.IsInterface(t) }
