package scan

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/pprof/profile"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

// The real stages are in e2e/testdata/scan.txtar. Here a trial's outcome is given, so that each verdict can be had.

// command has one function on each line, so that a line stands for a function that was entered.
const command = `package main
func run(code []int, x int) int { for _, op := range code { if op == 0 { x++ } }; return x }
func hot(x int) int { return run(first, x) }
func warm(x int) int { return run(second, x) }
func cold(x int) int { return run(second, x) }
func serve(x int) int { return hot(x) + warm(x) + run(second, x) }
func main() { serve(run(first, len(second))) }
var first, second = []int{0, 1}, []int{1}
`

const lineOfRun, lastLine = 2, 7

func write(t *testing.T, path, content string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// inModule makes a module with two copies of the command, and a profile of the first with the given stacks.
func inModule(t *testing.T, stacks map[string]int64) {
	t.Chdir(t.TempDir())
	write(t, "go.mod", "module m\n\ngo 1.24\n")
	write(t, "busy/main.go", command)
	write(t, "idle/main.go", command)
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "cpu", Unit: "nanoseconds"}}}
	for names, time := range stacks {
		sample := &profile.Sample{Value: []int64{time}}
		for name := range strings.FieldsSeq(names) {
			id := uint64(len(p.Function) + 1)
			function := &profile.Function{ID: id, Name: name, Filename: "/elsewhere/busy/main.go"}
			location := &profile.Location{ID: id, Line: []profile.Line{{Function: function}}}
			p.Function, p.Location = append(p.Function, function), append(p.Location, location)
			sample.Location = append([]*profile.Location{location}, sample.Location...)
		}
		p.Sample = append(p.Sample, sample)
	}
	var encoded bytes.Buffer
	if err := p.Write(&encoded); err != nil {
		t.Fatal(err)
	}
	write(t, "cpu.pprof", encoded.String())
}

var usualStacks = map[string]int64{
	"main.main main.serve main.hot main.run":  60,
	"main.main main.serve main.warm main.run": 20,
	"main.main main.serve main.warm":          5,
	"main.main main.serve main.run":           5,
	"runtime.gcBgMarkWorker":                  10,
}

type outcome = report.Replacement

// entering is a trial that admits everything, and goes into the functions from a line on.
func entering(firstLine int, change func(*outcome)) Trial {
	return func(_ context.Context, file *config.File) (outcomes []*outcome, _ error) {
		for _, spec := range file.Specs {
			o := &outcome{Name: spec.Name, Status: report.Replaced}
			for line := firstLine; line <= lastLine; line++ {
				o.Reach.Entered = append(o.Reach.Entered, golowered.Position{File: "m/busy/main.go", Line: line})
			}
			change(o)
			outcomes = append(outcomes, o)
		}
		return outcomes, nil
	}
}

func asItIs(*outcome) {}

func scanned(t *testing.T, most int, trial Trial) *Report {
	o := Options{Patterns: []string{"./..."}, Profile: "cpu.pprof", Most: most, Write: true}
	result, err := Do(t.Context(), o, trial)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// expect compares the functions that have a share.
func expect(t *testing.T, result *Report, want ...string) {
	t.Helper()
	var got []string
	for _, f := range result.Functions {
		if *f.Share > 0 {
			got = append(got, fmt.Sprintf("%s %s %v/%v %s %v", f.Source, f.Entry,
				math.Round(100**f.Interpreting), math.Round(100**f.Share), f.Status, f.Reasons.Codes()))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDeclaresTheSmallestSet(t *testing.T) {
	inModule(t, usualStacks)
	expect(t, scanned(t, 1, entering(lineOfRun, asItIs)),
		"./busy hot 60/60 specializes []",
		"./busy warm 20/25 not tried [Outranked]",
		"./busy serve 5/90 not tried [LeftToCallees]")
	for _, want := range [][]string{{"warm"}, {}} {
		if diff := cmp.Diff(want, scanned(t, 8, entering(lineOfRun, asItIs)).Written); diff != "" {
			t.Error(diff)
		}
	}
}

func TestDeclaresNothingThatDoesNotGain(t *testing.T) {
	inModule(t, map[string]int64{"main.hot main.run": 1})
	fallsBack := func(o *outcome) { o.Measured = &report.Measured{Fallbacks: 0.95} }
	isLarge := func(o *outcome) { o.SplitsLoop = true }
	ending := func(status report.Fate, class problem.Class) Trial {
		return entering(lineOfRun, func(o *outcome) {
			o.Status, o.Class, o.Diagnostics = status, class, diag.List{{Code: "A"}, {Code: "B"}}
		})
	}
	unfolded := func(differs bool, reason string) Trial {
		return entering(lineOfRun, func(o *outcome) {
			o.Reach.Unfolded = []golowered.Unfolded{{Name: "m/busy.first", Differs: differs, Reason: reason}}
		})
	}
	for _, c := range []struct {
		trial       Trial
		want        string
		suggestions int
	}{
		{entering(lineOfRun+1, asItIs), "no gain [StillCalled]", 0},
		{entering(lineOfRun, fallsBack), "no gain [MostlyFallsBack]", 0},
		{entering(lineOfRun, isLarge), "no gain [TooLarge]", 0},
		{ending(report.Left, problem.Refused), "refused [A B]", 0},
		{ending(report.Stopped, problem.Refused), "refused [A B]", 0},
		{ending(report.Stopped, problem.Failed), "failed [A B]", 0},
		{unfolded(false, ""), "no gain []", 1},
		{unfolded(true, ""), "no gain []", 0},
		{unfolded(false, "its initialization calls sync.OnceValue[[]int]"), "no gain []", 0},
	} {
		result := scanned(t, 8, c.trial)
		expect(t, result, "./busy hot 100/100 "+c.want)
		if len(result.Suggestions) != c.suggestions {
			t.Errorf("%s: the suggestions are %v", c.want, result.Suggestions)
		}
		if _, err := os.Stat(File); err == nil {
			t.Fatalf("%s: the file was written", c.want)
		}
	}
}

func TestSuggestsNoFreezingOfWhatIsSetLater(t *testing.T) {
	inModule(t, map[string]int64{"main.hot main.run": 1})
	unfolded := []golowered.Unfolded{{Name: "m/busy.first"}}
	trial := entering(lineOfRun, func(o *outcome) { o.Reach.Unfolded = unfolded })
	for setter, want := range map[string]int{"init": 1, "load": 0} {
		declarations := "var first, second []int\nfunc " + setter + "() { first = []int{0} } //"
		write(t, "busy/main.go", strings.Replace(command, "var first", declarations, 1))
		if got := scanned(t, 8, trial).Suggestions; len(got) != want {
			t.Errorf("with %s, the suggestions are %v", setter, got)
		}
	}
}

func TestACallInDeadCodeIsNoReason(t *testing.T) {
	inModule(t, map[string]int64{"main.hot main.run": 1})
	write(t, "busy/main.go", strings.Replace(command, "return run(first, x) }", "\nreturn run(first, x) }", 1))
	const lineOfHot = 3
	expect(t, scanned(t, 8, entering(lineOfHot, func(o *outcome) { o.Reach.Entered = o.Reach.Entered[:1] })),
		"./busy hot 100/100 no gain []")
}

func TestKeepsAnEditThatIsMadeMeanwhile(t *testing.T) {
	inModule(t, map[string]int64{"main.hot main.run": 1})
	const mine = "specialization \"hot\" {\n  source = \"idle\"\n  entry = \"hot\"\n  replace = true\n}\n"
	scanned(t, 8, entering(lineOfRun, func(*outcome) { write(t, File, mine) }))
	got, _ := os.ReadFile(File)
	const added = "\nspecialization \"busy.hot\" {\n  source  = \"./busy\"\n  entry   = \"hot\"\n  replace = true\n}\n"
	if diff := cmp.Diff(mine+added, string(got)); diff != "" {
		t.Error(diff)
	}
}

func TestForeignProfile(t *testing.T) {
	inModule(t, map[string]int64{"main.main other.com/x.Spin": 2, "runtime.futex": 1})
	_, err := Do(t.Context(), Options{Patterns: []string{"./..."}, Profile: "cpu.pprof"}, nil)
	if err == nil || !strings.Contains(err.Error(), "its busiest function is other.com/x.Spin") {
		t.Errorf("the error is %v", err)
	}
}
