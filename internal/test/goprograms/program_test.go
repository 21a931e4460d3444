package goprograms_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/goprograms"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

var (
	programs  = flag.Uint64("programs", 10, "how many Go programs to generate that mostly compute")
	sharing   = flag.Uint64("sharing", 100, "how many to generate that share memory")
	firstSeed = flag.Uint64("first", 0, "the seed of the first of them")
)

// A tally counts what became of the programs.
type tally struct {
	agree, refused int
	// neverFellBack counts those that did not fall back on any input, and cannotFallBack those with no place to.
	neverFellBack, cannotFallBack int
	calls, panics                 int
}

func (sum *tally) add(t *testing.T, e *entry) {
	if !e.agrees(t) {
		if len(e.refusals) > 0 {
			sum.refused++
			t.Logf("%s is refused: %s", e.name, e.refusals[0].Message)
		}
		return
	}
	sum.agree++
	sum.calls += e.Calls
	sum.panics += e.Panics
	if len(e.fallbacks) == 0 {
		sum.cannotFallBack++
	}
	if e.Fallbacks == 0 {
		sum.neverFellBack++
	} else {
		t.Logf("%s fell back %d times: %v", e.name, e.Fallbacks, e.fallbacks)
	}
}

// trySeeds generates and compares the programs from one seed up to another, as one package.
func trySeeds(t *testing.T, generate func(seed uint64) goprograms.Program, first, end uint64) []*entry {
	m := newModule(t)
	m.write("support.go", goprograms.Support)
	for seed := first; seed < end; seed++ {
		program := generate(seed)
		m.write(program.Entry+".go", program.Source)
		m.entries = append(m.entries, &entry{
			name: program.Entry, file: program.Entry + ".go",
			staticName: "c", json: program.JSON, constructor: program.Constructor, reset: program.Reset,
		})
	}
	if *direct {
		m.generateDirectly()
	} else {
		m.generateOneFile()
	}
	m.compare()
	return m.entries
}

// With no limit on R1's effort, this program uses up the stage's memory.
func TestVariantsDoNotMultiplyAcrossFunctions(t *testing.T) {
	testenv.SkipIfShort(t)
	if e := trySeeds(t, goprograms.Generate, 118, 119)[0]; !e.agrees(t) {
		t.Errorf("it was refused: %v", e.refusals)
	}
}

func TestGeneratedProgramsAgreeWithTheCompiler(t *testing.T) {
	tryGenerated(t, goprograms.Generate, *programs)
}

func TestProgramsThatShareMemoryAgreeWithTheCompiler(t *testing.T) {
	tryGenerated(t, goprograms.GenerateSharing, *sharing)
}

func tryGenerated(t *testing.T, generate func(seed uint64) goprograms.Program, count uint64) {
	testenv.SkipIfShort(t)
	const batch = 100
	var sum tally
	end := *firstSeed + count
	for first := *firstSeed; first < end; first += batch {
		t.Run(fmt.Sprint("from", first), func(t *testing.T) {
			for _, e := range trySeeds(t, generate, first, min(first+batch, end)) {
				sum.add(t, e)
			}
			t.Logf("so far: %+v", sum)
		})
	}
	if sum.neverFellBack*10 < int(count)*9 {
		t.Errorf("only %d of %d programs ran with no fall-back", sum.neverFellBack, count)
	}
	if sum.panics == 0 || sum.panics > sum.calls/2 {
		t.Errorf("%d of %d calls panic, so the programs test too little", sum.panics, sum.calls)
	}
}

func TestASeedGivesOneProgram(t *testing.T) {
	for seed := range uint64(10) {
		plain, shared := goprograms.Generate(seed), goprograms.GenerateSharing(seed)
		if plain != goprograms.Generate(seed) || shared != goprograms.GenerateSharing(seed) {
			t.Errorf("seed %d gives two programs", seed)
		}
	}
}
