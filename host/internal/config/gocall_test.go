package config_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func loadGoSpec(t *testing.T, lines string) (*config.File, error) {
	content := "specialization \"s\" {\n" + strings.ReplaceAll(lines, ";", "\n") + "\n}\n"
	return config.Load(testenv.Write(t, t.TempDir(), "p.hcl", content), nil)
}

func TestAFolderIsAGoSource(t *testing.T) {
	spec := testenv.Must(loadGoSpec(t, `source = ".";entry = "f";static = {
		a = gocall("load", 1, rawfile("x.bin"), null), b = rawfile("y.bin"), c = gocall("load", sensitive(1)), d = [1]
	}`))(t).Specs[0]
	if !spec.IsGo || spec.Pipeline.Name != "r1" || spec.Budgets != quota.GoBudgets() || len(spec.Imported) > 0 {
		t.Errorf("got %+v", spec)
	}
	a, b := spec.GoStatic["a"], spec.GoStatic["b"]
	if a.Call != "load" || len(a.Args) != 3 || filepath.Base(a.Args[1].File) != "x.bin" || !a.Args[2].Value.IsNull() {
		t.Errorf("a is %+v", a)
	}
	if b.Call != "" || filepath.Base(b.Args[0].File) != "y.bin" {
		t.Errorf("b is %+v", b)
	}
	if spec.Sensitive("a") || !spec.Sensitive("c") {
		t.Error("only c is sensitive")
	}
}

func TestMistakesInAGoSource(t *testing.T) {
	for lines, want := range map[string]string{
		`source = "."`: "there is no entry",
		`source = "a.nx";static = { a = gocall("f") }`:                         "gocall needs a Go source",
		`source = ".";entry = "f";static = { a = gocall("p.F") }`:              "the bare name",
		`source = ".";entry = "f";static = { a = gocall("f", gocall("g")) }`:   "plain data",
		`source = ".";entry = "f";static = { a = [gocall("f")] }`:              "a holds a gocall",
		`source = ".";entry = "f";static = { a = stage.s.value }`:              "a stage's output",
		`source = ".";entry = "f";static = { a = rawfile(sensitive("path")) }`: "sensitive",
	} {
		_, err := loadGoSpec(t, lines)
		if faults := diag.From(err); len(faults) != 1 || !strings.Contains(faults[0].Message+faults[0].Hint, want) {
			t.Errorf("%s: got %v, want %q", lines, err, want)
		}
	}
}
