package golower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
)

// This file lowers ==. Where the answer rests on an address that Core does not have,
// or that Go does not define, it bails.

// deepestComparison bounds how many interfaces within interfaces are compared.
const deepestComparison = 2

func (b *builder) lowerEqual(x, y ssa.Value) core.Operand {
	isNil := func(v ssa.Value) bool {
		c, ok := v.(*ssa.Const)
		return ok && c.Value == nil && isReference(c.Type())
	}
	switch {
	case isNil(x):
		return b.isNil(b.valueOf(y))
	case isNil(y):
		return b.isNil(b.valueOf(x))
	}
	return b.equal(b.valueOf(x), b.valueOf(y), x.Type(), 0)
}

func (b *builder) isNil(reference value) core.Operand {
	return b.matchAny(reference, func(one value) value {
		switch one.kind().(type) {
		case nilKind:
			return b.plain(truth(true))
		case viewKind:
			return one.parts[1]
		case hostPointerKind, hostSliceKind, hostMapKind, hostInterfaceKind, hostFunctionKind:
			return b.plain(b.pure(core.Bool, "return a == nil", one.parts[0].operand))
		}
		return b.plain(truth(false))
	}).operand
}

// equal compares two values of a type, which are within depth interfaces.
func (b *builder) equal(x, y value, t types.Type, depth int) core.Operand {
	b.mustHold(x)
	b.mustHold(y)
	switch scalarType(t) {
	case core.Bool:
		return b.operate(core.OpBoolEqual, x.operand, y.operand)
	case core.I64:
		return b.same(x.operand, y.operand)
	case core.F64:
		return b.apply(core.F64CmpEq, x.operand, y.operand)
	case core.Text:
		return b.operate(core.OpTextEqual, x.operand, y.operand)
	}
	if isReference(t) {
		return b.match(x, func(x value) value {
			return b.match(y, func(y value) value { return b.plain(b.equalReferences(x, y, t, depth)) })
		}).operand
	}
	// The parts are compared in order, up to the first that differs, since a later one may panic.
	all := truth(true)
	parts, _ := partTypes(t)
	for i, part := range parts {
		if record, ok := t.Underlying().(*types.Struct); ok && record.Field(i).Name() == "_" {
			continue
		}
		all = b.and(all, func() core.Operand { return b.equal(x.parts[i], y.parts[i], part, depth) })
	}
	return all
}

// equalReferences compares two pointers or two interfaces, each of one variant.
func (b *builder) equalReferences(x, y value, t types.Type, depth int) core.Operand {
	switch {
	case x.kind() == nilKind{}:
		return b.isNil(y)
	case y.kind() == nilKind{}:
		return b.isNil(x)
	case types.IsInterface(t):
		return b.equalInterfaces(x, y, t, depth)
	case b.Sizes.Sizeof(pointee(t)) == 0:
		b.bail("a comparison of pointers to values of no size")
	}
	return b.equalPointers(x, y)
}

func (b *builder) equalPointers(x, y value) core.Operand {
	_, xIsLocal := x.kind().(localPointerKind)
	_, yIsLocal := y.kind().(localPointerKind)
	_, xIsOverSlice := x.kind().(arrayOverSliceKind)
	_, yIsOverSlice := y.kind().(arrayOverSliceKind)
	xStatic, xIsStatic := x.kind().(staticPointerKind)
	yStatic, yIsStatic := y.kind().(staticPointerKind)
	xHost, xIsHost := x.kind().(hostPointerKind)
	yHost, yIsHost := y.kind().(hostPointerKind)
	switch {
	case xIsOverSlice || yIsOverSlice:
	case xIsLocal || yIsLocal:
		if x.kind() != y.kind() {
			return truth(false)
		}
		return b.same(indexOf(x.parts), indexOf(y.parts))
	case xIsStatic && yIsStatic:
		return b.same(xStatic.read(b, addresses, x.parts), yStatic.read(b, addresses, y.parts))
	case xIsHost && yIsHost && xHost.pointee == yHost.pointee:
		return b.pure(core.Bool, "return a == b", x.parts[0].operand, y.parts[0].operand)
	}
	b.bail("a comparison of pointers into memory of different kinds, or into a slice of numbers")
	return core.Operand{}
}

func (b *builder) equalInterfaces(x, y value, t types.Type, depth int) core.Operand {
	xType, yType := dynamicType(x), dynamicType(y)
	switch {
	case xType == nil || yType == nil:
		return b.step(core.Bool, "return a == b", b.toHost(x, anyType, nil), b.toHost(y, anyType, nil))
	case xType != yType:
		return truth(false)
	case !types.Comparable(xType):
		b.panicOnComparison(xType)
	case depth == deepestComparison:
		b.bail("a comparison of values of type %s that hold more interfaces", describe(t))
	}
	return b.equal(b.unbox(x), b.unbox(y), xType, depth+1)
}
