package firewall

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

func inputs() func(*rand.Rand) packet {
	n := uint32(*harness.Size)
	return func(r *rand.Rand) packet {
		return packet{r.Uint32N(64 * n), uint16(r.IntN(1000)), uint8(1 + r.IntN(2))}
	}
}

func TestSame(t *testing.T) {
	table, input := build(*harness.Size), inputs()
	original := func(in packet) int { return find(table, in) }
	harness.Same(t, 2, original, Find, func(r *rand.Rand) []any { return harness.Args(input(r)) })
}

func TestGain(t *testing.T) {
	table := build(*harness.Size)
	harness.Gain("firewall", harness.Many(50000, inputs()),
		func(in packet) int { return find(table, in) },
		func(in packet) int { return Find(in) })
}
