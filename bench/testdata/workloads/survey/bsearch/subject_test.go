package bsearch

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

var ranges = load(200)

// One postcode in forty is past the last range.
func postcode(r *rand.Rand) int { return r.IntN(102500) }

func TestSame(t *testing.T) {
	original := func(p int) (int, bool) { return zone(ranges, p) }
	harness.Same(t, 14, original, Zone, func(r *rand.Rand) []any {
		edge := harness.Pick(r, ranges...).Last + r.IntN(3) - 1
		return harness.Args(harness.Pick(r, postcode(r), postcode(r), edge, edge, int(harness.Int64(r))))
	})
}

func TestGain(t *testing.T) {
	harness.Gain("bsearch", harness.Many(100000, postcode),
		func(p int) int { z, _ := zone(ranges, p); return z },
		func(p int) int { z, _ := Zone(p); return z })
}
