package e2e

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// newModule returns a project that is a Go module.
func newModule(t *testing.T) *project {
	testenv.SkipIfShort(t)
	t.Parallel()
	p := &project{T: t, dir: t.TempDir(), bin: testenv.Bin(t), tmp: t.TempDir(), cache: t.TempDir()}
	p.write("go.mod", "module example.com/m\n\ngo 1.24\n")
	return p
}

// withGo is like command, with the environment that the go command needs.
func (p *project) withGo(args ...string) *exec.Cmd {
	cmd := p.command(args...)
	cmd.Env = append(os.Environ(), cmd.Env...)
	return cmd
}

func (p *project) generate(code int, flags ...string) result {
	p.Helper()
	return p.finish(code, p.withGo(append([]string{"generate", "nauxflow.hcl"}, flags...)...))
}

// goBlock returns a specialization of an entry, whose function is the entry's name after "Fast".
func goBlock(entry, static string) string {
	return fmt.Sprintf(`specialization %[1]q {
  source = "."
  entry  = %[1]q
  static = { %[2]s }
  go {
    file = "%[1]s_gen.go"
    func = "Fast%[1]s"
  }
}
`, entry, static)
}

// countAllocations takes the place of the workloads' timer, so that it gets their timed inputs.
const countAllocations = `package harness

import "testing"

func Gain[I, R any](name string, inputs []I, _, generated func(I) R) {
	callAll := func() {
		for _, input := range inputs {
			generated(input)
		}
	}
	// The average is rounded down, so a stray allocation by the runtime does not count.
	if testing.AllocsPerRun(10, callAll) > 0 {
		panic(name + " allocates")
	}
}
`

func TestGoWorkloadsAgreeWithTheirOriginals(t *testing.T) {
	shared := testenv.Shared(t, "workloads")
	p := newModule(t)
	testenv.Check(t, os.CopyFS(p.path("go"), os.DirFS(filepath.Join(shared, "go"))))
	for _, data := range []string{"bpf", "lightgbm"} {
		testenv.Check(t, os.Symlink(filepath.Join(shared, data), p.path(data)))
	}
	subjects := []string{"bpf", "doublestar", "flags", "formula", "leaves", "pathmatch", "radix", "stackvm"}
	for _, subject := range subjects {
		r := p.finish(0, p.withGo("generate", "go/"+subject+"/nauxflow.hcl"))
		r.says("agrees with")
		if strings.Contains(r.stderr, "[Fallback]") {
			t.Errorf("%s can fall back:\n%s", subject, r.stderr)
		}
	}
	p.write("go/internal/harness/gain.go", countAllocations)
	output := goCommand(t, p.path("go"), "test", "-vet=off", "-run", "TestSame|TestGain", "./...")
	if passed := strings.Count(output, "ok  "); passed != 8 || strings.Contains(output, "no tests to run") {
		t.Errorf("%d packages passed:\n%s", passed, output)
	}
}

// A select is outside the subset. So is the library's function literal, of which there is no real call to keep.
const refusals = `package main

import ("fmt"; "example.com/lib")

type tally struct{ calls int }

func Counts(k *tally, x int) int {
	k.calls++
	return k.calls + x
}

func Waits(k, x int) int {
	select {
	default:
	}
	return k + x
}

func Late(k int64, out []int64) {
	if len(out) == 2 {
		go fmt.Print()
	}
	out[0] = k
	if len(out) == 3 {
		go fmt.Print()
	}
	if len(out) == 4 {
		go fmt.Print()
	}
}

var wait = lib.Waiter(7)

func Rarely(k, x int) string {
	if x == k+offset {
		return wait(x)
	}
	return "no"
}

func Sums(table *[256]uint32, data []byte) (sum uint32) {
	for _, b := range data {
		sum = sum>>8 ^ table[b^byte(sum)]
	}
	return sum
}

var offset int

func Shift() { offset++ }

var early = FastRarely(9)

func main() { fmt.Println(early, FastRarely(7), FastSums([]byte{2})) }
`

const waiter = `package lib

func Waiter(n int) func(int) string {
	inner := func() {
		select {
		default:
		}
	}
	return func(x int) string {
		inner()
		return "waited"
	}
}
`

func TestGoRefusalsStopOnlyThemselves(t *testing.T) {
	p := newModule(t)
	p.write("go.mod", p.read("go.mod")+"require example.com/lib v0.0.0\nreplace example.com/lib => ./lib\n")
	p.write("lib/go.mod", "module example.com/lib\n\ngo 1.24\n")
	p.write("lib/lib.go", waiter)
	p.write("main.go", refusals)
	p.write("nauxflow.hcl", goBlock("Counts", "k = {}")+goBlock("Waits", "k = 1")+goBlock("Late", "k = 1")+
		withFrozen(goBlock("Rarely", "k = 7"), "main.wait")+goBlock("Sums", "table = range(5, 261)"))
	r := p.generate(1)
	r.says(
		"error[WritesStatic]: Counts", "--> main.go:8",
		"error[OutsideSubset]: Waits", "because of a select statement", "--> main.go:13",
		// One run gives all three.
		"warning[Fallback]: Late", "--> main.go:21",
		"error[WriteBeforeFallback]: Late", "that at main.go:23", "--> main.go:25", "--> main.go:28",
		"warning[Fallback]: Rarely", "a select statement, at lib.go:5", "--> main.go:36",
		"warning[NotFolded]", "example.com/m.offset",
	)
	for line := range strings.Lines(r.stderr) {
		if len(line) > len("\n")+80 && !strings.Contains(line, "[INFO]") {
			t.Errorf("this does not fit a terminal: %s", line)
		}
	}
	written, _ := filepath.Glob(p.path("*_gen.go"))
	if len(written) != 2 {
		t.Errorf("it wrote %v", written)
	}
	if got := goCommand(t, p.dir, "run", "."); got != "no waited 7\n" {
		t.Errorf("the program prints %q", got)
	}
}

const faulty = `package m

import (
	"errors"
	"net"
	"os"
)

func Add(k, x int) int { return k + x }

func Use() int { return FastAdd(1) }

func fails() (int, error) { return 0, errors.New("no good") }
func panics() int         { panic("oh no") }
func spins() int          { for {} }
func writes() (int, error) { return 0, os.WriteFile("written.txt", nil, 0o644) }

func listens() (int, error) {
	_, err := net.Listen("tcp", "127.0.0.1:0")
	return 0, err
}
`

func TestGoFaultsAreClearAndChangeNoFile(t *testing.T) {
	p := newModule(t)
	p.write("m.go", faulty)
	p.write("nauxflow.hcl", goBlock("Add", "k = 1"))
	confined := strings.Contains(p.generate(0).stdout, "confined by")
	good := p.read("Add_gen.go")
	fails := func(cmd *exec.Cmd, code int, want ...string) {
		t.Helper()
		before := p.tree(".")
		p.finish(code, cmd).says(want...)
		if !maps.Equal(before, p.tree(".")) {
			t.Errorf("a file changed, with %q", want)
		}
	}
	generate := func(flags ...string) *exec.Cmd {
		return p.withGo(append([]string{"generate", "nauxflow.hcl"}, flags...)...)
	}

	// A broken file is stale, and is then replaced.
	p.write("Add_gen.go", good[:len(good)/2]+"\n}}}")
	fails(generate("--check"), 1, "Add_gen.go")
	p.generate(0)
	if p.read("Add_gen.go") != good {
		t.Error("the second run gave other bytes")
	}

	noGo := generate()
	noGo.Env = append(noGo.Env, "PATH="+t.TempDir())
	fails(noGo, 3, "error[NoGoToolchain]")
	p.write("bad.go", "package m\n\nvar wrong int = \"text\"\n")
	fails(generate(), 2, "error[GoCompile]", "bad.go:3:17")
	p.write("bad.go", "package m\n")
	p.write("go.mod", "module example.com/m\n\ngo 1.99\n")
	fails(generate(), 2, "1.99")
	p.write("go.mod", "module example.com/m\n\ngo 1.24\n")

	constructors := map[string]string{
		"fails": "fails failed: no good", "panics": "panics panicked at m.go:14: oh no",
		"spins": "spins did not finish in 3s",
	}
	if confined {
		constructors["writes"], constructors["listens"] = "permission denied", "operation not permitted"
	}
	blocks := goBlock("Add", "k = 1")
	var messages []string
	for name, message := range constructors {
		block := goBlock("Add", fmt.Sprintf("k = gocall(%q)", name))
		rename := strings.NewReplacer(`ion "Add`, `ion "`+name, "Add_", name+"_", "FastAdd", "Fast"+name)
		blocks += rename.Replace(block)
		messages = append(messages, message)
	}
	p.write("nauxflow.hcl", blocks)
	fails(generate("--max-time", "3s"), 2, messages...)
	p.leftNoProcess()
}

const library = `package lib

var weights = [3]int{2, 3, 5}

func Weigh(i int, x float64) float64 {
	if i < 0 {
		return 0
	}
	return float64(weights[i]) * x
}
`

const scorer = `//go:build chosen

package m

import "example.com/lib"

type model []int

func (m model) NauxflowDoc() string { return "The model has two terms." }

func Score(terms model, x float64) (sum float64) {
	for _, term := range terms {
		sum += lib.Weigh(term, x)
	}
	return sum
}
`

const standsAlone = `variable "terms" { default = [0, 2] }
specialization "score" {
  source = "m"
  entry  = "Score"
  static = { terms = var.terms }
  go {
    file = "alone/score.go"
    func = "Score"
  }
}
`

func TestGoInAVendoredWorkspaceWithEveryCommand(t *testing.T) {
	p := newModule(t)
	testenv.Check(t, os.Remove(p.path("go.mod")))
	p.write("go.work", "go 1.24\n\nuse ./m\n")
	p.write("m/go.mod", "module example.com/m\n\ngo 1.24\n"+
		"require example.com/lib v0.0.0\nreplace example.com/lib => ../lib\n")
	p.write("m/m.go", scorer)
	p.write("m/other.go", "//go:build !chosen\n\npackage m\n\nfunc Score() {}\n")
	p.write("lib/go.mod", "module example.com/lib\n\ngo 1.20\n")
	p.write("lib/lib.go", library)
	p.write("nauxflow.hcl", standsAlone)
	goCommand(t, p.dir, "work", "vendor")
	p.write("lib/lib.go", "only the vendored copy is Go")
	run := func(code int, args ...string) result {
		t.Helper()
		cmd := p.withGo(args...)
		cmd.Env = append(cmd.Env, "GOFLAGS=-tags=chosen")
		return p.finish(code, cmd)
	}

	run(0, "generate", "nauxflow.hcl", "--out", "out").says("The model has two terms.")
	generated := p.read("alone/score.go")
	if !strings.Contains(generated, "// The model has two terms.") || strings.Contains(generated, p.dir) {
		t.Errorf("the file is:\n%s", generated)
	}
	run(0, "plan", "nauxflow.hcl").says("terms")
	run(0, "verify", "out/score", "--against", "nauxflow.hcl", "--strict").says("matches")
	run(1, "verify", "out/score", "--against", "nauxflow.hcl", "--var", "terms=[0, 1]")
	run(0, "explain", "out/score").says("example.com/lib/lib.go", "removed    7 |", "kept    9 |", "example.com/m/m.go")
}
