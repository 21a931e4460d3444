// Package reflection says what package reflect would say of a type, from go/types.
//
// It is trusted. It is right because each answer is one rule of reflect's documentation, and its test holds them
// against the real package. Only the flags of a recorded Value are not documented, and any that are not expected make
// it unknown.
package reflection

import (
	"go/types"
	"reflect"
	"slices"
)

// ValueLike returns reflect.Value if that has the same underlying type as t, and otherwise nil.
func ValueLike(t types.Type) types.Type {
	fields, isStruct := t.Underlying().(*types.Struct)
	if !isStruct || fields.NumFields() == 0 {
		return nil
	}
	pkg := fields.Field(0).Pkg()
	if pkg == nil || pkg.Path() != "reflect" {
		return nil
	}
	value := pkg.Scope().Lookup("Value").Type()
	if !types.Identical(value.Underlying(), fields) {
		return nil
	}
	return value
}

// IsValue reports whether t is reflect.Value, or is defined as one.
func IsValue(t types.Type) bool { return ValueLike(t) != nil }

// IsDescriptor reports whether t is one of the pointers by which the runtime knows a type.
func IsDescriptor(t types.Type) bool {
	pointer, isPointer := types.Unalias(t).(*types.Pointer)
	if !isPointer {
		return false
	}
	named, isNamed := types.Unalias(pointer.Elem()).(*types.Named)
	if !isNamed || named.Obj().Pkg() == nil {
		return false
	}
	path, name := named.Obj().Pkg().Path(), named.Obj().Name()
	return path == "reflect" && name == "rtype" || path == "internal/abi" && name == "Type"
}

// FieldsOfValue returns which fields of reflect.Value have its type and its flags.
func FieldsOfValue(value types.Type) (descriptor, flags int, isAsExpected bool) {
	fields := slices.Collect(value.Underlying().(*types.Struct).Fields())
	descriptor = slices.IndexFunc(fields, func(field *types.Var) bool { return IsDescriptor(field.Type()) })
	flags = slices.IndexFunc(fields, func(field *types.Var) bool { return field.Name() == "flag" })
	return descriptor, flags, descriptor >= 0 && flags >= 0
}

// IsPlainValue reports whether some flags are those that reflect.ValueOf gives for a type.
func IsPlainValue(flags int64, t types.Type) bool {
	const isIndirect = 1 << 7
	return flags&^isIndirect == int64(KindOf(t))
}

var basicKinds = map[types.BasicKind]reflect.Kind{
	types.Bool: reflect.Bool, types.String: reflect.String, types.UnsafePointer: reflect.UnsafePointer,
	types.Int: reflect.Int, types.Int8: reflect.Int8, types.Int16: reflect.Int16, types.Int32: reflect.Int32,
	types.Int64: reflect.Int64, types.Uint: reflect.Uint, types.Uint8: reflect.Uint8, types.Uint16: reflect.Uint16,
	types.Uint32: reflect.Uint32, types.Uint64: reflect.Uint64, types.Uintptr: reflect.Uintptr,
	types.Float32: reflect.Float32, types.Float64: reflect.Float64,
	types.Complex64: reflect.Complex64, types.Complex128: reflect.Complex128,
}

// KindOf is Type.Kind.
func KindOf(t types.Type) reflect.Kind {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return basicKinds[t.Kind()]
	case *types.Struct:
		return reflect.Struct
	case *types.Pointer:
		return reflect.Pointer
	case *types.Slice:
		return reflect.Slice
	case *types.Array:
		return reflect.Array
	case *types.Map:
		return reflect.Map
	case *types.Chan:
		return reflect.Chan
	case *types.Signature:
		return reflect.Func
	}
	return reflect.Interface
}

// MethodsOf lists the names of the methods that Type.NumMethod counts: all of an interface's, or else those exported.
func MethodsOf(t types.Type) (names []string) {
	for method := range types.NewMethodSet(t).Methods() {
		if method.Obj().Exported() || types.IsInterface(t) {
			names = append(names, method.Obj().Name())
		}
	}
	return names
}

// A Field is one of a struct, or of a struct that is embedded in it.
type Field struct {
	*types.Var
	Tag string
	// Index leads to it from the outermost struct.
	Index []int
}

// FieldsOf lists the fields of a struct.
func FieldsOf(t types.Type) []Field { return fieldsBelow(Field{}, t) }

func fieldsBelow(outer Field, t types.Type) (fields []Field) {
	if record, isStruct := t.Underlying().(*types.Struct); isStruct {
		for i := range record.NumFields() {
			fields = append(fields, Field{record.Field(i), record.Tag(i), slices.Concat(outer.Index, []int{i})})
		}
	}
	return fields
}

// NamedFields lists all that Type.FieldByName finds in a struct. A name is found at the least depth that has it, if
// just one field has it there. It reports false if there are too many to list, as when a struct embeds itself.
func NamedFields(t types.Type) (found []Field, ok bool) {
	const most = 200
	isTaken, listed := map[string]bool{}, 0
	for level := FieldsOf(t); len(level) > 0; {
		listed += len(level)
		if listed > most {
			return nil, false
		}
		count := map[string]int{}
		for _, field := range level {
			count[field.Name()]++
		}
		var next []Field
		for _, field := range level {
			// Among the struct's own fields only the blank ones can share a name, and one of those is found.
			if !isTaken[field.Name()] && (count[field.Name()] == 1 || len(field.Index) == 1) {
				found = append(found, field)
			}
			isTaken[field.Name()] = true
			if pointer, isPointer := field.Type().Underlying().(*types.Pointer); isPointer && field.Embedded() {
				next = append(next, fieldsBelow(field, pointer.Elem())...)
			} else if field.Embedded() {
				next = append(next, fieldsBelow(field, field.Type())...)
			}
		}
		level = next
	}
	return found, true
}
