package replacer

import (
	"math/rand/v2"
	"strings"
	"testing"

	"workloads/internal/harness"
)

// About half of the comments have something to escape.
func comment(r *rand.Rand) string {
	words := harness.Slice(r, 1+r.IntN(16), harness.Word)
	for i, word := range words {
		if harness.OneIn(r, 10) {
			words[i] = harness.Pick(r, word+"'s", word+"'s", `"`+word+`"`, "&", "<b>"+word+"</b>", "->", word+"é")
		}
	}
	return strings.Join(words, " ")
}

func TestSame(t *testing.T) {
	harness.Same(t, 10000, escape, Escape, harness.Garbled(func(r *rand.Rand) string {
		if harness.OneIn(r, 10) {
			return strings.Repeat(harness.Pick(r, "&", "&amp;", `<>"'`, "a", comment(r)), r.IntN(30))
		}
		return comment(r)
	}))
}

func TestGain(t *testing.T) { harness.Gain("replacer", harness.Many(20000, comment), escape, Escape) }
