package compare_test

import (
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/compare"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/test/loadtest"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// A claim is a function that is written by hand, as if it had been generated for an entry.
type claim struct {
	entry string
	// static is the JSON of the entry's parameter k, and function all that follows the function's name.
	static, function string
	// want is part of the refusal, or "" if there is to be none.
	want string
}

// compareClaims compares them all with one build, in a package that has testdata/compared's files.
func compareClaims(t *testing.T, claims []claim) (*load.Package, compare.Results, map[string][]byte) {
	folder := loadtest.Module(t, "package p\n")
	testenv.Check(t, os.CopyFS(folder, os.DirFS("testdata/compared")))
	var specs []loadtest.Spec
	files := map[string][]byte{}
	for i, c := range claims {
		imports := ""
		for _, path := range []string{"errors", "fmt", "io", "net/netip", "os", "time", "example.com/p/library"} {
			if regexp.MustCompile(`\b` + filepath.Base(path) + `\.[A-Z]`).MatchString(c.function) {
				imports += fmt.Sprintf("import %q\n", path)
			}
		}
		file := filepath.Join(folder, fmt.Sprintf("gen%d.go", i))
		files[file] = fmt.Appendf(nil, "package p\n\n%s\nfunc Generated%d%s\n", imports, i, c.function)
		statics := []goinput.Static{loadtest.JSON("k", c.static)}
		specs = append(specs, loadtest.Spec{Entry: c.entry, File: file, Statics: statics})
	}
	loaded := loadtest.Load(t, folder, specs...)
	for _, job := range loaded.Jobs {
		if job.Entry == "passes" {
			job.ReadErrors = []*types.Var{loaded.Program.Target().Types.Scope().Lookup("ErrEmpty").(*types.Var)}
		}
	}
	extras := compare.Extras{Keep: loaded.Jobs}
	results := testenv.Must(compare.Run(t.Context(), loaded, loadtest.Runner(time.Minute), files, extras))(t)
	for i, job := range loaded.Jobs {
		name := fmt.Sprintf("%d: %s%.100s", i, job.Entry, claims[i].function)
		loadtest.WantError(t, name, results[job].Err, claims[i].want)
		if claims[i].want == "" && results[job].Inputs < 20 {
			t.Errorf("%s is compared on %d inputs", job.Entry, results[job].Inputs)
		}
	}
	return loaded, results, files
}

func TestTheComparisonFindsEachKindOfDifference(t *testing.T) {
	loaded, _, _ := compareClaims(t, []claim{
		{"pair", "0", `(xs []int) int { if fmt.Sprint(xs) == "[9876 5432]" { return 0 }; return len(xs) }`,
			"on ({9876, 5432})"},
		{"same", "0", `(n int) int { return n }`, "one is not doubled"},
		{"same", "0", `(n int) int { return "" }`, "does not compile"},

		// Results.
		{"scale", "2", `(x float64) float64 { return x + x }`, ""},
		{"scale", "2", `(x float64) float64 { if x == 0 { return 0 }; return x + x }`, "gives (-0)"},
		{"weigh", "2", `(xs []float64) float64 { if len(xs) == 40 { return weigh(2.001, xs) }; return 0 }`, "gives"},
		{"sum", "0", `(xs ...int) int { return len(xs) }`, ""},
		{"check", "0", `(s string) error { if s == "" { return errors.New("empty") }; return nil }`, "p.ErrEmpty)"},
		{"check", "0", `(s string) error { if s == "x" { return &coded{3} }; return check(0, s) }`, `"coded" 4`},
		{"rest", "1", `(xs []int) []int { return xs[1:] }`, ""},
		{"rest", "1", `(xs []int) []int { return append(xs[:0:0], xs[1:]...) }`, "in the arguments' object"},

		// Panics.
		{"first", "0", `(xs []int) int { _ = xs[len(xs)-1]; return xs[0] }`, ""},
		{"first", "0", `(xs []int) int { if len(xs) == 0 { return 0 }; return xs[0] }`, "error (out of range)"},
		{"first", "0", `(xs []int) int { _ = 1 / len(xs); return xs[0] }`, "run-time error (divide)"},
		{"first", "0", `(xs []int) int { if len(xs) == 0 { panic("out of range") }; return xs[0] }`, "a panic with"},
		{"refuse", "7", `(n int) int { if n == 7 { panic(8) }; return n }`, "a panic with int 7"},

		// Arguments.
		{"fill", "7", `(out []byte) { fill(7, out[:cap(out)]) }`, "leaves its arguments"},
		{"shift", "0", `(to, from []int) { shift(0, to, from) }`, ""},
		{"shift", "0", `(to, from []int) { copy(to, from) }`, "leaves its arguments"},
		{"mark", `"a"`, `(m map[string]int) { m["b"]++ }`, "leaves its arguments"},
		{"emit", `"a"`, `(w io.Writer) error { return emit("a", w) }`, ""},
		{"emit", `"a"`, `(w io.Writer) error { _, err := w.Write([]byte("ab")); return err }`, `function 1 with ("a")`},
		{"emit", `"a"`, `(w io.Writer) error { emit("a", w); return nil }`, "gives (*p."},
		{"apply", "3", `(f func(int) int) int { return f(3) + f(3) }`, ""},
		{"apply", "3", `(f func(int) int) int { return 2 * f(3) }`, "the original"},
		{"area", "0", `(x interface{}) int { return 0 }`, "p.square"},
		{"after", `"2031-05-06T07:08:09Z"`, `(t time.Time) bool { return t.Unix() >= 1935817689 }`, "gives (false)"},
		{"inside", `"10.20.30.0/24"`, `(a netip.Addr) bool { return false }`, "gives (true)"},

		// Variables.
		{"count", "2", `(n int) int { total += 2 * n; return total }`, ""},
		{"count", "2", `(n int) int { return total + 2*n }`, "leaves example.com/p.total as"},
		{"count", "2", `(n int) int { total = 2 * n; return total }`, "and then"},
		{"first", "0", `(xs []int) int { total++; return xs[0] }`, "leaves example.com/p.total as it was"},
		{"remember", "0", `(key string) bool { return remember(0, key) }`, ""},
		{"remember", "0", `(key string) bool { return large[key] != nil }`, "leaves example.com/p.large"},
		{"passes", "0", `(s string) bool { return s != "" || ErrEmpty == nil }`, ""},
		{"passes", "0", `(s string) bool { return s != "" }`, `with example.com/p.ErrEmpty set to nil, on ("")`},

		// What the original shows against itself.
		{"clock", "0", `(n int) int64 { return clock(0, n) }`, ""},
		{"lucky", "0", `(n int) int { return lucky(0, n) }`, ""},
		{"anyKey", "0", `(m map[int]bool) (int, int) { return anyKey(0, m) }`, ""},
		{"anyKey", "0", `(m map[int]bool) (int, int) { key, _ := anyKey(0, m); return key, len(m) % 3 }`, "gives"},

		// Branches that only one side has.
		{"equal", `"needle"`, `(s string) bool { return false }`, `the original gives (true)`},
		{"above", "123456789", `(n int64) bool { return n >= 123456789 }`, "on (123456789)"},
		{"above", "5", `(n int64) bool { return n > 5 && 7*n+3 != 8641965 }`, "on (1234566)"},
		{"selects", `{"app": "shop", "tier": "web", "zone": "eu-1"}`,
			`(labels map[string]string) bool { return false }`, "gives (true)"},
		{"magic", "0", `(data []byte) bool { return false }`, "gives (true)"},
		{"matches", "0", `(s string) bool { return false }`, "gives (true)"},
	})
	if doc := loaded.Jobs[0].Outcomes[0].Doc; doc[0] != "a sampled number" {
		t.Errorf("the doc is %q", doc)
	}
}

func TestAnInputThatEndsBothSidesIsSkipped(t *testing.T) {
	claims := []claim{
		{"spin", "3", `(n int) int { for n == 3 {}; return n }`, ""},
		{"recurse", "0", `(n uint32) int { return recurse(0, n) }`, ""},
		{"quit", "0", `(n int) int { if n < 0 { os.Exit(3) }; return n }`, ""},
		{"quitInLibrary", "0", `(n int) int { return library.Quit(n) }`, ""},
		{"exhaust", "0", `(n int) int { return exhaust(0, n) }`, ""},
		{"block", "0", `(n int) int { return block(0, n) }`, ""},

		{"spin", "3", `(n int) int { for n == 3 {}; return n + n>>40 }`, "the original gives"},
		{"spin", "3", `(n int) int { return n }`, "on (3) the generated function gives (3), and the original does not"},
		{"spin", "3", `(n int) int { again: if n == 3 || n == 4 { goto again }; return n }`, "on (4) the original"},
		{"quit", "0", `(n int) int { return n }`, "the original ended with exit status 3"},
		{"sum", "0", `(xs ...int) int { select {} }`, "it would hang"},
		{"never", "0", `(n int) int { for {} }`, "on every input that was tried"},
		{"flood", "0", `(n int) int { return flood(0, n) }`, "on every input that was tried"},
		{"startOnce", "0", `(n int) int { if started { os.Exit(5) }; started = true; return n }`, ""},
		{"chatter", "0", `(n int) int { return chatter(0, n) }`, ""},
		{"chatter", "0", `(n int) int { return chatter(0, n) + n>>40 }`, "the original gives"},
	}
	loaded, results, _ := compareClaims(t, claims)
	for _, job := range loaded.Jobs[:6] {
		found := results[job]
		if found.Skipped == 0 || found.Inputs < 500 && job.Entry != "recurse" || found.Untried != "" {
			t.Errorf("%s: %+v", job.Entry, found)
		}
	}
}

func TestAKeptTestHoldsWhatTheSearchFound(t *testing.T) {
	claims := []claim{
		{"countsAndSelects", `{"app": "shop", "tier": "web"}`,
			`(m map[string]string) bool { total++; return m["app"] == "shop" && m["tier"] == "web" }`, ""},
		{"shift", "0", `(to, from []int) { for i := 0; i < len(to) && i < len(from); i++ { to[i] = from[i] } }`, ""},
		{"emit", `"a"`, `(w io.Writer) error { return emit("a", w) }`, ""},
		{"sum", "0", `(xs ...int) int { return len(xs) }`, ""},
		{"count", "2", `(n int) int { total += 2 * n; return total }`, ""},
		{"opens", "0", `(s string) bool { if s == "public" { return true }; return s == password }`, ""},
		{"after", `"2031-05-06T07:08:09Z"`,
			`(t time.Time) bool { return t.After(time.Unix(1935817689, 0)) }`, ""},
	}
	loaded, results, files := compareClaims(t, claims)
	folder := loaded.Folder
	kept := string(testenv.Must(compare.TestFile(loaded, "// Generated.", loaded.Jobs, results))(t))
	if !strings.Contains(kept, `"public"`) || strings.Contains(kept, "hunter") {
		t.Errorf("the inputs should have the generated file's constants, and no variable's value:\n%s", kept)
	}
	extras := compare.Extras{Keep: loaded.Jobs}
	results = testenv.Must(compare.Run(t.Context(), loaded, loadtest.Runner(time.Minute), files, extras))(t)
	again := string(testenv.Must(compare.TestFile(loaded, "// Generated.", loaded.Jobs, results))(t))
	if again != kept {
		t.Error("a second comparison keeps other inputs")
	}

	// The right functions stand in for the originals, and the first three are then spoiled.
	spoiled := strings.NewReplacer(`== "web"`, `== "web" && false`, "= from[i]", "= from[0]", `"a", w`, `"b", w`)
	for i, job := range loaded.Jobs {
		text := string(files[job.File])
		testenv.Write(t, folder, filepath.Base(job.File), spoiled.Replace(text))
		original := strings.Replace(text, job.Func, gofile.OriginalName(job.Func), 1)
		testenv.Write(t, folder, fmt.Sprintf("right%d_test.go", i), original)
	}
	testenv.Write(t, folder, "kept_test.go", kept)
	run := func(flags ...string) string {
		command := exec.Command("go", append([]string{"test", "-v"}, flags...)...)
		command.Dir = folder
		output, _ := command.CombinedOutput()
		return string(output)
	}
	output := run()
	for i := range claims {
		want := fmt.Sprintf("--- PASS: FuzzGenerated%dGenerated (", i)
		if i < 3 {
			want = strings.Replace(want, "PASS", "FAIL", 1)
		}
		if !strings.Contains(output, want) {
			t.Errorf("the output lacks %q:\n%.3000s", want, output)
		}
	}
	output = run("-run=None", "-bench=.", "-benchtime=100x")
	if !strings.Contains(output, "BenchmarkGenerated3Generated/Original") || !strings.Contains(output, "\nPASS") {
		t.Errorf("the benchmarks give:\n%s", output)
	}
}

// The rules share their first two clauses with others, so that no one guess satisfies a rule.
func TestTheSearchSatisfiesRulesOfThreeClauses(t *testing.T) {
	var static, function []string
	for i := range 100 {
		country, plan, seats := fmt.Sprint("country-", i%13), fmt.Sprint("plan-", i%11), 1000+37*i
		static = append(static, fmt.Sprintf(`{"Country": %q, "Plan": %q, "Seats": %d}`, country, plan, seats))
		function = append(function, fmt.Sprintf(
			"if u.Country == %q { if u.Tags[\"plan\"] == %q { if u.Seats >= %d { return %d } } }\n",
			country, plan, seats, i))
	}
	rules := "[" + strings.Join(static, ",") + "]"
	without := func(lost int) string {
		left := strings.Join(function[:lost], "") + strings.Join(function[min(lost+1, 100):], "")
		return "(u user) int {\n" + left + "return -1 }"
	}
	loaded, results, _ := compareClaims(t, []claim{
		{"firstRule", rules, without(100), ""},
		{"firstRule", rules, without(99), "gives (99)"},
		{"firstRule", rules, without(41), "gives (41)"},
		{"firstRule", rules, without(77), "gives (77)"},
	})
	if found := results[loaded.Jobs[0]]; found.Distinct != 101 || found.ArmsTaken != 600 || found.Arms != 600 {
		t.Errorf("%d distinct results, and %d of %d arms", found.Distinct, found.ArmsTaken, found.Arms)
	}
}
