package arraytrie

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
	"workloads/internal/made"
)

func inputs() func(*rand.Rand) string {
	r := made.Rand()
	digit := func(r *rand.Rand) byte { return '0' + byte(r.IntN(10)) }
	prefixes := harness.Slice(r, *harness.Size, func(r *rand.Rand) string { return string(harness.Slice(r, 4+r.IntN(4), digit)) })
	return func(r *rand.Rand) string {
		return harness.Pick(r, harness.Pick(r, prefixes...), "") + string(harness.Slice(r, 6, digit))
	}
}

func TestSame(t *testing.T) {
	table, input := build(*harness.Size), inputs()
	original := func(in string) int { return find(table, in) }
	harness.Same(t, 2, original, Find, func(r *rand.Rand) []any { return harness.Args(input(r)) })
}

func TestGain(t *testing.T) {
	table := build(*harness.Size)
	harness.Gain("arraytrie", harness.Many(50000, inputs()),
		func(in string) int { return find(table, in) },
		func(in string) int { return Find(in) })
}
