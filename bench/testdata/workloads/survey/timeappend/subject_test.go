package timeappend

import (
	"math/rand/v2"
	"testing"
	"time"

	"workloads/internal/harness"
)

// The layout of nauxflow.hcl. As a variable, it is unknown to the compiler.
var layout = "2006-01-02 15:04:05.000"

func TestSame(t *testing.T) {
	original := func(b []byte, at time.Time) []byte { return appendTime(layout, b, at) }
	harness.Same(t, 10000, original, Append, func(r *rand.Rand) []any {
		prefix := harness.Pick(r, "", "", "time=", harness.Word(r))
		b := append(make([]byte, 0, len(prefix)+harness.Pick(r, 64, 64, r.IntN(32))), prefix...)
		if harness.OneIn(r, 10) {
			b = nil
		}
		return harness.Args(b, harness.AnyTime(r))
	})
}

func TestGain(t *testing.T) {
	b := make([]byte, 0, 64)
	harness.Gain("timeappend", harness.Many(20000, harness.Time),
		func(at time.Time) []byte { return appendTime(layout, b, at) },
		func(at time.Time) []byte { return Append(b, at) })
}
