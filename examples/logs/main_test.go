package main

import "testing"

var levels = map[string]string{
	"2026-03-01 09:30:00 INFO server: listening":  "INFO",
	"2026-03-01 09:30:07 WARN cache: nearly full": "WARN",
	"2026-03-01 09:31:44 ERROR store: no answer":  "ERROR",
	"2026-03-01 09:32 INFO server: no seconds":    "other",
}

func TestLevel(t *testing.T) {
	for line, want := range levels {
		if got := level(line); got != want {
			t.Errorf("%q is %s, want %s", line, got, want)
		}
	}
}

func BenchmarkLevel(b *testing.B) {
	for b.Loop() {
		for line := range levels {
			level(line)
		}
	}
}
