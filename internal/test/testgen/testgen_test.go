package testgen_test

import (
	"testing"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/inputs"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/testgen"
)

func TestProgramsVerifyAndOftenReturn(t *testing.T) {
	for _, profile := range []testgen.Profile{testgen.P1V0, testgen.X1, testgen.X2} {
		seeds, returned := testenv.Seeds(2000), uint64(0)
		for seed := range seeds {
			p := testgen.Generate(seed, profile).Program
			if profile == testgen.P1V0 {
				testenv.Check(t, core.CheckP1V0(p))
			}
			if p.NeedsX2() != (profile == testgen.X2) {
				t.Fatalf("profile %d, seed %d: the program is of another profile", profile, seed)
			}
			interpreter := testenv.Must(core.NewInterpreter(p))(t)
			random := inputs.New(seed)
			random.LearnProgram(p)
			outcome, err := interpreter.Run(random.Arguments(p), 10_000)
			if err == nil && outcome.Fault == core.NoFault {
				returned++
			}
		}
		t.Logf("profile %d: %d of %d runs returned", profile, returned, seeds)
		if returned < seeds/3 {
			t.Error("that is too few")
		}
	}
}

func TestEveryOperationIsGenerated(t *testing.T) {
	used := map[*core.Operation]bool{core.OpPeek: true} // only R1 writes that
	for seed := range uint64(1500) {
		p := testgen.Generate(seed, testgen.Foreign).Program
		testenv.Check(t, core.Verify(p))
		for _, f := range p.Functions {
			for b := range f.Body.Blocks() {
				for _, let := range b.Lets {
					used[let.Value.Operation] = true
				}
			}
		}
	}
	for _, o := range core.Operations() {
		if !used[o] && !o.NeedsX3() {
			t.Errorf("no program has %s", o)
		}
	}
}
