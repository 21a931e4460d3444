package golower

import (
	"go/types"
	"math"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file lowers conversions.

// changeType converts between types that have the same leaves, but for their names.
func (b *builder) changeType(v value, from, to types.Type) value {
	changed, wanted := make(value, len(v)), b.glue.LeavesOf(to)
	for i, leaf := range b.glue.LeavesOf(from) {
		carrier := b.glue.Carrier(wanted[i])
		switch {
		case b.glue.Carrier(leaf).Equal(carrier):
			changed[i] = v[i]
		case types.IsInterface(leaf):
			changed[i] = b.fromAny(b.toAny(v[i], leaf), wanted[i])
		default:
			cast := b.glue.Cast("a", b.glue.CarriedAs(leaf), b.glue.CarriedAs(wanted[i]))
			changed[i] = b.step(carrier, "return "+cast, v[i])
		}
	}
	return changed
}

func (b *builder) convert(x operand, from, to types.Type) value {
	const number = types.IsInteger | types.IsFloat
	switch {
	case gotype.Is(from, number) && gotype.Is(to, number):
		return value{b.convertNumber(x, from, to)}
	case gotype.Is(from, types.IsComplex):
		return b.calculate(b.glue.Name(to)+"(%s)", list(from), to, value{x})
	case types.Identical(from.Underlying(), to.Underlying()):
		return value{x}
	case gotype.Is(to, types.IsString):
		return value{b.convertToText(x, from)}
	case gotype.Is(from, types.IsString):
		return value{b.convertFromText(x, to)}
	}
	return b.convertUnsafe(x, from, to)
}

func (b *builder) convertNumber(x operand, from, to types.Type) operand {
	switch {
	case gotype.IsFloat32(to):
		return b.convertInGo(x, from, to)
	case gotype.Is(from, types.IsFloat) && gotype.Is(to, types.IsFloat):
		return x
	case gotype.Is(from, types.IsFloat):
		return b.floatToInteger(x, from, to)
	case gotype.Is(to, types.IsFloat) && isUnsigned(from) && b.bitsOf(from) == 64:
		return b.operate(core.OpUnsignedToF64, x)
	case gotype.Is(to, types.IsFloat):
		return b.apply(core.I64ToF64, x)
	}
	keepsValue := b.bitsOf(from) < b.bitsOf(to) && (isUnsigned(from) || !isUnsigned(to))
	if keepsValue {
		return x
	}
	return b.narrow(x, to)
}

// floatToInteger truncates a float that fits. Go leaves any other to the machine, so
// the generated code does that very conversion.
func (b *builder) floatToInteger(x operand, from, to types.Type) operand {
	name := code("%s to", from.Underlying())
	return b.help(helper{name: name, typ: to, results: givesInteger, body: func(b *builder, args value) value {
		x := args[0]
		inGo := func() value { return value{b.convertInGo(x, from, to)} }
		if isUnsigned(to) {
			b.when(b.not(b.apply(core.F64CmpLe, float(0), x)), inGo)
			b.when(b.not(b.apply(core.F64CmpLt, x, float(math.Ldexp(1, int(min(b.bitsOf(to), 63)))))), inGo)
		} else {
			limit := float(math.Ldexp(1, int(b.bitsOf(to)-1)))
			b.when(b.not(b.apply(core.F64CmpLt, b.apply(core.F64Abs, x), limit)), inGo)
		}
		return value{b.apply(core.F64ToI64, x)}
	}}, x)[0]
}

// convertInGo has the glue convert a number.
func (b *builder) convertInGo(x operand, from, to types.Type) operand {
	result := gotype.ScalarType(to)
	return b.pure(result, code("return %s(%s(%s(a)))",
		b.glue.CarrierName(result), to.Underlying(), types.Default(from).Underlying()), x)
}
