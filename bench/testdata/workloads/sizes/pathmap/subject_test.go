package pathmap

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
	"workloads/internal/made"
)

func inputs() func(*rand.Rand) string {
	paths := made.Paths(*harness.Size)
	return func(r *rand.Rand) string {
		return harness.Pick(r, paths...) + harness.Pick(r, "", "", "/"+made.Word(r))
	}
}

func TestSame(t *testing.T) {
	table, input := build(*harness.Size), inputs()
	original := func(in string) string { return find(table, in) }
	harness.Same(t, 2, original, Find, func(r *rand.Rand) []any { return harness.Args(input(r)) })
}

func TestGain(t *testing.T) {
	table := build(*harness.Size)
	harness.Gain("pathmap", harness.Many(50000, inputs()),
		func(in string) string { return find(table, in) },
		func(in string) string { return Find(in) })
}
