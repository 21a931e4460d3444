package lightgbm

import (
	"math"
	"math/bits"
	"slices"

	"github.com/nauxflow/nauxflow/internal/lightgbm/model"
)

// This file cuts a feature's values into intervals, within which each split goes one way.
// Categories are intervals too, so numbers and categories are scored by the same code.

// leastAbove returns the least value that LightGBM takes to be above a threshold, or NaN if there is none.
func leastAbove(threshold float64) float64 {
	switch {
	case math.IsInf(threshold, 1):
		return math.NaN()
	case math.Abs(threshold) > model.Tiny:
		return nextUp(threshold)
	case threshold < 0:
		return -model.Tiny
	}
	return nextUp(model.Tiny)
}

func nextUp(x float64) float64 { return math.Nextafter(x, math.Inf(1)) }

// appendEdges adds each value for which a split may go another way than for the value just below.
func appendEdges(edges []float64, split *model.Split) []float64 {
	if !split.Decision.Has(model.Categorical) {
		if split.Decision.Has(model.ZeroIsMissing) {
			edges = append(edges, -model.Tiny, nextUp(model.Tiny))
		}
		if least := leastAbove(split.Threshold); !math.IsNaN(least) {
			edges = append(edges, least)
		}
		return edges
	}
	var lastBit uint32
	for i, word := range split.Set {
		for changes := word ^ (word<<1 | lastBit); changes != 0; changes &= changes - 1 {
			edge := float64(32*i + bits.TrailingZeros32(changes))
			if edge == 0 {
				edge = nextUp(-1) // a value is truncated toward zero
			}
			edges = append(edges, edge)
		}
		lastBit = word >> 31
	}
	if lastBit == 1 {
		edges = append(edges, float64(32*len(split.Set)))
	}
	return edges
}

// intervalsOf returns one value of each interval of some rules. That is NaN for the first, which
// also holds all that is below the second. For each other it is the least, and they ascend.
func intervalsOf(rules []rule) []float64 {
	edges := []float64{math.NaN()}
	for _, r := range rules {
		edges = appendEdges(edges, r.split)
		if r.split.GoesLeft(math.NaN()) != r.split.GoesLeft(math.Inf(-1)) {
			edges = append(edges, math.Inf(-1))
		}
	}
	slices.Sort(edges) // a NaN sorts first
	return slices.Compact(edges)
}

// addSearch adds the bounds of some intervals. It fills their tree up with NaNs, which no value reaches.
func (b *builder) addSearch(feature int, intervals []float64) search {
	s := search{feature: feature, root: len(b.bounds), levels: bits.Len(uint(len(intervals) - 1))}
	for level := range s.levels {
		stride := 1 << (s.levels - level)
		for i := stride / 2; i < 1<<s.levels; i += stride {
			if i < len(intervals) {
				b.bounds = append(b.bounds, intervals[i])
			} else {
				b.bounds = append(b.bounds, math.NaN())
			}
		}
	}
	const operationsPerStep = 8
	b.operations += operationsPerStep * s.levels
	return s
}
