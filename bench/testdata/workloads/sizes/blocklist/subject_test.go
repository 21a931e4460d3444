package blocklist

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
	"workloads/internal/made"
)

func inputs() func(*rand.Rand) string {
	paths := made.Paths(*harness.Size)
	return func(r *rand.Rand) string {
		path := harness.Pick(r, paths...)
		return path[:len(path)-r.IntN(2)] + harness.Pick(r, "", "/"+made.Word(r))
	}
}

func TestSame(t *testing.T) {
	table, input := build(*harness.Size), inputs()
	original := func(in string) bool { return find(table, in) }
	harness.Same(t, 2, original, Find, func(r *rand.Rand) []any { return harness.Args(input(r)) })
}

func TestGain(t *testing.T) {
	table := build(*harness.Size)
	harness.Gain("blocklist", harness.Many(50000, inputs()),
		func(in string) bool { return find(table, in) },
		func(in string) bool { return Find(in) })
}
