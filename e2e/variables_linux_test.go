package e2e

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// withFrozen adds a frozen attribute to a specialization.
func withFrozen(block, variable string) string {
	return strings.Replace(block, "  go {", "  frozen = [\""+variable+"\"]\n  go {", 1)
}

const settings = `package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
)

var (
	strict  = os.Getenv("STRICT") == "1"
	limit   = flag.Int("limit", 1, "")
	version = "dev"
	weights = []int{2, 3, 5}
	calls   int

	errFirst = errors.New("first")
	lastErr  = errFirst

	pid = []int{os.Getpid() * 0}
)

func Settings(x int) (bool, int, string, int) {
	calls++
	return strict, x * *limit, version, weights[x%3]
}

func Fail(x int) error {
	if x > 0 {
		return errFirst
	}
	return io.EOF
}

func Promised(x int) int { return x + pid[0] }

func main() {
	flag.Parse()
	lastErr, io.EOF, pid[0] = nil, errors.New("replaced"), 1
	fmt.Println(FastSettings(2))
	fmt.Println(calls, FastFail(1) == errFirst, FastFail(0), FastPromised(0))
}
`

func TestAVariableIsFoldedOnlyIfConstantOrFrozen(t *testing.T) {
	p := newModule(t)
	p.write("main.go", settings)
	p.write("nauxflow.hcl", goBlock("Settings", "")+goBlock("Fail", "")+withFrozen(goBlock("Promised", ""), "main.pid"))
	r := p.generate(0)
	r.says(
		"m.strict is read at run time because its initialization calls os.Getenv", "main.go:12",
		"m.limit is read at run time because its initialization calls flag.Int",
		"m.version is read at run time because it is a string, which -ldflags=-X can set",
		"m.calls is read at run time because it is written here", "main.go:25",
		"io.EOF", "assumed: example.com/m.pid is frozen",
	)
	if said := r.stdout + r.stderr; strings.Contains(said, "weights") || strings.Count(said, "assumed:") != 1 {
		t.Errorf("it says:\n%s", said)
	}
	if _, code, _ := strings.Cut(p.read("Settings_gen.go"), "\npackage "); strings.Contains(code, "weights") {
		t.Error("the constant table is read at run time")
	}

	program := exec.Command("go", "run", "-ldflags=-X main.version=1.2", ".", "-limit=7")
	program.Dir, program.Env = p.dir, append(os.Environ(), "STRICT=1")
	// The last is the value that was frozen: the program breaks its promise.
	const want = "true 14 1.2 5\n1 true replaced 0\n"
	if got := string(testenv.Must(program.CombinedOutput())(t)); got != want {
		t.Errorf("the program prints %q, want %q", got, want)
	}
}

const spoilers = `package m

import ("fmt"; "os")

type rule struct{ used int }

var (
	foldCase bool
	inner    int
	counts   = []int{0}
	shared   = &rule{}
)

func setsFlag() int { foldCase = true; return 1 }

func setsInner() func() int {
	inner = 1
	return func() int { return inner }
}

func theShared() *rule { return shared }

func fresh() []*rule { return []*rule{{}} }

func Flagged(k int) bool { return foldCase && k > 0 }

func Indirect(f func() int) int { return f() }

func Counted(x int) int {
	counts[0]++
	return x
}

func Aliased(r *rule, x int) int {
	if x == 1<<40 {
		shared.used++
	}
	return r.used
}

func Hidden(rules []*rule, x int) int {
	if x == 1<<40 {
		c := make(chan *rule, 1)
		c <- rules[0]
		(<-c).used++
	}
	return rules[0].used
}

func Shown(rules []*rule, x int) int {
	if x == 1<<40 {
		return len(fmt.Sprint(rules[0]))
	}
	return rules[0].used
}

var strict = os.Getenv("STRICT") == "1"

func readsStrict() bool { return strict }

func Baked(refuses bool, x int) bool { return refuses || x < 0 }
`

func TestWhatWouldSpoilAFoldedValueIsRefused(t *testing.T) {
	p := newModule(t)
	p.write("m.go", spoilers)
	p.write("nauxflow.hcl", goBlock("Flagged", `k = gocall("setsFlag")`)+goBlock("Indirect", `f = gocall("setsInner")`)+
		withFrozen(goBlock("Counted", ""), "example.com/m.counts")+goBlock("Aliased", `r = gocall("theShared")`)+
		goBlock("Hidden", `rules = gocall("fresh")`)+goBlock("Shown", `rules = gocall("fresh")`)+
		goBlock("Baked", `refuses = gocall("readsStrict")`))
	p.generate(1).says(
		"error[GocallWrites]: Flagged", "the variable foldCase", "m.go:8",
		"error[GocallWrites]: Indirect", "the variable inner",
		"error[WritesStatic]: Counted", "error[WritesStatic]: Aliased", "error[WritesStatic]: Hidden", "m.go:45",
		"error[GocallReads]: Baked", "from the variable strict", "Shown_gen.go: written",
	)

	p.write("nauxflow.hcl", withFrozen(goBlock("Shown", `rules = gocall("fresh")`), "example.com/m.count"))
	p.generate(2).says("error[UnknownVariable]", "nauxflow.hcl:5", "example.com/m.counts")
}
