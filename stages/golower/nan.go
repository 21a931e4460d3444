package golower

import (
	"math"

	"github.com/nauxflow/nauxflow/core"
)

// This file keeps the bits of a NaN, by which some programs mark a value. Core has only one NaN,
// so any other must never be known to the specializer. The glue makes it from its bits.

var floatFromBits = core.OperationNamed("math.Float64frombits")

// floatOf is math.Float64frombits.
func (b *builder) floatOf(bits operand) operand {
	return b.help(helper{name: "float of", results: []*core.Type{core.F64}, body: func(b *builder, args value) value {
		magnitude := b.apply(core.I64And, args[0], integer(math.MaxInt64))
		b.when(b.less(integer(int64(math.Float64bits(math.Inf(1)))), magnitude), func() value {
			return value{b.pure(core.F64, code("return %s.Float64frombits(uint64(a))", b.glue.Import("math")), args[0])}
		})
		return value{b.operate(floatFromBits, args[0])}
	}}, bits)[0]
}

// showsNaN has, for each function that can tell one NaN from another, the argument that it looks at.
var showsNaN = map[string]int{"math.Copysign": 1, "math.Float32bits": 0, "math.Float64bits": 0, "math.Signbit": 0}

// bailIfNaN comes before a call of such a function.
func (b *builder) bailIfNaN(x operand, function string) {
	b.help(helper{name: b.here(function), body: func(b *builder, args value) value {
		b.giveIf(b.apply(core.F64CmpEq, args[0], args[0]))
		return b.bail("a call to %s that may look at the bits of a NaN", function)
	}}, x)
}
