package main

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestAWriteThroughAnAliasIsSeen(t *testing.T) {
	alias := weights
	alias[0] = 4
	if got := score(1); got != 16 {
		t.Errorf("got %d", got)
	}
}

func TestTheSpecializedCodeRuns(t *testing.T) {
	defer func() {
		if recover() == nil || !strings.Contains(string(debug.Stack()), "specialized") {
			t.Errorf("the stack is\n%s", debug.Stack())
		}
	}()
	score(0)
}

func TestFails(t *testing.T) { t.Fatal("as it should") }
