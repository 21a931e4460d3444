package b64

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

func secret(r *rand.Rand) []byte {
	return harness.Slice(r, harness.Pick(r, 16, 32, 32, 64, 16+r.IntN(80), 16+r.IntN(80)), harness.Byte)
}

func TestSame(t *testing.T) {
	harness.Same(t, 10000, encode, Encode, func(r *rand.Rand) []any {
		b := secret(r)
		switch r.IntN(20) {
		case 0, 1, 2, 3:
			b = harness.Damage(r, b)
		case 4, 5:
			b = b[:r.IntN(5)]
		case 6:
			b = harness.Slice(r, r.IntN(2000), harness.Byte)
		}
		return harness.Args(b)
	})
}

func TestGain(t *testing.T) { harness.Gain("b64", harness.Many(20000, secret), encode, Encode) }
