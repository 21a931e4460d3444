package uuidmap

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

func inputs() func(*rand.Rand) uuid {
	n := *harness.Size
	return func(r *rand.Rand) uuid {
		return nth(r.IntN(n + n/4))
	}
}

func TestSame(t *testing.T) {
	table, input := build(*harness.Size), inputs()
	original := func(in uuid) int32 { return find(table, in) }
	harness.Same(t, 2, original, Find, func(r *rand.Rand) []any { return harness.Args(input(r)) })
}

func TestGain(t *testing.T) {
	table := build(*harness.Size)
	harness.Gain("uuidmap", harness.Many(50000, inputs()),
		func(in uuid) int32 { return find(table, in) },
		func(in uuid) int32 { return Find(in) })
}
