package guard_test

import (
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/guard"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// record declares a type of the name that it is given, which leads to every kind of type.
const record = `
type NAME struct {
	first, second uint32
	next          *NAME
	inner         *innerNAME
	text          string
}

type innerNAME struct {
	bytes  []byte
	runes  [3]rune
	table  map[string]float64
	call   func(int, ...bool) (error, complex64)
	events chan struct{}
	held   any
}
`

func writerFor(t *testing.T, goVersion string) (guard.Writer, types.Type) {
	text := "package main\n" + strings.ReplaceAll(record, "NAME", "T")
	file := goinput.File{Name: "m/m.go", Text: []byte(text)}
	program := testenv.Must(goinput.Check(&goinput.Request{
		GoVersion: goVersion, GOARCH: runtime.GOARCH,
		Packages: []goinput.Package{{Path: "m", Files: []goinput.File{file}, Bodies: true}},
	}))(t)
	writer := guard.Writer{Names: spell.New(program, nil, false), Sizes: program.Sizes, GoVersion: goVersion}
	return writer, program.Target().Types.Scope().Lookup("T").Type()
}

func TestATestHoldsOnlyWhileNothingHasChanged(t *testing.T) {
	testenv.SkipIfShort(t)
	writer, original := writerFor(t, runtime.Version())
	test := strings.Join(writer.SameLayout(original), " && ")
	var declared, printed, want strings.Builder
	expect := func(name, test string, holds bool) {
		fmt.Fprintf(&printed, "println(%q, %s)\n", name, test)
		fmt.Fprintln(&want, name, holds)
	}
	for name, edit := range map[string][2]string{
		"Same":       {"", ""},
		"Swapped":    {"first, second", "second, first"},
		"Signed":     {"uint32", "int32"},
		"Longer":     {"text          string", "text string; more bool"},
		"DeepArray":  {"[3]rune", "[4]rune"},
		"DeepKey":    {"map[string]", "map[int]"},
		"DeepResult": {"complex64", "uint64"},
		"DeepMethod": {"held   any", "held error"},
	} {
		declared.WriteString(strings.ReplaceAll(strings.Replace(record, edit[0], edit[1], 1), "NAME", name))
		expect(name, strings.Replace(test, gofile.Users+"T", name, 1), name == "Same")
	}
	expect("this release", writer.SameRelease(), true)
	for _, other := range []string{"go1.2", "go1.21.3"} {
		writer.GoVersion = other
		expect(other, writer.SameRelease(), false)
	}

	declarations := writer.Declarations()
	header := strings.Replace(writer.Names.Header(), "package glue", "package main", 1)
	path := filepath.Join(t.TempDir(), "main.go")
	program := header + declarations + declared.String() + "func main() {\n" + printed.String() + "}\n"
	testenv.Check(t, os.WriteFile(path, []byte(program), 0o600))
	if got, err := exec.Command("go", "run", path).CombinedOutput(); err != nil || string(got) != want.String() {
		t.Errorf("%v: the program prints\n%s\nwant\n%s", err, got, &want)
	}
}

func TestHiddenFieldsOfTheLibraryAlsoNeedItsRelease(t *testing.T) {
	writer, record := writerFor(t, "go1.26.1")
	if tests := writer.SameLayout(record); len(tests) != 1 {
		t.Errorf("a type of the user's has the tests %q", tests)
	}
	writer.Standard = map[*types.Package]bool{record.(*types.Named).Obj().Pkg(): true}
	if tests := writer.SameLayout(record); len(tests) != 2 || !strings.Contains(tests[1], `("go1.26")`) {
		t.Errorf("a type of the library has the tests %q", tests)
	}
}
