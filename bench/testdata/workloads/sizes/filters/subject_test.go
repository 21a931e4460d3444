package filters

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
	"workloads/internal/made"
)

func inputs() func(*rand.Rand) event {
	users := made.Words(*harness.Size)
	return func(r *rand.Rand) event {
		return event{harness.Pick(r, users...), r.IntN(10 * len(users))}
	}
}

func TestSame(t *testing.T) {
	table, input := build(*harness.Size), inputs()
	original := func(in event) int { return find(table, in) }
	harness.Same(t, 2, original, Find, func(r *rand.Rand) []any { return harness.Args(input(r)) })
}

func TestGain(t *testing.T) {
	table := build(*harness.Size)
	harness.Gain("filters", harness.Many(50000, inputs()),
		func(in event) int { return find(table, in) },
		func(in event) int { return Find(in) })
}
