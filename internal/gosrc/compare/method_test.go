package compare_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/compare"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/used"
	"github.com/nauxflow/nauxflow/internal/test/loadtest"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

const methods = `package p

type Router struct{ Paths []string }

func (r *Router) Find(path string) int {
	for i, known := range r.Paths {
		if known == path {
			return i
		}
	}
	return -1
}

type Scale int

func (s Scale) Sum(xs ...int) int { return int(s) * len(xs) }
func (Scale) Twice(k int) int     { return 2 * k }

type Outer struct{ *Router }

type List[T any] []T

func (l List[T]) Len() int { return len(l) }

func Find(path string) int { return 0 }

func newRouter(a, b string) *Router { return &Router{[]string{a, b}} }

func paths(call func(path string)) { call("/a"); call("/c") }
func sums(call func(xs ...int))    { call(1, 2) }
`

func TestAMethodIsAnEntry(t *testing.T) {
	// The variable is initialized by the stub of a generated function.
	folder := loadtest.Module(t, methods+`
var early = Generated0("/b")

func fromEarly() Scale { return Scale(early + 2) }
`)
	router := loadtest.Call("r", "newRouter", "/a", "/b")
	cases := []struct {
		entry, samples string
		static         goinput.Static
		function, want string
	}{
		{"Router.Find", "paths", router, `(s string) int { return newRouter("/a", "/b").Find(s) }`, ""},
		{"Scale.Sum", "sums", loadtest.Call("s", "fromEarly"), `(xs ...int) int { return 3 * len(xs) }`, ""},
		{"Router.Find", "", loadtest.JSON("path", `"/x"`), `(r *Router) int { return r.Find("/x") }`, ""},
		{"Scale.Twice", "", loadtest.JSON("k", "4"), `(Scale) int { return 8 }`, ""},
		{"Router.Find", "", router, `(s string) int { return newRouter("/a", "/c").Find(s) }`, "from Router.Find"},
		{"Router.Find", "", loadtest.JSON("path", `"/x"`), `(r *Router) int { _ = *r; return -1 }`, "function (-1)"},
	}
	var specs []loadtest.Spec
	files := map[string][]byte{}
	for i, c := range cases {
		file := filepath.Join(folder, fmt.Sprintf("gen%d.go", i))
		files[file] = fmt.Appendf(nil, "package p\n\nfunc Generated%d%s\n", i, c.function)
		statics := []goinput.Static{c.static}
		specs = append(specs, loadtest.Spec{Entry: c.entry, File: file, Samples: c.samples, Statics: statics})
	}
	loaded := loadtest.Load(t, folder, specs...)
	right := loaded.Jobs[:4]
	extras := compare.Extras{Time: true, Keep: right}
	results := testenv.Must(compare.Run(t.Context(), loaded, loadtest.Runner(time.Minute), files, extras))(t)
	for i, job := range loaded.Jobs {
		testenv.Check(t, job.Err)
		testenv.Check(t, job.Outcomes[0].Err)
		loadtest.WantError(t, fmt.Sprint("case ", i), results[job].Err, cases[i].want)
		if isTimed := results[job].Timing != nil; isTimed != (job.Samples != "") {
			t.Errorf("case %d: timed is %t", i, isTimed)
		}
	}

	var names []string
	for _, declared := range used.By(loaded, loaded.Jobs[0], nil) {
		names = append(names, declared.Name)
	}
	if !slices.Equal(names, []string{"Router", "Router.Find", "newRouter"}) {
		t.Errorf("the first function is made from %q", names)
	}

	for i, job := range right {
		text := string(files[job.File])
		testenv.Write(t, folder, filepath.Base(job.File), text)
		original := strings.Replace(text, job.Func, gofile.OriginalName(job.Func), 1)
		testenv.Write(t, folder, fmt.Sprintf("right%d_test.go", i), original)
	}
	kept := testenv.Must(compare.TestFile(loaded, "// Generated.", right, results))(t)
	testenv.Write(t, folder, "kept_test.go", string(kept))
	command := exec.Command("go", "test", "-v")
	command.Dir = folder
	if output, err := command.CombinedOutput(); err != nil || !strings.Contains(string(output), "FuzzGenerated2") {
		t.Errorf("the kept tests give %v:\n%s", err, output)
	}
}

func TestAMistakeInAMethodsName(t *testing.T) {
	folder := loadtest.Module(t, methods)
	hints := [][2]string{
		{"(*Router).Find", `write entry = "Router.Find"`},
		{"Sum", `write entry = "Scale.Sum"`},
		{"Router.Fnd", "Router.Find"},
		{"Outer.Find", "a promoted method"},
		{"List.Len", "with the types that you want"},
	}
	// A job with a file is first looked at as syntax, for its stub.
	var specs []loadtest.Spec
	for _, hint := range hints {
		specs = append(specs, loadtest.Spec{Entry: hint[0]})
		specs = append(specs, loadtest.Spec{Entry: hint[0], File: filepath.Join(folder, "gen.go")})
	}
	for i, job := range testenv.Must(load.Load(t.Context(), folder, loadtest.Jobs(specs...)))(t).Jobs {
		faults := diag.From(job.Err)
		if len(faults) != 1 || faults[0].Code != "UnknownEntry" || !strings.Contains(faults[0].Hint, hints[i/2][1]) {
			t.Errorf("%s gives %#v, want the hint %q", job.Entry, faults, hints[i/2][1])
		}
	}
}
