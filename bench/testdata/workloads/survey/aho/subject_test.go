package aho

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"workloads/internal/harness"
)

var (
	secrets   = []string{"password", "secret", "api_key", "token=", "BEGIN RSA", "Authorization:", "passwd", "private_key"}
	automaton = harness.Must(compile(secrets))
)

func original(line []byte) bool { return suspicious(automaton, line) }

// logLine has one of the words one time in odds, and a near miss twice as often.
func logLine(r *rand.Rand, odds int) []byte {
	fields := harness.Slice(r, 3+r.IntN(14), harness.Word)
	if harness.OneIn(r, odds/2) {
		fields[r.IntN(len(fields))] = harness.Pick(r, "passed", "secrecy", "api_version=2", "tokens=12", "BEGIN", "Authorized", "private")
	}
	if harness.OneIn(r, odds) {
		fields[r.IntN(len(fields))] += harness.Pick(r, secrets...)
	}
	return fmt.Appendf(nil, "%s %s %s", harness.Time(r).Format(time.RFC3339), harness.Pick(r, "INFO", "INFO", "WARN", "DEBUG"), strings.Join(fields, " "))
}

func TestSame(t *testing.T) {
	harness.Same(t, 2, original, Suspicious, func(r *rand.Rand) []any {
		line := logLine(r, 3)
		switch r.IntN(8) {
		case 0, 1:
			line = harness.Damage(r, line)
		case 2:
			line = []byte(harness.Garble(r, harness.Pick(r, secrets...)))
		case 3:
			// The start of one word runs into another.
			word := harness.Pick(r, secrets...)
			line = harness.Damage(r, []byte(word[:r.IntN(len(word))]+harness.Pick(r, secrets...)))
		}
		return harness.Args(line)
	})
}

func TestGain(t *testing.T) {
	lines := harness.Many(20000, func(r *rand.Rand) []byte { return logLine(r, 20) })
	harness.Gain("aho", lines, original, Suspicious)
}
