package config

import (
	"runtime"
	"testing"
)

func TestTheMeterCountsWhatIsHeldAndNotGarbage(t *testing.T) {
	const size = 40 << 20
	runtime.GC()
	held, dropped := newMeter(), newMeter()
	block := make([]byte, size)
	if !held.holdsMoreThan(size / 2) {
		t.Error("memory in use is not counted")
	}
	runtime.KeepAlive(block)
	if dropped.holdsMoreThan(size / 2) {
		t.Error("garbage is counted")
	}
	if _, passed := dropped.passed(1); passed {
		t.Error("a little work passes a limit")
	}
	if _, passed := dropped.passed(float64(size/2) / maxAllocated); !passed {
		t.Error("making garbage does not count as work")
	}
}
