package r1_test

import (
	"errors"
	"flag"
	"testing"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/testgen"
)

var (
	programCount = flag.Uint64("programs", 500, "how many programs to generate in each profile")
	firstSeed    = flag.Uint64("first-seed", 0, "the seed of the first generated program")
)

func TestGeneratedProgramsAreSpecializedAndProved(t *testing.T) {
	profiles := []string{testgen.P1V0: "P1V0", testgen.X1: "X1", testgen.X2: "X2", testgen.Foreign: "Foreign"}
	for profile, name := range profiles {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testGenerated(t, testgen.Profile(profile))
		})
	}
}

// testGenerated names each seed that fails, and shows the smallest such program.
func testGenerated(t *testing.T, profile testgen.Profile) {
	count, refused := max(1, testenv.Seeds(*programCount)), map[diag.Code][]uint64{}
	var smallest inproc.Job
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		j := inproc.GeneratedIn(profile, seed)
		err := j.Run("r1.specialize")
		if codes := diag.From(err).Codes(); len(codes) == 1 && mayRefuse(profile, codes[0]) {
			refused[codes[0]] = append(refused[codes[0]], seed)
			continue
		}
		if err == nil {
			err = proveAndTry(t, j)
		}
		if err == nil {
			continue
		}
		t.Errorf("-first-seed %d -programs 1 (%d bytes): %.600s", seed, len(j["source"]), err)
		if smallest == nil || len(j["source"]) < len(smallest["source"]) {
			smallest = j
		}
	}
	if smallest != nil {
		t.Log(smallest.Show(t))
	}
	for code, seeds := range refused {
		t.Logf("%d of %d programs were refused with %s: %v", len(seeds), count, code, seeds)
		if uint64(len(seeds)) > 1+count/10 {
			t.Error("that is too many")
		}
	}
}

// mayRefuse allows for a program that counts down from a vast number, or whose marks cannot be kept.
func mayRefuse(profile testgen.Profile, code diag.Code) bool {
	hasMarks := profile == testgen.X1
	return code == "StepBudgetExceeded" || code == "FrameBudgetExceeded" || hasMarks && code == "UnknownStaticArgument"
}

func proveAndTry(t *testing.T, j inproc.Job) error {
	if err := j.Run("equiv.check"); err != nil {
		return err
	}
	if difference := j.Differs(t, 10); difference != "" {
		return errors.New(difference)
	}
	return nil
}
