package golower

import (
	"go/types"

	"github.com/nauxflow/nauxflow/core"
)

// mostParts is the most scalars and references that an array may hold and still be copied
// as a value. A larger one can only be used in place.
const mostParts = 1024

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
	return isKind(t, types.UntypedNil)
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

// partTypes lists the types of the parts of a struct or an array. It reports false for
// any other type, and for an array that is too large to be a value.
func partTypes(t types.Type) (parts []types.Type, ok bool) {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			parts = append(parts, field.Type())
		}
		return parts, true
	case *types.Array:
		if isLargeArray(t) {
			return nil, false
		}
		for range t.Len() {
			parts = append(parts, t.Elem())
		}
		return parts, true
	}
	return nil, false
}

func isLargeArray(t types.Type) bool {
	array, ok := t.Underlying().(*types.Array)
	return ok && countParts(array) > mostParts
}

// countParts counts the scalars and references in a type, as far as is needed to compare
// the count with mostParts. Even an empty type counts as one.
func countParts(t types.Type) int64 {
	count := int64(0)
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			count += countParts(field.Type())
		}
	case *types.Array:
		count = min(t.Len(), mostParts+1) * countParts(t.Elem())
	}
	return min(max(count, 1), mostParts+1)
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

// notHeld is a value of a type that Core has no form for.
func notHeld(t types.Type) value {
	if isLargeArray(t) {
		return lost("a copy of the large array type %s", describe(t))
	}
	return lost("a use of a value of type %s", describe(t))
}

func (b *builder) zero(t types.Type) value {
	switch scalarType(t) {
	case core.Bool:
		return b.plain(truth(false))
	case core.I64:
		return b.plain(integer(0))
	case core.F64:
		return b.plain(float(0))
	case core.Text:
		return b.plain(b.text(""))
	}
	if isReference(t) {
		return b.null()
	}
	return fromParts(t, func(_ int, part types.Type) value { return b.zero(part) })
}

// fromParts makes a struct or an array part by part. A value of any other type is lost.
func fromParts(t types.Type, makePart func(i int, part types.Type) value) value {
	list, ok := partTypes(t)
	if !ok {
		return notHeld(t)
	}
	parts := make([]value, len(list))
	for i, part := range list {
		parts[i] = makePart(i, part)
	}
	return record(parts...)
}
