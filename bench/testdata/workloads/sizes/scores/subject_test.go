package scores

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
	"workloads/internal/made"
)

func inputs() func(*rand.Rand) order {
	words := made.Words(40)
	return func(r *rand.Rand) order {
		country, email := harness.Pick(r, words...)[:2], made.Word(r)+"@"+harness.Pick(r, words...)
		return order{country, email, r.IntN(1000), r.IntN(20)}
	}
}

func TestSame(t *testing.T) {
	table, input := build(*harness.Size), inputs()
	original := func(in order) int { return find(table, in) }
	harness.Same(t, 2, original, Find, func(r *rand.Rand) []any { return harness.Args(input(r)) })
}

func TestGain(t *testing.T) {
	table := build(*harness.Size)
	harness.Gain("scores", harness.Many(50000, inputs()),
		func(in order) int { return find(table, in) },
		func(in order) int { return Find(in) })
}
