package ranges

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

func inputs() func(*rand.Rand) int {
	n := *harness.Size
	return func(r *rand.Rand) int {
		return r.IntN(100 * n)
	}
}

func TestSame(t *testing.T) {
	table, input := build(*harness.Size), inputs()
	original := func(in int) int { return find(table, in) }
	harness.Same(t, 2, original, Find, func(r *rand.Rand) []any { return harness.Args(input(r)) })
}

func TestGain(t *testing.T) {
	table := build(*harness.Size)
	harness.Gain("ranges", harness.Many(50000, inputs()),
		func(in int) int { return find(table, in) },
		func(in int) int { return Find(in) })
}
