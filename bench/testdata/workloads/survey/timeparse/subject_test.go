package timeparse

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"workloads/internal/harness"
)

// The layout of nauxflow.hcl. As a variable, it is unknown to the compiler.
var layout = "2006-01-02 15:04:05"

// One stamp in a hundred is in some other form.
func stamp(r *rand.Rand) string {
	if harness.OneIn(r, 100) {
		return harness.Time(r).Format(harness.Pick(r, time.RFC3339, time.DateOnly, ""))
	}
	return harness.Time(r).Format(layout)
}

func TestSame(t *testing.T) {
	original := func(s string) (time.Time, error) { return parse(layout, s) }
	harness.Same(t, 10000, original, Parse, func(r *rand.Rand) []any {
		s := stamp(r)
		switch r.IntN(10) {
		case 0, 1:
			s = harness.Garble(r, s)
		case 2:
			s = harness.OddTime(r).Format(layout)
		case 3:
			s = fmt.Sprintf("%04d-%02d-%02d %02d:%02d:%02d", harness.Pick(r, 0, 1900, 2000, 2024, 2025, 9999),
				harness.Pick(r, 2, r.IntN(14)), harness.Pick(r, 0, 1, 28, 29, 30, 31, 32), r.IntN(26), harness.Pick(r, 0, 30, 59, 60), harness.Pick(r, 0, 30, 59, 60))
		case 4:
			s += harness.Pick(r, ".5", ",123", ".123456789", ".1234567891", ".", "Z", " ")
		case 5:
			s = strings.Replace(s, harness.Pick(r, " 0", " "), harness.Pick(r, " ", "  ", "T"), 1)
		}
		return harness.Args(s)
	})
}

func TestGain(t *testing.T) {
	harness.Gain("timeparse", harness.Many(20000, stamp),
		func(s string) time.Time { at, _ := parse(layout, s); return at },
		func(s string) time.Time { at, _ := Parse(s); return at })
}
