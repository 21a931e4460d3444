//go:build re2go

package resubmatch

import (
	"slices"
	"testing"

	"workloads/internal/harness"
)

func TestPeer(t *testing.T) {
	inputs := harness.Many(20000, requestLine)
	for _, s := range inputs {
		if !slices.Equal(byRe2go(s), fields(s)) {
			t.Fatalf("the lexer differs on %q", s)
		}
	}
	harness.Gain("resubmatch", inputs, fields, byRe2go)
}
