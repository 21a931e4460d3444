package equiv_test

import (
	"bytes"
	"flag"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/inputs"
	"github.com/nauxflow/nauxflow/internal/test/heaps"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

var forgeryCount = flag.Uint64("forgeries", 500, "how many forged residuals of programs with a heap to try")

// inputsPerRun is how many inputs a forgery is run on, to see whether it behaves differently.
const inputsPerRun = 16

// largestSource is in bytes. In a larger one, a change is seldom reached.
const largestSource = 12_000

// The ways to forge a residual and its witness. Each returns nil if it cannot.
var forgers = []func(*inputs.Source, inproc.Job) inproc.Job{
	forgeResidual,
	specializeAnother,
	func(r *inputs.Source, j inproc.Job) inproc.Job { return forgeWitness(r, forgeResidual(r, j)) },
	specializeAnother,
	func(r *inputs.Source, j inproc.Job) inproc.Job { return forgeWitness(r, specializeAnother(r, j)) },
}

func forgeResidual(r *inputs.Source, j inproc.Job) inproc.Job {
	if residual := heaps.Forge(r, j["residual"]); residual != nil {
		return j.With("residual", residual)
	}
	return nil
}

// specializeAnother gives the best of forgeries: a residual and a witness that agree with each other throughout, and
// are right for a source that is nearly this one.
func specializeAnother(r *inputs.Source, j inproc.Job) inproc.Job {
	other := j.With("source", heaps.Forge(r, j["source"]))
	if other["source"] == nil || other.Run("r1.specialize") != nil || bytes.Equal(other["residual"], j["residual"]) {
		return nil
	}
	return other.With("source", j["source"])
}

func forgeWitness(r *inputs.Source, j inproc.Job) inproc.Job {
	if j == nil {
		return nil
	}
	return j.With("witness", heaps.ForgeWitness(r, j["witness"]))
}

func TestNoForgeryThatTreatsMemoryDifferentlyIsProved(t *testing.T) {
	t.Parallel()
	var count tally
	seed := uint64(0)
	for ; count.mutants < testenv.Seeds(*forgeryCount); seed++ {
		source := heaps.Faithful(seed)
		declaration := inproc.Declare(source)
		declaration.R0.Steps, declaration.Proof.ProofSteps = 10_000, 200_000
		j := inproc.NewJob(canon.EncodeProgram(source), declaration, canon.MaxB0Budget())
		if len(j["source"]) > largestSource || j.Run("r1.specialize") != nil || len(j["residual"]) > largestResidual {
			continue
		}
		if err := j.Run("equiv.check"); err != nil {
			t.Fatalf("seed %d: the honest residual is not proved: %v", seed, err)
		}
		if difference := heaps.Differs(source, j.Program(t, "residual"), inputsPerRun); difference != "" {
			t.Fatalf("seed %d: the honest residual is proved, but %s\n%s", seed, difference, j.Show(t))
		}
		tryForgeries(t, seed, j, &count)
	}
	t.Logf("%d sources, and of their forgeries %+v", seed, count)
	if count.different < count.mutants/4 || count.proved == 0 {
		t.Error("too few forgeries behave differently, or none is proved")
	}
}

func tryForgeries(t *testing.T, seed uint64, honest inproc.Job, count *tally) {
	random, source := inputs.New(seed), honest.Program(t, "source")
	for try := range 2 * len(forgers) {
		forged := forgers[try%len(forgers)](random, honest)
		if forged == nil {
			continue
		}
		count.judge(t, seed, try, forged, heaps.Differs(source, forged.Program(t, "residual"), inputsPerRun))
	}
}
