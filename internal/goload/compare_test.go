package goload_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nauxflow/nauxflow/internal/goinput"
	"github.com/nauxflow/nauxflow/internal/goload"
	"github.com/nauxflow/nauxflow/internal/goload/loadtest"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func module(t *testing.T, source string) string {
	testenv.SkipIfShort(t)
	t.Parallel()
	folder := t.TempDir()
	testenv.Write(t, folder, "go.mod", "module example.com/p\n\ngo 1.21\n")
	testenv.Write(t, folder, "p.go", source)
	return folder
}

func wantError(t *testing.T, name string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got the error %v, want %q", name, err, want)
	}
}

const originals = `package p

import (
	"errors"
	"math"
	"time"
)

// These are the names of some of the helper's own things.
var input, json, rand, comparison int

var ErrEmpty = errors.New("empty")

func equal(word string, s string) bool { return s == word }
func above(limit int64, n int64) bool  { return n > limit }
func scale(k float64, x float64) float64 { return k * x }
func first(k int, xs []int) int        { return xs[0] + k }
func clock(k int, n int) int64         { return time.Now().UnixNano() }
func sum(k int, xs ...int) int         { return k + len(xs) }
func negative(x float64) bool          { return math.Signbit(x) }

func check(k int, s string) error {
	if s == "" {
		return ErrEmpty
	}
	return nil
}

func fill(k byte, out []byte) {
	for i := range out {
		out[i] = k
	}
}

func recurse(k int, n uint32) int {
	if n == 0 {
		return k
	}
	return recurse(k, n-1) + 1
}

type sampled int

func (sampled) NauxflowDoc() string { return "a sampled number" }
func (sampled) NauxflowInputs() [][]any { return [][]any{{[]int{9876, 5432}}} }
func pair(k sampled, xs []int) int { return len(xs) }

type checked int

func (checked) NauxflowCheck(f any) error {
	if f.(func(int) int)(1) != 2 {
		return errors.New("one is not doubled")
	}
	return nil
}
func same(k checked, n int) int { return n }
`

func TestTheComparisonFindsEachKindOfDifference(t *testing.T) {
	folder := module(t, originals)
	cases := []struct{ entry, parameter, value, generated, want string }{
		{"equal", "word", `"needle"`, `(s string) bool { return s == "needle" }`, ""},
		{"equal", "word", `"needle"`, `(s string) bool { return false }`, `on ("needle") the original gives (true)`},
		{"above", "limit", "123456789", `(n int64) bool { return n >= 123456789 }`, "on (123456789)"},
		{"scale", "k", "2", `(x float64) float64 { return x + x }`, ""},
		{"scale", "k", "2", `(x float64) float64 { if x == 0 { return 0 }; return x + x }`, "gives (-0)"},
		{"first", "k", "0", `(xs []int) int { if len(xs) == 0 { panic("other text") }; return xs[0] }`, ""},
		{"first", "k", "0", `(xs []int) int { if len(xs) == 0 { return 0 }; return xs[0] }`, "gives a panic"},
		{"check", "k", "0", `(s string) error { if s == "" { return copied }; return nil }`, "(sentinel 0)"},
		{"fill", "k", "7", `(out []byte) { fill(7, out[:cap(out)]) }`, "leaves its arguments"},
		{"clock", "k", "0", `(n int) int64 { return clock(0, n) }`, ""},
		{"recurse", "k", "0", `(n uint32) int { return int(n) }`, ""},
		{"sum", "k", "0", `(xs ...int) int { return len(xs) }`, ""},
		{"sum", "k", "0", `(xs ...int) int { select {} }`, "it would hang"},
		{"pair", "k", "0", `(xs []int) int { if len(xs) == 2 && xs[1] == 5432 { return 0 }; return len(xs) }`, "9876"},
		{"same", "k", "0", `(n int) int { return n }`, "one is not doubled"},
		{"same", "k", "0", `(n int) int { return "" }`, "does not compile"},
	}
	var specs []loadtest.Spec
	files := map[string][]byte{}
	for i, c := range cases {
		file := filepath.Join(folder, fmt.Sprintf("gen%d.go", i))
		files[file] = fmt.Appendf(nil, "package p\n\nfunc Generated%d%s\n", i, c.generated)
		if c.entry == "check" {
			const header = `package p; import "errors"; var copied = errors.New("empty")`
			files[file] = fmt.Appendf(nil, "%s\nfunc Generated%d%s\n", header, i, c.generated)
		}
		statics := []goinput.Static{loadtest.JSON(c.parameter, c.value)}
		specs = append(specs, loadtest.Spec{Entry: c.entry, File: file, Statics: statics})
	}
	loaded := loadtest.Load(t, folder, specs...)
	testenv.Check(t, loaded.Compare(t.Context(), loadtest.Runner(time.Minute), files))
	for i, job := range loaded.Jobs {
		wantError(t, cases[i].generated, job.Comparison.Err, cases[i].want)
		if cases[i].want == "" && job.Comparison.Calls == 0 {
			t.Errorf("%s: %+v", job.Entry, job.Comparison)
		}
		if job.Entry == "pair" && job.Outcomes[0].Doc[0] != "a sampled number" {
			t.Errorf("the doc is %q", job.Outcomes[0].Doc)
		}
	}

	// The kept comparison passes for right functions, and fails for a wrong one.
	kept := []*goload.Job{loaded.Jobs[0], loaded.Jobs[2], loaded.Jobs[11]}
	for _, job := range kept {
		testenv.Write(t, folder, filepath.Base(job.File), files[job.File])
	}
	testenv.Write(t, folder, "kept_test.go", testenv.Must(loaded.TestFile("// Generated.", kept))(t))
	command := exec.Command("go", "test", "-v")
	command.Dir = folder
	output, _ := command.CombinedOutput()
	for _, want := range []string{"PASS: FuzzGenerated0", "FAIL: FuzzGenerated2", "PASS: FuzzGenerated11"} {
		if !strings.Contains(string(output), want) {
			t.Errorf("the output lacks %q:\n%s", want, output)
		}
	}
}

const constructors = `package main

import (
	"errors"
	"fmt"
	"os"
)

type config struct {
	Small  int8
	Weight float64
	Narrow float32
	Big    uint64
	Any    any
}

var early = Early(1)

func init() { fmt.Println("init prints") }
func main() {}

func entry(c config, x int) int { return int(c.Small) + x }

func fails() (config, error) { return config{}, errors.New("no good") }
func panics() config         { var m map[int]int; m[1] = 1; return config{} }
func exits() config          { os.Exit(3); return config{} }
func blocks() config         { select {} }
func spins() config          { for {} }
func wrong() int             { return 0 }
func huge() config           { return config{Any: make([]byte, 65<<20)} }
func sums(xs ...int8) config { return config{Small: xs[0] + xs[1]} }

func reads(name string) (config, error) {
	_, err := os.ReadFile(name)
	return config{}, err
}
`

func TestEachFaultOfAStaticValueIsItsOwn(t *testing.T) {
	folder := module(t, constructors)
	testenv.Write(t, folder, "early.go", "this is not Go")
	data := func(text string) goinput.Static { return loadtest.JSON("c", text) }
	cases := []struct {
		static goinput.Static
		want   string
	}{
		{data(`{"Small": 1, "Big": 18446744073709551615, "Weight": 9007199254740992, "Any": 1e300}`), ""},
		{data(`{"Smal": 1}`), `unknown field "Smal"`},
		{data(`{"Small": 128}`), "number 128"},
		{data(`{"Big": 7, "Small": "1"}`), `{"Big": 7, "Small": "1"` + "`"},
		{data(`{"Weight": 9007199254740993}`), "9007199254740993 would be rounded in a float64"},
		{data(`{"Narrow": 16777217}`), "would be rounded in a float32"},
		{data(`{"Any": {"a": [9007199254740993]}}`), "would be rounded"},
		{loadtest.JSON("see", "1"), `no parameter "see"`},
		{loadtest.Call("c", "fails"), "fails failed: no good"},
		{loadtest.Call("c", "panics"), "panics panicked at p.go:25: assignment to entry in nil map"},
		{loadtest.Call("c", "exits"), "exit status 3"},
		{loadtest.Call("c", "blocks"), "it would hang"},
		{loadtest.Call("c", "spins"), "spins did not finish in 3s"},
		{loadtest.Call("c", "wrong"), "wrong returns (int)"},
		{loadtest.Call("c", "absent"), `no function "absent"`},
		{loadtest.Call("c", "fails", "extra"), "gives it 1 arguments"},
		{loadtest.Call("c", "huge"), "more than 64 MiB"},
		{loadtest.Call("c", "reads", "go.mod"), ""},
		{goinput.Static{Parameter: "c", Call: "sums", Args: append(data("1").Args, data("2").Args...)}, ""},
	}
	var specs []loadtest.Spec
	for _, c := range cases {
		specs = append(specs, loadtest.Spec{Entry: "entry", Statics: []goinput.Static{c.static}})
	}
	specs[0].Func, specs[0].File = "Early", filepath.Join(folder, "early.go")
	loaded := testenv.Must(goload.Load(t.Context(), folder, loadtest.Jobs(specs...)))(t)
	testenv.Check(t, loaded.Snapshot(t.Context(), loadtest.Runner(3*time.Second)))
	for i, job := range loaded.Jobs {
		err := job.Err
		if err == nil {
			err = job.Outcomes[0].Err
		}
		wantError(t, fmt.Sprint("case ", i), err, cases[i].want)
	}
}
