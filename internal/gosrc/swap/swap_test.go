package swap_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/swap"
	"github.com/nauxflow/nauxflow/internal/test/loadtest"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

const source = `package p

type source interface{ get() int }

// These reach variables only through an interface, which Go's order of initialization does not follow.
func cyclic(s source) int    { return s.get() }
func reordered(s source) int { return s.get() }

var (
	looped = cyclic(nil)
	early  = reordered(nil)
	later  = note()
)

func note() int { return 1 }

//go:nosplit
func pinned() {}

//go:noinline
func (T) sound(_ int, rest ...string) (a, b int) { defer func() { recover() }(); return }

type T struct{}
`

func TestWhatCouldBeNoticedIsRefused(t *testing.T) {
	testenv.SkipIfShort(t)
	dir := t.TempDir()
	testenv.Write(t, dir, "go.mod", "module example.com/p\n\ngo 1.24\n")
	path := testenv.Write(t, dir, "p.go", source)
	cases := []struct{ entry, generated, refusal string }{
		{"cyclic", "(s source) int { return looped }", "initialization cycle"},
		{"reordered", "(s source) int { return later }", "another order"},
		{"pinned", "() {}", "//go:nosplit"},
		{"T.sound", "(t T, n int, rest ...string) (int, int) {\n_ = `a\nb`\nreturn t.sound(n, rest...)\n}", ""},
	}
	var functions []swap.Function
	var jobs []*load.Job
	for i, c := range cases {
		name, file := swap.Names(c.entry, i)
		jobs = append(jobs, loadtest.Jobs(loadtest.Spec{Entry: c.entry, Func: name, File: filepath.Join(dir, file)})...)
		generated := fmt.Appendf(nil, "package p\n\nfunc %s%s\n", name, c.generated)
		functions = append(functions, swap.Function{Job: jobs[i], Generated: generated})
	}
	result := testenv.Must(swap.Package(testenv.Must(load.Load(t.Context(), dir, jobs))(t), functions, true))(t)
	for i, c := range cases {
		err := result.Refused[jobs[i]]
		if (err == nil) != (c.refusal == "") || !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("%s gives %v, want %q", c.entry, err, c.refusal)
		}
	}

	const line = "\n//line example.com/p/p.go:21\n"
	want := strings.Replace(source, ") sound(", ") original_T_sound(", 1) + line +
		"func (nauxflow0 T) sound(nauxflow1 int, nauxflow2 ...string) (int, int) { _ = (T).original_T_sound; " +
		"return specialized_T_sound(nauxflow0, nauxflow1, nauxflow2...) }\n"
	if got := string(result.Files[path]); got != want || len(result.Files) != 2 {
		t.Errorf("there are %d files, and the source becomes\n%s", len(result.Files), got)
	}
	if got := string(result.Files[jobs[3].File]); !strings.Contains(got, "`a\nb`"+line+"return t.original_T_sound(") {
		t.Errorf("the generated file becomes\n%s", got)
	}
}
