package core

import (
	"path"
	"reflect"
)

// A LibraryFunction is a function of Go's standard library that an [Operation] stands
// for. The operation's name is how Go calls it, such as "bits.Len32".
type LibraryFunction struct {
	ImportPath string
	// Params and Results are Go types, such as "uint32", "string" and "[]uint8". Each integer
	// is an I64 in Core, and goes to and fro by Go's conversions. Several results are a tuple.
	Params, Results []string
}

func init() {
	for importPath, functions := range libraryFunctions {
		for name, function := range functions {
			defineLibraryFunction(importPath, name, function)
		}
	}
}

func defineLibraryFunction(importPath, name string, function reflect.Value) {
	library := &LibraryFunction{ImportPath: importPath}
	var params, results []*Type
	for t := range function.Type().Ins() {
		library.Params = append(library.Params, t.String())
		params = append(params, typeOfGo(t))
	}
	for t := range function.Type().Outs() {
		library.Results = append(library.Results, t.String())
		results = append(results, typeOfGo(t))
	}
	result := results[0]
	if len(results) > 1 {
		result = TupleOf(results...)
	}
	call := func(args []Value) Value { return callGo(function, args) }
	total(path.Base(importPath)+"."+name, fixed(result, params...), call).library = library
}

var byteArray = ArrayOf(Byte, 0)

func typeOfGo(t reflect.Type) *Type {
	switch t.Kind() {
	case reflect.Bool:
		return Bool
	case reflect.Float64:
		return F64
	case reflect.String:
		return Text
	case reflect.Slice:
		return byteArray
	default:
		return I64
	}
}

func callGo(function reflect.Value, args []Value) Value {
	goArgs := make([]reflect.Value, len(args))
	for i, arg := range args {
		goArgs[i] = toGo(arg).Convert(function.Type().In(i))
	}
	var results []Value
	for _, result := range function.Call(goArgs) {
		results = append(results, fromGo(result))
	}
	if len(results) == 1 {
		return results[0]
	}
	return TupleValue(results...)
}

func toGo(v Value) reflect.Value {
	switch v.kind {
	case KindF64:
		return reflect.ValueOf(v.F64())
	case KindArray:
		return reflect.ValueOf(v.Array().Bytes)
	default:
		return reflect.ValueOf(v.I64())
	}
}

func fromGo(v reflect.Value) Value {
	switch {
	case v.CanInt():
		return I64Value(v.Int())
	case v.CanUint():
		return I64Value(int64(v.Uint()))
	case v.CanFloat():
		return F64Value(v.Float())
	case v.Kind() == reflect.String:
		return TextValue(v.String())
	}
	return BoolValue(v.Bool())
}
