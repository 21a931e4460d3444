//go:build re2go

package reonepass

import (
	"testing"

	"workloads/internal/harness"
)

func TestPeer(t *testing.T) {
	inputs := harness.Many(20000, login)
	for _, s := range inputs {
		if byRe2go(s) != valid(s) {
			t.Fatalf("the lexer differs on %q", s)
		}
	}
	harness.Gain("reonepass", inputs, valid, byRe2go)
}
