package difftest

import (
	"iter"
	"math"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// maxShrinkTrials bounds the search for a smaller counterexample.
const maxShrinkTrials = 5000

// shrink takes the first simpler value that still fails, until there is none.
func shrink(v core.Value, t *core.Type, fails func(core.Value) bool) core.Value {
	for trials, found := 0, true; found; {
		found = false
		for candidate := range simpler(v, t) {
			trials++
			if trials > maxShrinkTrials {
				return v
			}
			found = fails(candidate)
			if found {
				v = candidate
				break
			}
		}
	}
	return v
}

// simpler yields values that are nearer to zero or to empty than v, the boldest first.
func simpler(v core.Value, t *core.Type) iter.Seq[core.Value] {
	switch t.Kind() {
	case core.KindTuple:
		return simplerFields(v, t.Fields(), core.TupleValue)
	case core.KindSum:
		return simplerFields(v, t.Constructors()[v.Constructor()].Fields, func(fields ...core.Value) core.Value {
			return core.SumValue(v.Constructor(), fields...)
		})
	case core.KindBuffer:
		return simplerBuffers(v, t.ElementRead())
	case core.KindArray:
		return simplerArrays(v.Array())
	default:
		return slices.Values(simplerScalars(v))
	}
}

func simplerScalars(v core.Value) (all []core.Value) {
	switch v.Kind() {
	case core.KindBool:
		all = append(all, core.BoolValue(false))
	case core.KindI64:
		for step := v.I64(); step != 0; step /= 2 {
			all = append(all, core.I64Value(v.I64()-step))
		}
	case core.KindF64:
		all = append(all, core.F64Value(0))
		if v.F64() != 0 {
			all = append(all, core.F64Value(1), core.F64Value(math.Trunc(v.F64())))
		}
	default:
	}
	if i := slices.Index(all, v); i >= 0 {
		return all[:i]
	}
	return all
}

func simplerFields(v core.Value, types []*core.Type, build func(...core.Value) core.Value) iter.Seq[core.Value] {
	return func(yield func(core.Value) bool) {
		for i, field := range v.Fields() {
			for candidate := range simpler(field, types[i]) {
				fields := slices.Clone(v.Fields())
				fields[i] = candidate
				if !yield(build(fields...)) {
					return
				}
			}
		}
	}
}

func simplerBuffers(v core.Value, element *core.Type) iter.Seq[core.Value] {
	return func(yield func(core.Value) bool) {
		elements := v.Fields()
		for cut := len(elements); cut > 0; cut /= 2 {
			if !yield(core.BufferValue(elements[:len(elements)-cut]...)) {
				return
			}
		}
		simplerFields(v, slices.Repeat([]*core.Type{element}, len(elements)), core.BufferValue)(yield)
	}
}

func simplerArrays(a *core.Array) iter.Seq[core.Value] {
	prefix := func(n int) *core.Array {
		return &core.Array{Element: a.Element, F64: head(a.F64, n), I64: head(a.I64, n), Bytes: head(a.Bytes, n)}
	}
	return func(yield func(core.Value) bool) {
		for cut := a.Len(); cut > 0; cut /= 2 {
			if !yield(core.ArrayValue(prefix(a.Len() - cut))) {
				return
			}
		}
		for i := range a.Len() {
			if a.At(i).I64() == 0 {
				continue
			}
			zeroed := prefix(a.Len())
			switch a.Element {
			case core.KindF64:
				zeroed.F64[i] = 0
			case core.KindI64:
				zeroed.I64[i] = 0
			default:
				zeroed.Bytes[i] = 0
			}
			if !yield(core.ArrayValue(zeroed)) {
				return
			}
		}
	}
}

func head[T float64 | int64 | byte](all []T, n int) []T { return slices.Clone(all[:min(n, len(all))]) }
