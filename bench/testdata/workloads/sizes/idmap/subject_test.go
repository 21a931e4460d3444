package idmap

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

func inputs() func(*rand.Rand) int64 {
	n := int64(*harness.Size)
	return func(r *rand.Rand) int64 {
		return 1000 + 37*r.Int64N(n+n/4)
	}
}

func TestSame(t *testing.T) {
	table, input := build(*harness.Size), inputs()
	original := func(in int64) int32 { return find(table, in) }
	harness.Same(t, 2, original, Find, func(r *rand.Rand) []any { return harness.Args(input(r)) })
}

func TestGain(t *testing.T) {
	table := build(*harness.Size)
	harness.Gain("idmap", harness.Many(50000, inputs()),
		func(in int64) int32 { return find(table, in) },
		func(in int64) int32 { return Find(in) })
}
