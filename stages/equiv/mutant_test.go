package equiv_test

import (
	"flag"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/inputs"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/testgen"
)

var mutantCount = flag.Uint64("mutants", 1500, "how many mutants to try, for each kind of residual")

func TestNoMutantThatBehavesDifferentlyIsProved(t *testing.T) {
	r0 := []string{"b0.certify", "r0a.admit", "r0b.evaluate", "r0c.residualize", "equiv.derive"}
	r1 := []string{"r1.specialize"}
	for _, kind := range []struct {
		name       string
		profile    testgen.Profile
		operations []string
	}{
		{"R0", testgen.P1V0, r0},
		{"X1", testgen.X1, r1},
		{"X2", testgen.X2, r1},
		{"Foreign", testgen.Foreign, r1},
	} {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			var count tally
			for seed := uint64(0); count.mutants < testenv.Seeds(*mutantCount); seed++ {
				j := inproc.GeneratedIn(kind.profile, seed)
				if j.Run(kind.operations...) == nil && len(j["residual"]) < largestResidual {
					tryMutants(t, seed, j, &count)
				}
			}
			t.Logf("%+v", count)
			if count.different < count.mutants/20 || count.proved == 0 {
				t.Error("too few mutants behave differently, or none is proved")
			}
		})
	}
}

// largestResidual leaves out the residuals in which a change is seldom reached, and slow to check.
const largestResidual = 20_000

type tally struct{ mutants, different, proved uint64 }

// judge has the checker try a mutant, which it must refuse if there is a difference.
func (count *tally) judge(t *testing.T, seed uint64, try int, mutant inproc.Job, difference string) {
	err := mutant.Run("equiv.check")
	switch {
	case err == nil && difference != "":
		t.Fatalf("seed %d, try %d: proved, but %s\n%s", seed, try, difference, mutant.Show(t))
	case err == nil:
		count.proved++
	case diag.From(err) == nil:
		t.Fatalf("seed %d, try %d: %v is no refusal", seed, try, err)
	case difference != "":
		count.different++
	}
	count.mutants++
}

func tryMutants(t *testing.T, seed uint64, j inproc.Job, count *tally) {
	// A mutant that never ends uses up its steps, so it gets only a few times what the honest proof takes.
	verdict := testenv.Must(canon.DecodeVerdict(testenv.Must(j.Call("equiv.check"))(t)["verdict"]))(t)
	declaration := j.Declaration(t)
	declaration.Proof.ProofSteps = 1000 + 4*verdict.Steps
	j = j.With("declaration", declaration.Encode())

	random := inputs.New(seed)
	for try := range 24 {
		residual := testgen.MutateProgram(random, j["residual"])
		if residual == nil {
			continue
		}
		// The witness is the honest one, a mutant of that, or the best that can be derived.
		m := j.With("residual", residual)
		switch try % 4 {
		case 1:
			m["witness"] = testgen.MutateWitness(random, j["witness"])
		case 2:
			_ = m.Run("equiv.derive")
		}
		count.judge(t, seed, try, m, m.Differs(t, 12))
	}
}
