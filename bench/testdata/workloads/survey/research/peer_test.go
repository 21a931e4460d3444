//go:build re2go

package research

import (
	"math/rand/v2"
	"testing"

	"workloads/internal/harness"
)

func TestPeer(t *testing.T) {
	inputs := harness.Many(20000, func(r *rand.Rand) string { return agent(r, 8) })
	for _, s := range inputs {
		if byRe2go(s) != isBot(s) {
			t.Fatalf("the lexer differs on %q", s)
		}
	}
	harness.Gain("research", inputs, isBot, byRe2go)
}
