package golower

import (
	"go/token"
	"go/types"
	"math"

	"github.com/nauxflow/nauxflow/core"
)

// This file lowers arithmetic. An integer of any type is an I64 that holds its value:
// a narrow one is extended by its sign or by zeros, and a uint64 keeps its bits. The low
// bits of a sum, a product or a left shift depend only on the low bits of the operands, so
// such an operation is done on 64 bits and then wrapped. A float32 is the F64 of the same
// value. An F64 has over twice its digits, so rounding once more gives what float32 would.

func (b *builder) bitsOf(t types.Type) int64 { return 8 * b.Sizes.Sizeof(types.Default(t)) }

func isUnsigned(t types.Type) bool { return is(t, types.IsUnsigned) }

// wrap gives the integer of type t that has the low bits of x.
func (b *builder) wrap(x core.Operand, t types.Type) core.Operand {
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

func (b *builder) integerArithmetic(op token.Token, x, y core.Operand, t types.Type) core.Operand {
	switch op {
	case token.ADD:
		return b.wrap(b.add(x, y), t)
	case token.SUB:
		return b.wrap(b.subtract(x, y), t)
	case token.MUL:
		return b.wrap(b.apply(core.I64MulWrapping, x, y), t)
	case token.QUO:
		if isUnsigned(t) {
			return b.operate(core.OpUnsignedDiv, x, y)
		}
		return b.wrap(b.operate(core.OpWrappingDiv, x, y), t) // the least value by -1 wraps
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
func (b *builder) shift(op token.Token, x, count core.Operand, t, countType types.Type) core.Operand {
	isSurelyValid := isUnsigned(countType) || !count.IsLocal() && count.Value().I64() >= 0
	if !isSurelyValid {
		b.panicUnless(b.apply(core.I64CmpGe, count, integer(0)), "v := -1\n_ = v << v")
	}
	switch {
	case op == token.SHL:
		return b.wrap(b.apply(core.I64Shl, x, count), t)
	case isUnsigned(t):
		return b.apply(core.I64Ushr, x, count)
	}
	return b.apply(core.I64Shr, x, count)
}

var floatPrimitives = map[token.Token]core.Primitive{
	token.ADD: core.F64Add, token.SUB: core.F64Sub, token.MUL: core.F64Mul, token.QUO: core.F64Div,
}

func (b *builder) floatArithmetic(op token.Token, x, y core.Operand, t types.Type) core.Operand {
	result := b.apply(floatPrimitives[op], x, y)
	if isFloat32(t) {
		return b.convertInGo(result, types.Typ[types.Float64], t)
	}
	return result
}

// negate is the unary - or ^.
func (b *builder) negate(op token.Token, x core.Operand, t types.Type) core.Operand {
	switch {
	case is(t, types.IsFloat):
		return b.apply(core.F64Neg, x)
	case op == token.SUB:
		return b.wrap(b.apply(core.I64SubWrapping, integer(0), x), t)
	}
	return b.wrap(b.apply(core.I64Xor, x, integer(-1)), t)
}

// ordered is x < y.
func (b *builder) ordered(x, y core.Operand, t types.Type) core.Operand {
	switch {
	case is(t, types.IsFloat):
		return b.apply(core.F64CmpLt, x, y)
	case is(t, types.IsString):
		return b.operate(core.OpTextLess, x, y)
	case isUnsigned(t):
		return b.below(x, y)
	}
	return b.less(x, y)
}

// orderedOrEqual is x <= y. For a NaN, that is not the opposite of y < x.
func (b *builder) orderedOrEqual(x, y core.Operand, t types.Type) core.Operand {
	switch {
	case is(t, types.IsFloat):
		return b.apply(core.F64CmpLe, x, y)
	case is(t, types.IsString|types.IsUnsigned):
		return b.not(b.ordered(y, x, t))
	}
	return b.apply(core.I64CmpGe, y, x)
}

// extreme is the built-in min, or else max, of two values.
func (b *builder) extreme(isMin bool, x, y core.Operand, t types.Type) core.Operand {
	switch {
	case is(t, types.IsFloat) && isMin:
		return b.operate(core.OpFloatMin, x, y)
	case is(t, types.IsFloat):
		return b.operate(core.OpFloatMax, x, y)
	}
	isLess := b.ordered(x, y, t)
	if !isMin {
		x, y = y, x
	}
	if is(t, types.IsString) {
		return b.ifElse(isLess, func() value { return b.plain(x) }, func() value { return b.plain(y) }).operand
	}
	return b.pick(isLess, x, y)
}

func (b *builder) convert(v value, from, to types.Type) value {
	const number = types.IsInteger | types.IsFloat
	switch {
	case is(from, number) && is(to, number):
		return b.plain(b.convertNumber(b.look(v), from, to))
	case is(from, types.IsString) && is(to, types.IsString):
		return v
	case is(to, types.IsString):
		return b.plain(b.convertToText(v, from))
	case is(from, types.IsString):
		return b.convertFromText(b.look(v), elementOf(to))
	}
	b.bail("a conversion from %s to %s", describe(from), describe(to))
	return value{}
}

func (b *builder) convertNumber(x core.Operand, from, to types.Type) core.Operand {
	switch {
	case isFloat32(to):
		return b.convertInGo(x, from, to)
	case is(from, types.IsFloat) && is(to, types.IsFloat):
		return x
	case is(from, types.IsFloat):
		return b.floatToInteger(x, from, to)
	case is(to, types.IsFloat) && isUnsigned(from) && b.bitsOf(from) == 64:
		return b.operate(core.OpUnsignedToF64, x)
	case is(to, types.IsFloat):
		return b.apply(core.I64ToF64, x)
	}
	keepsValue := b.bitsOf(from) < b.bitsOf(to) && (isUnsigned(from) || !isUnsigned(to))
	if keepsValue {
		return x
	}
	return b.wrap(x, to)
}

// floatToInteger truncates a float that fits. Go leaves any other to the machine, so
// the generated code does that very conversion.
func (b *builder) floatToInteger(x core.Operand, from, to types.Type) core.Operand {
	var fits core.Operand
	if isUnsigned(to) {
		limit := float(math.Ldexp(1, int(min(b.bitsOf(to), 63))))
		isBelowLimit := func() core.Operand { return b.apply(core.F64CmpLt, x, limit) }
		fits = b.and(b.apply(core.F64CmpLe, float(0), x), isBelowLimit)
	} else {
		fits = b.apply(core.F64CmpLt, b.apply(core.F64Abs, x), float(math.Ldexp(1, int(b.bitsOf(to)-1))))
	}
	return b.ifElse(fits,
		func() value { return b.plain(b.apply(core.F64ToI64, x)) },
		func() value { return b.plain(b.convertInGo(x, from, to)) }).operand
}

// convertInGo has the glue convert a number.
func (b *builder) convertInGo(x core.Operand, from, to types.Type) core.Operand {
	result := scalarType(to)
	return b.pure(result, code("return %s(%s(%s(a)))",
		b.glue.carrierName(result), to.Underlying(), types.Default(from).Underlying()), x)
}
