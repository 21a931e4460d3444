package golower

import (
	"math"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/goinput"
)

// This file keeps the bits of a NaN, by which some programs mark a value. Core has only one NaN,
// so any other must never be known to the specializer. The glue makes it from its bits.

var floatFromBits = core.OperationNamed("math.Float64frombits")

func isFromBits(function *ssa.Function) bool { return function.String() == "math.Float64frombits" }

// floatOf is math.Float64frombits.
func (b *builder) floatOf(bits core.Operand) core.Operand {
	magnitude := b.apply(core.I64And, bits, integer(math.MaxInt64))
	isNaN := b.less(integer(int64(math.Float64bits(math.Inf(1)))), magnitude)
	inGo := code("return %s.Float64frombits(uint64(a))", b.glue.Import("math"))
	return b.ifElse(isNaN,
		func() value { return b.plain(b.pure(core.F64, inGo, bits)) },
		func() value { return b.plain(b.operate(floatFromBits, bits)) }).operand
}

// hasMarkedNaN reports whether a place of floats holds a NaN with a mark of its own. It is then
// read as bits. The NaNs of math.NaN and of arithmetic do not count: tables are padded with
// those, and have to be fast.
func (s *statics) hasMarkedNaN(p *staticPlace) bool {
	if scalarType(p.typ) != core.F64 {
		return false
	}
	s.scanFor(column{place: p, aspect: floatBits}, func(l *layout, _ *staticPlace, _ int64, v goinput.Value) {
		const quiet = 0x7ff8000000000000
		magnitude := math.Float64bits(v.Float()) &^ (1 << 63)
		if math.IsNaN(v.Float()) && magnitude != quiet && magnitude != math.Float64bits(math.NaN()) {
			learn(l.lowering, s.markedNaNs, p)
		}
	})
	return s.markedNaNs[p]
}
