package golower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/columns"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/reflection"
)

// This file lowers ==.

func (b *builder) lowerEqual(x, y ssa.Value) operand {
	isNil := func(v ssa.Value) bool {
		c, ok := v.(*ssa.Const)
		return ok && (c.IsNil() || c.Value == nil && gotype.IsKind(c.Type(), types.UntypedNil))
	}
	switch {
	case x == y && gotype.Is(x.Type(), types.IsInteger|types.IsString): // generic code tests so for NaN
		return truth(true)
	case isNil(x) && isNil(y):
		return truth(true)
	case isNil(x):
		return b.isNil(b.leafOf(y), y.Type())
	case isNil(y):
		return b.isNil(b.leafOf(x), x.Type())
	}
	return b.equal(b.valueOf(x), b.changeType(b.valueOf(y), y.Type(), x.Type()), x.Type())
}

// equal compares two values of a type.
func (b *builder) equal(x, y value, t types.Type) operand {
	switch gotype.ScalarType(t) {
	case core.Bool:
		return b.operate(core.OpBoolEqual, x[0], y[0])
	case core.I64:
		return b.same(x[0], y[0])
	case core.F64:
		return b.apply(core.F64CmpEq, x[0], y[0])
	case core.Text:
		return b.operate(core.OpTextEqual, x[0], y[0])
	}
	_, hasParts := b.glue.PartsOf(t)
	switch {
	case hasParts:
		return b.equalLeaves(x, y, t)
	case reflection.IsValue(t):
		return b.equalReflectValues(x[0], y[0], t)
	case b.glue.IsLongArray(t):
		return b.equalElements(x[0], y[0], t.Underlying().(*types.Array))
	case types.IsInterface(t):
		return b.equalInterfaces(b.toAny(x[0], t), b.toAny(y[0], t))
	case gotype.IsA[*types.Pointer](t):
		return b.equalPointers(x[0], y[0], gotype.Pointee(t))
	}
	return b.pure(core.Bool, "return a == b", x[0], y[0])
}

// equalLeaves compares them in order, up to the first that differs, since a later one may panic.
func (b *builder) equalLeaves(x, y value, t types.Type) operand {
	return b.help(helper{name: "equal", typ: t, results: givesBool, body: func(b *builder, args value) value {
		x, y := args[:len(x)], args[len(x):]
		leaves := b.glue.LeavesOf(t)
		return value{b.equalFrom(x, y, leaves)}
	}}, slices.Concat(x, y)...)[0]
}

func (b *builder) equalFrom(x, y value, leaves []types.Type) operand {
	for i, leaf := range leaves {
		if b.depth >= deepestBlock {
			return b.equalLeaves(x[i:], y[i:], tupleOf(leaves[i:]...))
		}
		isEqual := b.equal(x[i:i+1], y[i:i+1], leaf)
		if i == len(leaves)-1 {
			return isEqual
		}
		b.giveIf(b.not(isEqual), truth(false))
	}
	return truth(true)
}

func (b *builder) equalElements(x, y operand, t *types.Array) operand {
	return b.help(helper{name: "equal", typ: t, results: givesBool, body: func(b *builder, args value) value {
		x, y, i := args[0], args[1], args[2]
		b.giveIf(b.not(b.less(i, integer(t.Len()))), truth(true))
		at := func(array operand) value { return b.load(b.element(array, t.Elem(), i), t.Elem()) }
		b.giveIf(b.not(b.equal(at(x), at(y), t.Elem())), truth(false))
		return b.again(x, y, b.add(i, integer(1)))
	}}, x, y, integer(0))[0]
}

// equalPointers compares pointers to values of type t.
func (b *builder) equalPointers(x, y operand, t types.Type) operand {
	pointer, name := b.glue.CarriedAs(types.NewPointer(t)), "equal"
	hasNoSize := b.Sizes.Sizeof(t) == 0
	if hasNoSize {
		name = b.here(name)
	}
	b.needs.Add(t, columns.NeedsAddress)
	return b.helpToRead(helper{name: name, typ: pointer, results: givesBool, body: func(b *builder, args value) value {
		x, y := b.examine(args[0]), b.examine(args[1])
		b.when(b.isZero(x), func() value { return value{b.isNil(y.reference, pointer)} })
		b.when(b.isZero(y), func() value { return value{b.isNil(x.reference, pointer)} })
		if hasNoSize {
			return b.bail("a comparison of pointers to values of no size")
		}
		same := func() value { return b.callGo(core.OpSame, givesBool, "return a == b", args...) }
		b.whenStatic(x, pointer, func(left cells) value {
			b.whenStatic(y, pointer, func(right cells) value {
				return value{b.same(b.read(left, columns.Addresses), b.read(right, columns.Addresses))}
			})
			b.whenWrap(y, b.outOfReach(pointer), func(isApart value) value {
				b.giveIf(isApart[0], truth(false))
				return same()
			})
			return same()
		})
		b.when(b.isWrap(y, b.statics(pointer)), func() value { return b.again(y.reference, x.reference) })
		return same()
	}}, x, y)[0]
}

// isPlain reports whether values of a type can be compared and hashed with no risk of a panic.
func isPlain(t types.Type) bool { return types.Comparable(t) && !gotype.Holds(t, types.IsInterface) }

// isPlainlyComparable reports whether an empty interface is known to hold a plain type.
func (b *builder) isPlainlyComparable(x operand) operand {
	number, _ := b.caseOf(x, anyType)
	return b.holdsSuch(number, "is plain", nil, isPlain)
}

// equalInterfaces compares two empty ones.
func (b *builder) equalInterfaces(x, y operand) operand {
	h := helper{name: "equal", typ: anyType, results: givesBool, isDispatch: true}
	h.body = func(b *builder, args value) value {
		x, y := args[0], args[1]
		inGo := func() value { return value{b.step(core.Bool, "return a == b", x, y)} }
		xCase, xTarget := b.caseOf(x, anyType)
		yCase, yTarget := b.caseOf(y, anyType)
		b.when(b.same(xCase, integer(core.KindOfZero)), func() value { return value{b.isNil(y, anyType)} })
		b.when(b.same(yCase, integer(core.KindOfZero)), func() value { return value{b.isNil(x, anyType)} })
		b.when(b.same(xCase, integer(core.KindOfOther)), func() value {
			b.when(b.same(yCase, integer(core.KindOfOther)), inGo)
			return b.again(y, x)
		})
		b.when(b.holdsSuch(xCase, "is descriptor", nil, reflection.IsDescriptor), func() value {
			b.when(b.same(yCase, integer(core.KindOfOther)), inGo)
			return value{b.same(xCase, yCase)} // each type that is described has a box of its own
		})
		isOther := func(t types.Type) bool { return !reflection.IsDescriptor(t) }
		return b.eachBox(xCase, isOther, func(t types.Type) value {
			b.when(b.same(yCase, integer(core.KindOfOther)), func() value {
				if gotype.ScalarType(t) == nil || !b.glue.CanName(t) {
					return inGo()
				}
				asserted := b.assert(y, t)
				b.giveIf(b.not(asserted[1]), truth(false))
				return value{b.equal(b.unbox(x, xTarget, t), asserted, t)}
			})
			b.giveIf(b.not(b.same(xCase, yCase)), truth(false))
			if !types.Comparable(t) {
				return inGo() // which panics
			}
			return value{b.equal(b.unbox(x, xTarget, t), b.unbox(y, yTarget, t), t)}
		})
	}
	return b.help(h, x, y)[0]
}
