package goprograms_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// This file takes Go functions through the real binaries, and has testdata/compare judge the result.

var (
	keep     = flag.String("keep", "", "a folder in which to leave the modules, for a look at what went wrong")
	binaries = flag.String("bin", "", "a folder with nauxflow and its plugins, to use in place of a new build")
)

const callsOfEach = 200

// An entry is a function to specialize, and what became of it.
type entry struct {
	name, file string
	// output is the generated file, if the entry shares one.
	output string
	// staticName names the first parameter if that is static, as JSON or by a constructor.
	staticName, json, constructor string
	// reset names the function for compare.Pair.Reset, if there is one.
	reset string
	words []string

	// refusals say why it was not admitted, and faults why its file was not written though it was.
	refusals, faults diag.List
	// fallbacks are the places at which it may call the original.
	fallbacks diag.List
	// isKept says that the specializer has left every call to the original.
	isKept bool
	// unfolded names the variables that it reads at run time.
	unfolded diag.List
	// lookups counts the reads of static data that are left.
	lookups int
	verdict
}

// A verdict is that of testdata/compare.
type verdict struct {
	Calls, Panics, Fallbacks int
	Difference               string
}

func (e *entry) generatedFile() string { return cmp.Or(e.output, e.name+"_gen.go") }

func (e *entry) block() string {
	static := ""
	if e.json != "" {
		static = e.staticName + " = " + e.json
	} else if e.constructor != "" {
		static = fmt.Sprintf("%s = gocall(%q)", e.staticName, e.constructor)
	}
	return fmt.Sprintf(`specialization %q {
  source = "."
  entry  = %[1]q
  static = { %s }
  go {
    file = %q
    func = "Fast_%[1]s"
  }
}
`, e.name, static, e.generatedFile())
}

func (e *entry) pair() string {
	static := "nil"
	if e.json != "" {
		static = fmt.Sprintf("%q", e.json)
	} else if e.constructor != "" {
		static = e.constructor
	}
	return fmt.Sprintf("compare.Pair{%q, %[1]s, Fast_%[1]s, %s, %#v, %s},\n",
		e.name, static, e.words, cmp.Or(e.reset, "nil"))
}

// A module is a folder with the package "subject".
type module struct {
	*testing.T
	folder  string
	entries []*entry
}

func newModule(t *testing.T) *module {
	m := &module{T: t, folder: t.TempDir()}
	if *keep != "" {
		m.folder = filepath.Join(*keep, t.Name())
	}
	m.write("go.mod", "module subject\n\ngo 1.26\n")
	return m
}

func (m *module) write(name, content string) { testenv.Write(m, m.folder, name, content) }

// output runs a command in the module, and decodes what it prints. The exit code is in that too.
func (m *module) output(into any, command ...string) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(m.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = m.folder, &stderr
	stdout, failure := cmd.Output()
	if err := json.Unmarshal(stdout, into); err != nil {
		m.Fatalf("%s: %v, %v\n%s", command, failure, err, &stderr)
	}
}

// generateOneFile takes half the time of generate, as long as nothing is refused. A refusal holds
// the whole file back, so the other entries are then generated again.
func (m *module) generateOneFile() {
	for _, e := range m.entries {
		e.output = "all_gen.go"
	}
	m.generate(m.entries)
	admitted := slices.DeleteFunc(slices.Clone(m.entries), func(e *entry) bool { return len(e.refusals) > 0 })
	if len(admitted) > 0 && len(admitted) < len(m.entries) {
		m.generate(admitted)
	}
}

// generate runs `nauxflow generate` once, for some entries.
func (m *module) generate(entries []*entry) {
	var pipeline strings.Builder
	for _, e := range entries {
		pipeline.WriteString(e.block())
	}
	m.write("nauxflow.hcl", pipeline.String())
	folder := *binaries
	if folder == "" {
		folder = testenv.Bin(m)
	}
	type measured struct {
		Function      string
		CallsOriginal bool `json:"calls_original"`
	}
	type part struct {
		Name, Path            string
		Diagnostics, Warnings diag.List
		Lookups               []json.RawMessage
		Measured              []measured
	}
	var report struct {
		Diagnostics            diag.List
		Specializations, Files []part
	}
	m.output(&report, filepath.Join(folder, "nauxflow"), "generate", "nauxflow.hcl", "--json", "--no-cache")
	if len(report.Specializations) != len(entries) {
		m.Fatal(report.Diagnostics)
	}
	for _, e := range entries {
		for _, s := range report.Specializations {
			if s.Name == e.name {
				e.refusals, e.fallbacks, e.lookups = s.Diagnostics, withCode(s.Warnings, "Fallback"), len(s.Lookups)
				e.unfolded = withCode(s.Warnings, "NotFolded")
			}
		}
		for _, file := range report.Files {
			if filepath.Base(file.Path) == e.generatedFile() && len(e.refusals) == 0 {
				e.faults = file.Diagnostics
				e.isKept = slices.Contains(file.Measured, measured{"Fast_" + e.name, true})
			}
		}
	}
}

func withCode(list diag.List, code diag.Code) (found diag.List) {
	for _, d := range list {
		if d.Code == code {
			found = append(found, d)
		}
	}
	return found
}

// compare gives a verdict to each entry that has a generated function. To tell when that falls
// back, it first has each original count its calls.
func (m *module) compare() {
	pairs := ""
	for _, e := range m.entries {
		if len(e.refusals)+len(e.faults) > 0 {
			continue
		}
		pairs += e.pair()
		start := regexp.MustCompile(`(?m)^func ` + e.name + `\(.*? \{\s`)
		m.write(e.file, start.ReplaceAllString(string(testenv.Read(m, m.folder, e.file)), "${0}*entered++;"))
	}
	testenv.Check(m, os.CopyFS(filepath.Join(m.folder, "compare"), os.DirFS("testdata/compare")))
	m.write("pairs.go", fmt.Sprintf("package subject\nimport \"subject/compare\"\nvar entered = &compare.Entered\n"+
		"func Compare() { compare.Run(%d,\n%s) }\n", callsOfEach, pairs))
	m.write("main/main.go", "package main\nimport \"subject\"\nfunc main() { subject.Compare() }\n")
	var verdicts map[string]verdict
	m.output(&verdicts, "go", "run", "-ldflags=-w", "./main")
	for _, e := range m.entries {
		e.verdict = verdicts[e.name]
	}
}

// isRefusalByDesign reports whether an entry was refused for what the manual says is refused, and
// not for a budget, a failed proof or a crash.
func (e *entry) isRefusalByDesign() bool {
	code := e.refusals[0].Code
	return code == "WritesStatic" || code == "OutsideSubset" || code == "WriteBeforeFallback"
}

// agrees reports whether an entry has a generated function that is right. It fails the test unless
// that is so, or the entry was refused by design.
func (e *entry) agrees(t *testing.T) bool {
	switch {
	case len(e.refusals) > 0 && e.isRefusalByDesign():
	case len(e.refusals) > 0:
		t.Errorf("%s was not admitted: %v", e.name, e.refusals)
	case len(e.faults) > 0:
		t.Errorf("%s was not written: %v", e.name, e.faults)
	case e.Difference != "":
		t.Errorf("%s differs from its original:\n%s", e.name, e.Difference)
	case e.Calls != callsOfEach:
		t.Errorf("%s was not compared", e.name)
	case e.Fallbacks > 0 && len(e.fallbacks) == 0 && !e.isKept:
		t.Errorf("%s falls back, with no warning that it may", e.name)
	default:
		return true
	}
	return false
}
