package goprograms_test

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// This file makes an entry of the main function of each program in Go's own test suite. The
// generated function must print what the original prints, and end as it does.

var (
	suiteSize = flag.Int("suite", 20, "how many programs of Go's test suite to try, or 0 for all")
	suiteOnly = flag.String("suite-only", "", "a pattern for the paths of those to choose from")
)

// enteredMark is printed by each call of an original.
const enteredMark = "(entered the original)\n"

const suiteMain = `package main

import "os"

func main() {
	map[string]func(){
%s	}[os.Getenv("ENTRY")]()
}
`

// An ending is what a process showed.
type ending struct {
	output  string
	code    int
	entered int
}

// accidental matches addresses, and the stack that follows a panic.
var accidental = regexp.MustCompile(`0x[0-9a-f]{6,}|\n\[signal .*|(?s)\n\ngoroutine \d+ .*`)

func (m *module) runAlone(function string) ending {
	ctx, cancel := context.WithTimeout(m.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, filepath.Join(m.folder, "suite.exe"))
	cmd.Dir, cmd.Env = m.folder, append(os.Environ(), "ENTRY="+function)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		m.Fatal(err)
	}
	text := accidental.ReplaceAllString(strings.ReplaceAll(string(output), enteredMark, ""), "")
	return ending{text, cmd.ProcessState.ExitCode(), strings.Count(string(output), enteredMark)}
}

// buildSuite builds a program that calls the function which its environment names.
func (m *module) buildSuite() {
	var functions strings.Builder
	for _, e := range m.entries {
		if len(e.refusals)+len(e.faults) > 0 {
			continue
		}
		fmt.Fprintf(&functions, "%q: %[1]s, \"Fast_%[1]s\": Fast_%[1]s,\n", e.name)
		start := regexp.MustCompile(`(?m)^func\s+` + e.name + `\s*\(\s*\)\s*\{`)
		source := string(testenv.Read(m, m.folder, e.file))
		m.write(e.file, start.ReplaceAllString(source, fmt.Sprintf("${0}print(%q);", enteredMark)))
	}
	m.write("main.go", fmt.Sprintf(suiteMain, &functions))
	// Some programs unfold to a function that the compiler takes minutes to optimize.
	cmd := exec.CommandContext(m.Context(), "go", "build", "-gcflags=-N -l", "-ldflags=-w", "-o", "suite.exe")
	cmd.Dir = m.folder
	if output, err := cmd.CombinedOutput(); err != nil {
		m.Fatalf("%v\n%s", err, output)
	}
}

// probesRuntime matches a program that looks at its own stack or at the collector. Generated code has
// other lines and allocates less, so such a program may differ. It then counts against the four in five.
var probesRuntime = regexp.MustCompile(
	`runtime\.(Caller|Stack|ReadMemStats|MemProfile|SetFinalizer|AddCleanup)|debug\.Stack|AllocsPerRun`)

func (m *module) differs(e *entry, how string) (fate string) {
	if probesRuntime.Match(testenv.Read(m, m.folder, e.file)) {
		m.Logf("%s probes the runtime, and differs: %s", e.name, how)
		return "probes the runtime, and differs"
	}
	m.Errorf("%s is wrong: %s", e.name, how)
	return "wrong"
}

// fateOf returns "" if an entry ran with no fall-back, and otherwise the cause.
func (m *module) fateOf(e *entry) string {
	if refusals := slices.Concat(e.refusals, e.faults); len(refusals) > 0 {
		switch refusals[0].Code {
		case "Differs":
			return m.differs(e, fmt.Sprint(refusals))
		case "StageFailed":
			m.Errorf("%s makes a stage fail", e.name)
		}
		m.Logf("%s is refused: %.600s", e.name, fmt.Sprint(refusals))
		return "refused with " + string(refusals[0].Code)
	}
	want, got := m.runAlone(e.name), m.runAlone("Fast_"+e.name)
	if want.entered == 0 {
		m.Fatalf("%s did not start:\n%s", e.name, want.output)
	}
	if got.code != want.code || got.output != want.output && m.runAlone(e.name).output == want.output {
		return m.differs(e, fmt.Sprintf("it ends with %d after\n%.2000s\nand the new one with %d after\n%.2000s",
			want.code, want.output, got.code, got.output))
	}
	if want.code != 0 {
		m.Logf("%s fails on both sides: %.200q", e.name, want.output)
		return "fails on both sides"
	}
	if got.entered < want.entered {
		return ""
	}
	if e.isKept {
		return "left to the original"
	}
	if len(e.fallbacks) == 0 {
		m.Errorf("%s falls back, with no warning that it may", e.name)
	}
	m.Logf("%s falls back: %.600s", e.name, fmt.Sprint(e.fallbacks))
	return "falls back"
}

func (s *suite) try(t *testing.T, batch []suiteProgram, fates map[string]int) {
	m := newModule(t)
	m.write("main.go", fmt.Sprintf(suiteMain, ""))
	for _, p := range batch {
		e := &entry{name: "main" + p.suffix(), file: "main" + p.suffix() + "_.go"}
		m.write(e.file, testenv.Must(s.renamed(p))(t))
		m.entries = append(m.entries, e)
	}
	m.generate(m.entries)
	m.buildSuite()
	for _, e := range m.entries {
		fates[m.fateOf(e)]++
	}
	t.Logf("so far: %v", fates)
}

func TestGosOwnTestsAgreeWithTheCompiler(t *testing.T) {
	testenv.SkipIfShort(t)
	s, only := readSuite(t), regexp.MustCompile(*suiteOnly)
	chosen := slices.DeleteFunc(s.programs, func(p suiteProgram) bool { return !only.MatchString(p.path) })
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(chosen), func(i, j int) { chosen[i], chosen[j] = chosen[j], chosen[i] })
	t.Logf("there are %d programs", len(chosen))
	chosen = chosen[:min(len(chosen), cmp.Or(*suiteSize, len(chosen)))]

	const batchSize = 40
	fates := map[string]int{}
	for i, batch := range inBatches(chosen, batchSize) {
		t.Run(fmt.Sprintf("batch%02d", i), func(t *testing.T) { s.try(t, batch, fates) })
	}
	t.Logf("%d of %d ran with no fall-back", fates[""], len(chosen))
	for _, fate := range slices.Sorted(maps.Keys(fates)) {
		if fate != "" {
			t.Logf("%s: %d", fate, fates[fate])
		}
	}
	if fates[""]*5 < len(chosen)*4 {
		t.Error("that is fewer than four in five")
	}
}
