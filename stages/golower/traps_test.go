package golower_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/compare"
	"github.com/nauxflow/nauxflow/internal/gosrc/complete"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/loadtest"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// A trap is an entry of testdata/traps, whose doc.go explains the comments.
type trap struct {
	loadtest.Spec
	// reason is part of that of a site which the residual must keep, or empty if it may keep none.
	reason  string
	refused bool
	// frozen says that it takes the package's variables as constant.
	frozen bool
}

var expectation = regexp.MustCompile(`(?m)^(Bails|Refused): (.*)$`)

// secret matches what testdata/traps/secrets.go hides: as text, as a list of bytes, and as a number.
var secret = regexp.MustCompile(`SECRET|83,\s+69,\s+67|777777`)

func readTraps(t *testing.T, folder string) []trap {
	var traps []trap
	for _, path := range testenv.Must(filepath.Glob(filepath.Join(folder, "*.go")))(t) {
		file := testenv.Must(parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments))(t)
		for _, declaration := range file.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok || !strings.HasPrefix(function.Name.Name, "trap") {
				continue
			}
			name, comment := function.Name.Name, function.Doc.Text()
			found := trap{Spec: loadtest.Spec{
				Entry: name, Func: "Fast" + strings.TrimPrefix(name, "trap"),
				File: filepath.Join(folder, name+"_gen.go"), StandAlone: strings.Contains(comment, "Stands alone."),
			}}
			found.frozen = !strings.Contains(comment, "Nothing is frozen.")
			if found.StandAlone {
				found.File = filepath.Join(folder, "alone", name+"_gen.go")
			}
			if match := expectation.FindStringSubmatch(comment); match != nil {
				found.refused, found.reason = match[1] == "Refused", match[2]
			}
			traps = append(traps, found)
		}
	}
	return traps
}

// variablesIn lists the package-level variables of the traps.
func variablesIn(t *testing.T, folder string) (names []string) {
	for _, path := range testenv.Must(filepath.Glob(filepath.Join(folder, "*.go")))(t) {
		file := testenv.Must(parser.ParseFile(token.NewFileSet(), path, nil, 0))(t)
		for _, declaration := range file.Decls {
			group, ok := declaration.(*ast.GenDecl)
			if !ok || group.Tok != token.VAR {
				continue
			}
			for _, spec := range group.Specs {
				for _, name := range spec.(*ast.ValueSpec).Names {
					names = append(names, "traps."+name.Name)
				}
			}
		}
	}
	return names
}

func lower(t *testing.T, request *goinput.Request) []golowered.Specialization {
	t.Helper()
	job := inproc.Job{"request": request.Encode()}
	outputs := testenv.Must(job.Call("golower.lower"))(t)
	return testenv.Must(golowered.Decode(outputs["lowered"]))(t).Specializations
}

// specialize returns the proved residual of the first instance.
func specialize(t *testing.T, lowered golowered.Specialization) []byte {
	t.Helper()
	if lowered.Refusal != nil {
		t.Fatal(lowered.Refusal)
	}
	declaration := testenv.Must(canon.DecodeDeclaration(lowered.Instances[0].Declaration))(t)
	declaration.R0 = canon.MaxR0Budget()
	declaration.Proof = canon.ProofBudget{Variants: 100_000, ProofSteps: 100_000_000, TestInputs: 1, TestSteps: 1}
	job := inproc.Job{"source": inproc.Entered(t, lowered.Core), "declaration": declaration.Encode()}
	if err := job.Run("r1.specialize", "equiv.check"); err != nil {
		t.Fatal(err)
	}
	return job["residual"]
}

// sitesLeft lists the sites that a residual may raise.
func sitesLeft(lowered golowered.Specialization, residual *core.Program) (sites []golowered.Site) {
	for _, function := range residual.Functions {
		for block := range function.Body.Blocks() {
			if block.Exit.Kind == core.Raise && block.Exit.Fault == core.Bail {
				sites = append(sites, lowered.Sites[block.Exit.Args[0].Value().I64()])
			}
		}
	}
	return sites
}

func (trap trap) check(t *testing.T, sites []golowered.Site) {
	isExpected := func(site golowered.Site) bool { return strings.Contains(site.Reason, trap.reason) }
	isRefused := slices.ContainsFunc(sites, func(site golowered.Site) bool { return site.WritesStatic })
	switch {
	case trap.reason == "" && len(sites) > 0:
		t.Errorf("the residual bails: %v", sites)
	case trap.reason != "" && !slices.ContainsFunc(sites, isExpected):
		t.Errorf("no site is for %q: %v", trap.reason, sites)
	case isRefused != trap.refused:
		t.Errorf("refused is %v, with the sites %v", isRefused, sites)
	}
}

func printFile(t *testing.T, pkg, name string, lowered golowered.Specialization, residual []byte) []byte {
	t.Helper()
	decoded := testenv.Must(canon.DecodeProgram(residual))(t)
	glue := testenv.Must(complete.Glue(&lowered, &lowered.Instances[0], decoded))(t)
	program := gofile.Program{Core: residual, Names: lowered.Names, Glue: glue}
	function := gofile.Function{Name: name, Programs: []gofile.Program{program}}
	request := gofile.Request{Package: pkg, Functions: []gofile.Function{function}}
	job := inproc.Job{"request": request.Encode()}
	return testenv.Must(job.Call("gogen.file"))(t)["go"]
}

// TestTraps takes each trap through the specializer, the proof and the printer, and has
// the Go compiler's build of the result compared with its build of the original.
func TestTraps(t *testing.T) {
	if testing.Short() {
		t.Skip("builds Go programs")
	}
	folder := testenv.Must(filepath.Abs("testdata/traps"))(t)
	traps := readTraps(t, folder)
	var specs []loadtest.Spec
	for _, trap := range traps {
		specs = append(specs, trap.Spec)
	}
	loaded := loadtest.Load(t, folder, specs...)
	request := loaded.Request()
	variables := variablesIn(t, folder)
	for i, job := range loaded.Jobs {
		if job.Err != nil || job.Outcomes[0].Err != nil {
			t.Fatal(job.Name, job.Err, job.Outcomes)
		}
		if traps[i].frozen {
			job.Frozen = variables
		}
		request.Specializations = append(request.Specializations, job.Specialization)
	}

	generated := map[string][]byte{}
	for i, lowered := range lower(t, request) {
		trap := traps[i]
		t.Run(trap.Entry, func(t *testing.T) {
			residual := specialize(t, lowered)
			trap.check(t, sitesLeft(lowered, testenv.Must(canon.DecodeProgram(residual))(t)))
			if !trap.refused {
				generated[trap.File] = printFile(t, "traps", trap.Func, lowered, residual)
				if found := secret.Find(generated[trap.File]); found != nil {
					t.Errorf("the generated file holds %q", found)
				}
			}
		})
	}

	runner := loadtest.Runner(time.Minute)
	results := testenv.Must(compare.Run(t.Context(), loaded, runner, generated, compare.Extras{}))(t)
	for _, job := range loaded.Jobs {
		switch comparison := results[job]; {
		case generated[job.File] == nil:
		case comparison.Err != nil:
			t.Errorf("%s: %v", job.Name, comparison.Err)
		case comparison.Calls == 0 || comparison.Untried != "":
			t.Errorf("%s was not compared: %+v", job.Name, comparison)
		}
	}
}
