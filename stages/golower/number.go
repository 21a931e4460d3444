package golower

import (
	"go/token"
	"go/types"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file lowers arithmetic. An integer of any type is an I64 that holds its value:
// a narrow one is extended by its sign or by zeros, and a uint64 keeps its bits. The low
// bits of a sum, a product or a left shift depend only on the low bits of the operands, so
// such an operation is done on 64 bits and then narrowed. A float32 is the F64 of the same
// value. An F64 has over twice its digits, so rounding once more gives what float32 would.

func (b *builder) bitsOf(t types.Type) int64 { return 8 * b.Sizes.Sizeof(types.Default(t)) }

func isUnsigned(t types.Type) bool { return gotype.Is(t, types.IsUnsigned) }

// narrow gives the integer of type t that has the low bits of x.
func (b *builder) narrow(x operand, t types.Type) operand {
	bits := b.bitsOf(t)
	switch {
	case bits == 64:
		return x
	case isUnsigned(t):
		return b.apply(core.I64And, x, integer(1<<bits-1))
	}
	spare := integer(64 - bits)
	return b.apply(core.I64Shr, b.apply(core.I64Shl, x, spare), spare)
}

func (b *builder) integerArithmetic(op token.Token, x, y operand, t types.Type) operand {
	switch op {
	case token.ADD:
		return b.narrow(b.add(x, y), t)
	case token.SUB:
		return b.narrow(b.subtract(x, y), t)
	case token.MUL:
		return b.narrow(b.apply(core.I64MulWrapping, x, y), t)
	case token.QUO:
		if isUnsigned(t) {
			return b.operate(core.OpUnsignedDiv, x, y)
		}
		return b.narrow(b.operate(core.OpWrappingDiv, x, y), t) // the least value by -1 wraps
	case token.REM:
		if isUnsigned(t) {
			return b.operate(core.OpUnsignedRem, x, y)
		}
		return b.operate(core.OpWrappingRem, x, y)
	case token.AND:
		return b.apply(core.I64And, x, y)
	case token.OR:
		return b.apply(core.I64Or, x, y)
	case token.XOR:
		return b.apply(core.I64Xor, x, y)
	case token.AND_NOT:
		return b.apply(core.I64And, x, b.apply(core.I64Xor, y, integer(-1)))
	}
	panic("golower: no integer operator " + op.String())
}

// shift relies on Core, which like Go shifts every bit out for a count of 64 or more.
func (b *builder) shift(op token.Token, x, count operand, t, countType types.Type) operand {
	isSurelyValid := isUnsigned(countType) || !count.IsLocal() && count.Value().I64() >= 0
	if !isSurelyValid {
		b.require(b.apply(core.I64CmpGe, count, integer(0)), "v := -1\n_ = v << v")
	}
	switch {
	case op == token.SHL:
		return b.narrow(b.apply(core.I64Shl, x, count), t)
	case isUnsigned(t):
		return b.apply(core.I64Ushr, x, count)
	}
	return b.apply(core.I64Shr, x, count)
}

var floatPrimitives = map[token.Token]core.Primitive{
	token.ADD: core.F64Add, token.SUB: core.F64Sub, token.MUL: core.F64Mul, token.QUO: core.F64Div,
}

func (b *builder) floatArithmetic(op token.Token, x, y operand, t types.Type) operand {
	result := b.apply(floatPrimitives[op], x, y)
	if gotype.IsFloat32(t) {
		return b.convertInGo(result, types.Typ[types.Float64], t)
	}
	return result
}

// negate is the unary - or ^.
func (b *builder) negate(op token.Token, x operand, t types.Type) operand {
	switch {
	case gotype.Is(t, types.IsFloat):
		return b.apply(core.F64Neg, x)
	case op == token.SUB:
		return b.narrow(b.apply(core.I64SubWrapping, integer(0), x), t)
	}
	return b.narrow(b.apply(core.I64Xor, x, integer(-1)), t)
}

// ordered is x < y.
func (b *builder) ordered(x, y operand, t types.Type) operand {
	switch {
	case gotype.Is(t, types.IsFloat):
		return b.apply(core.F64CmpLt, x, y)
	case gotype.Is(t, types.IsString):
		return b.operate(core.OpTextLess, x, y)
	case isUnsigned(t):
		return b.below(x, y)
	}
	return b.less(x, y)
}

// orderedOrEqual is x <= y. For a NaN, that is not the opposite of y < x.
func (b *builder) orderedOrEqual(x, y operand, t types.Type) operand {
	switch {
	case gotype.Is(t, types.IsFloat):
		return b.apply(core.F64CmpLe, x, y)
	case gotype.Is(t, types.IsString|types.IsUnsigned):
		return b.not(b.ordered(y, x, t))
	}
	return b.apply(core.I64CmpGe, y, x)
}

// extreme is the built-in min, or else max, of two values.
func (b *builder) extreme(isMin bool, x, y operand, t types.Type) operand {
	switch {
	case gotype.Is(t, types.IsFloat) && isMin:
		return b.operate(core.OpFloatMin, x, y)
	case gotype.Is(t, types.IsFloat):
		return b.operate(core.OpFloatMax, x, y)
	}
	isLess := b.ordered(x, y, t)
	if !isMin {
		x, y = y, x
	}
	if gotype.Is(t, types.IsString) {
		return b.help(helper{name: "pick text", results: givesText, body: func(b *builder, args value) value {
			b.giveIf(args[0], args[1])
			return args[2:]
		}}, isLess, x, y)[0]
	}
	return b.pick(isLess, x, y)
}

func (b *builder) add(x, y operand) operand      { return b.apply(core.I64AddWrapping, x, y) }
func (b *builder) subtract(x, y operand) operand { return b.apply(core.I64SubWrapping, x, y) }
func (b *builder) not(x operand) operand         { return b.operate(core.OpNot, x) }
func (b *builder) same(x, y operand) operand     { return b.apply(core.I64CmpEq, x, y) }
func (b *builder) less(x, y operand) operand     { return b.apply(core.I64CmpLt, x, y) }

func (b *builder) times(x operand, factor int64) operand {
	return b.apply(core.I64MulWrapping, x, integer(factor))
}

// below and atMost compare without sign, so a negative x is above every length.
func (b *builder) below(x, y operand) operand  { return b.operate(core.OpUnsignedLess, x, y) }
func (b *builder) atMost(x, y operand) operand { return b.not(b.below(y, x)) }

// pick gives one of two integers with no branch.
func (b *builder) pick(condition, ifTrue, ifFalse operand) operand {
	mask := b.subtract(integer(0), b.operate(core.OpBoolToI64, condition))
	difference := b.apply(core.I64Xor, ifTrue, ifFalse)
	return b.apply(core.I64Xor, ifFalse, b.apply(core.I64And, difference, mask))
}

// byBranching gives n, which is from 0 up to limit, as the outcome of a binary search. So it is known on each path.
func (b *builder) byBranching(n, limit operand) operand {
	return b.help(helper{name: "by branching", results: givesInteger, body: func(b *builder, args value) value {
		n, low, high := args[0], args[1], args[2]
		b.giveIf(b.not(b.less(b.add(low, integer(1)), high)), low)
		middle := b.apply(core.I64Shr, b.add(low, high), integer(1))
		b.when(b.less(n, middle), func() value { return b.again(n, low, middle) })
		return b.again(n, middle, high)
	}}, n, integer(0), limit)[0]
}
