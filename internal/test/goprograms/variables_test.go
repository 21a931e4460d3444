package goprograms_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/goprograms"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

var writtenPrograms = flag.Uint64("written", goprograms.WrittenKinds, "how many programs that write a variable to make")

// importer is a program that changes each variable three times, and prints what goes wrong by the entry's name.
const importer = `package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"

	"subject"
)

var faults = map[string]string{}

func follow(name string, change func(n int64)) {
	original, generated := subject.Pairs[name][0], subject.Pairs[name][1]
	for n := int64(10); n <= 30; n += 10 {
		before := original(1)
		change(n)
		if original(1) == before {
			faults[name] = "the change has no effect on the original"
		} else if generated(1) != original(1) {
			faults[name] = fmt.Sprint("the generated function gives ", generated(1), " and the original ", original(1))
		}
	}
}

func main() {
	flag.Parse()
	%s
	json.NewEncoder(os.Stdout).Encode(faults)
}
`

func TestGeneratedFunctionsFollowEachWrite(t *testing.T) {
	testenv.SkipIfShort(t)
	const batch = 200
	end := *firstSeed + *writtenPrograms
	for first := *firstSeed; first < end; first += batch {
		t.Run(fmt.Sprint("from", first), func(t *testing.T) { followWrites(t, first, min(first+batch, end)) })
	}
}

func followWrites(t *testing.T, first, end uint64) {
	m, programs := newModule(t), map[*entry]goprograms.Written{}
	m.write("support.go", goprograms.WrittenSupport)
	for seed := first; seed < end; seed++ {
		program := goprograms.GenerateWritten(seed)
		e := &entry{name: program.Entry, file: program.Entry + ".go"}
		m.write(e.file, program.Source)
		m.entries, programs[e] = append(m.entries, e), program
	}
	m.generate(m.entries)

	var pairs, calls strings.Builder
	for _, e := range m.entries {
		if len(e.refusals)+len(e.faults) > 0 {
			t.Fatalf("%s: %v %v\n%s", e.name, e.refusals, e.faults, programs[e].Source)
		}
		isNamed := func(variable string) bool {
			return slices.ContainsFunc(e.unfolded, func(d diag.Diagnostic) bool {
				return strings.HasPrefix(d.Message, "subject."+variable+" ")
			})
		}
		if !isNamed(programs[e].Variable) || isNamed(programs[e].Constant) {
			t.Errorf("%s reads at run time: %v\n%s", e.name, e.unfolded, programs[e].Source)
		}
		fmt.Fprintf(&pairs, "%q: {%[1]s, Fast_%[1]s},\n", e.name)
		fmt.Fprintf(&calls, "follow(%q, func(n int64) { %s })\n", e.name, programs[e].Change)
	}
	m.write("pairs.go", "package subject\nvar Pairs = map[string][2]func(int64) int64{\n"+pairs.String()+"}\n")
	m.write("main/main.go", fmt.Sprintf(importer, &calls))
	var faults map[string]string
	m.output(&faults, "go", "run", "-ldflags=-w", "./main")
	for _, e := range m.entries {
		if faults[e.name] != "" {
			t.Errorf("%s: %s\n%s", e.name, faults[e.name], programs[e].Source)
		}
	}
}
