package crc

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

// Most records are short, and a few fill a kilobyte.
func record(r *rand.Rand) []byte {
	return harness.Slice(r, 24+r.IntN(harness.Pick(r, 40, 100, 100, 200, 1000)), harness.Byte)
}

func TestSame(t *testing.T) {
	harness.Same(t, 10000, checksum, Checksum, func(r *rand.Rand) []any {
		b := record(r)
		switch r.IntN(20) {
		case 0, 1, 2:
			b = harness.Damage(r, b)
		case 3, 4, 5:
			b = b[r.IntN(8):][:r.IntN(17)] // short, and not aligned
		case 6:
			b = make([]byte, r.IntN(100))
		case 7:
			b = harness.Slice(r, 4000+r.IntN(1000), harness.Byte)
		}
		return harness.Args(b)
	})
}

func TestGain(t *testing.T) { harness.Gain("crc", harness.Many(20000, record), checksum, Checksum) }
