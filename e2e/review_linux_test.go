package e2e

import (
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// newReviewed returns a project that is testdata/review, generated.
func newReviewed(t *testing.T) *project {
	p := newModule(t)
	testenv.Check(t, os.Remove(p.path("go.mod")))
	testenv.Check(t, os.CopyFS(p.dir, os.DirFS("testdata/review")))
	p.generate(0)
	return p
}

func (p *project) edit(name, old, replacement string) {
	p.Helper()
	if !strings.Contains(p.read(name), old) {
		p.Fatalf("%s has no %q", name, old)
	}
	p.write(name, strings.Replace(p.read(name), old, replacement, 1))
}

func TestASmallChangeOfDataIsASmallDiff(t *testing.T) {
	p := newReviewed(t)
	const tariff = `{ "name": "east", "zones": ["PL"], "base": 800, "perStep": 55 },`
	for _, change := range []struct{ old, replacement string }{
		{`["NL"]`, `["AW", "NL"]`},
		{`"DE", `, `"DE", "AT", `},
		{`"MT"]`, `"MT", "CY"]`},
		{`"name": "world",`, `"name": "world", "zones": ["US"],`},
		{`"base": 700`, `"base": 725`},
		{`{ "name": "north"`, tariff + `{ "name": "north"`},
	} {
		before, testBefore := p.read("postage_gen.go"), p.read("postage_gen_test.go")
		p.edit("tariffs.json", change.old, change.replacement)
		p.generate(0)
		// A new tariff is new code, so what counts is how much of the old has changed.
		changed, lines := linesRemoved(before, p.read("postage_gen.go")), strings.Count(before, "\n")
		if changed == 0 || changed > lines/10 {
			t.Errorf("%s changes %d of %d lines", change.replacement, changed, lines)
		}
		if changed := linesRemoved(testBefore, p.read("postage_gen_test.go")); changed != 1 {
			t.Errorf("%s changes %d lines of the test", change.replacement, changed)
		}
	}
}

func linesRemoved(before, after string) int {
	_, hunks, _ := strings.Cut(string(diff.Diff("before", []byte(before), "after", []byte(after))), "\n@@")
	return strings.Count(hunks, "\n-")
}

const reviewedHeader = `// From specialization "postage" in "nauxflow.hcl".
//
// Postage is a specialization of example.com/post.postage.
//   Static:    limit, by a call of withLimit (sensitive)
//   Static:    tariffs
//   Made from: tariffs.json
//   Folded:    example.com/post.surcharges
//   Frozen:    example.com/post.surcharges
//   Logic of:  example.com/post
//   Logic of:  example.com/weights v1.4.2, replaced by a folder
//   Logic of:  the standard library of go1.`

func TestGeneratedGoIsFitForReviewAndForAnIncident(t *testing.T) {
	p := newReviewed(t)
	generated := p.read("postage_gen.go")
	for _, want := range []string{
		reviewedHeader,
		"// postage returns the price of the first tariff that takes the parcels.\n//\n// It is zero if none does.\n",
		"func Postage(zone string, parcels []*parcel, note func()) (cents int, name string) {",
	} {
		if !strings.Contains(generated, want) {
			t.Errorf("the file lacks\n%s\nand starts\n%.2000s", want, generated)
		}
	}
	header, _, _ := strings.Cut(generated, "\npackage ")
	if strings.Contains(header, "31415") || strings.Contains(generated, filepath.Base(filepath.Dir(p.dir))) {
		t.Errorf("the file has a secret or a path of this machine:\n%.2000s", generated)
	}
	if string(testenv.Must(format.Source([]byte(generated)))(t)) != generated {
		t.Error("gofmt would change the file")
	}

	// A nil pointer, a division in the dependency, an index, a panic, and a function that looks at its caller.
	const places = "example.com/post/post.go:35\nexample.com/weights@v1.4.2/weights.go:6\n" +
		"example.com/post/post.go:37\nexample.com/post/post.go:40\nexample.com/post/post.go:43\n"
	if got := goCommand(t, p.dir, "run", "."); got != places {
		t.Errorf("the stacks start at\n%swant\n%s", got, places)
	}

	// Only the generated function runs, so none of the original is covered.
	p.write("main_test.go", "package main\n\nimport \"testing\"\n\nfunc TestMainRuns(*testing.T) { main() }\n")
	goCommand(t, p.dir, "test", "-coverprofile=cover.out", ".")
	covered := goCommand(t, p.dir, "tool", "cover", "-func=cover.out")
	if !regexp.MustCompile(`post\.go:\d+:\s+postage\s+0\.0%`).MatchString(covered) {
		t.Errorf("the coverage is\n%s", covered)
	}

	goCommand(t, p.dir, "vet", ".")
	t.Run("Staticcheck", func(t *testing.T) {
		path, err := exec.LookPath(testenv.Path(".tools", "staticcheck"))
		if err != nil {
			path, err = exec.LookPath("staticcheck")
		}
		if err != nil {
			t.Skip("staticcheck is not installed")
		}
		for _, dir := range []string{p.dir, testenv.Path("examples", "pricing")} {
			check := exec.Command(path, ".")
			check.Dir = dir
			if said, err := check.CombinedOutput(); err != nil {
				t.Errorf("staticcheck: %v\n%s", err, said)
			}
		}
	})

	p.edit("nauxflow.hcl", `func = "Postage"`, "func = \"Postage\"\nlines = false")
	p.generate(0)
	if strings.Contains(p.read("postage_gen.go"), "//line ") {
		t.Error("with lines = false, the file has a line directive")
	}
}

// takenNames has, of its own, the names that the routes and the printer would choose. It is Go 1.11.
const takenNames = `package main

import (
	"errors"
	"fmt"
)

type entry struct {
	key string
	err error
}

var table, table1, routes, routed1, filled1, follow, step, find0, run, original, sync, strings, v1, v2, L1 int

var nxAt, nxTable, nxValue, nxFound, nx_sync, nx_reflect, nxFastFind_run, nxFastFind_table1 int

func entries(keys []string) map[string]*entry {
	all := map[string]*entry{}
	for _, key := range keys {
		all[key] = &entry{key, errors.New(key)}
	}
	return all
}

func Find(all map[string]*entry, table string, nx_unicode, argument2 int) (v1 *entry, len interface{}, nxAt error) {
	step += nx_unicode + argument2
	if found := all[table]; found != nil {
		return found, step, found.err
	}
	return nil, nil, nil
}

func main() {
	found, steps, err := FastFind("k", 1, 2)
	again, _, _ := FastFind("k", 0, 0)
	fmt.Println(found.key, steps, err, found == again)
}
`

func TestAnOldModuleWithTheGeneratorsOwnNames(t *testing.T) {
	p := newModule(t)
	p.write("go.mod", "module example.com/m\n\ngo 1.11\n")
	p.write("main.go", takenNames)
	p.write("least.nx", "fn main(a: [F64]) -> [F64] { if len(a) > 0 { a } else { [1.0] } }\n")
	block := goBlock("Find", `all = gocall("entries", split("", "abcdefghijkl"))`)
	p.write("nauxflow.hcl", strings.Replace(block, "go {", "go {\ntest = true", 1)+
		"specialization \"least\" {\nsource = \"least.nx\"\npipeline = \"r1\"\n"+
		"go {\nfile = \"least_gen.go\"\nfunc = \"Least\"\n}\n}\n")
	p.generate(0)
	if got, want := goCommand(t, p.dir, "run", "."), "k 3 k true\n"; got != want {
		t.Errorf("the program prints %q, want %q", got, want)
	}
	if !strings.Contains(p.read("Find_gen.go"), "_routed1") {
		t.Error("the generated file has no table of routes")
	}
	goCommand(t, p.dir, "vet", ".")
	goCommand(t, p.dir, "test", ".")
	p.generate(0, "--check", "--no-cache")
}
