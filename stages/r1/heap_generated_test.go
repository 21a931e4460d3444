package r1_test

import (
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/test/heaps"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func heapJob(source *core.Program, static ...canon.Value) inproc.Job {
	return inproc.NewJob(canon.EncodeProgram(source), inproc.Declare(source, static...), canon.MaxB0Budget())
}

func TestGeneratedHeapProgramsAreProved(t *testing.T) {
	handsOver, keeps := 0, 0
	for seed := range uint64(400) {
		// With so few steps, the largest programs try each remedy for a budget that is used up.
		j := withDeclaration(t, heapJob(heaps.Fickle(seed)), func(d *canon.Declaration) { d.R0.Steps = 90_000 })
		if err := j.Run("r1.specialize", "equiv.check"); err != nil {
			t.Errorf("seed %d: %v", seed, err)
			continue
		}
		witness := testenv.Must(canon.DecodeWitness(j["witness"]))(t)
		if slices.ContainsFunc(witness.Claims, func(c canon.Claim) bool { return len(c.Objects) > 0 }) {
			handsOver++
		}
		if len(witness.Kept) > 0 {
			keeps++
		}
	}
	if handsOver < 50 || keeps < 10 {
		t.Errorf("only %d residuals hand an object over, and %d keep a call", handsOver, keeps)
	}
}
