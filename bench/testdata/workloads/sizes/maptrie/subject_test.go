package maptrie

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
	"workloads/internal/made"
)

func inputs() func(*rand.Rand) string {
	words := made.Words(*harness.Size)
	return func(r *rand.Rand) string {
		if harness.OneIn(r, 4) {
			return made.Word(r) + "s"
		}
		return harness.Pick(r, words...)
	}
}

func TestSame(t *testing.T) {
	table, input := build(*harness.Size), inputs()
	original := func(in string) int { return find(table, in) }
	harness.Same(t, 2, original, Find, func(r *rand.Rand) []any { return harness.Args(input(r)) })
}

func TestGain(t *testing.T) {
	table := build(*harness.Size)
	harness.Gain("maptrie", harness.Many(50000, inputs()),
		func(in string) int { return find(table, in) },
		func(in string) int { return Find(in) })
}
