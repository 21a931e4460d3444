package resubmatch

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"workloads/internal/harness"
)

// One line in thirty is not a request.
func requestLine(r *rand.Rand) string {
	if harness.OneIn(r, 30) {
		return harness.Pick(r, "-", "\x16\x03\x01", "GET /"+harness.Word(r), "GET /a b HTTP/1.1", "GET / HTTP/2")
	}
	target := "/" + strings.Join(harness.Slice(r, r.IntN(4), harness.Word), "/")
	if harness.OneIn(r, 4) {
		target += fmt.Sprintf("?page=%d&q=%s", r.IntN(50), harness.Word(r))
	}
	return harness.Pick(r, "GET", "GET", "GET", "GET", "POST", "POST", "PUT", "DELETE") + " " + target + " HTTP/" + harness.Pick(r, "1.1", "1.1", "1.1", "2.0", "1.0")
}

func TestSame(t *testing.T) { harness.Same(t, 5000, fields, Fields, harness.Garbled(requestLine)) }

func TestGain(t *testing.T) {
	harness.Gain("resubmatch", harness.Many(20000, requestLine), fields, Fields)
}
