package closure_test

import (
	"fmt"
	"go/types"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/closure"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// madeBy returns the function of which another makes a value, itself or by the function that it calls.
func madeBy(maker *ssa.Function) *ssa.Function {
	for _, block := range maker.Blocks {
		for _, instruction := range block.Instrs {
			if call, isCall := instruction.(*ssa.Call); isCall && call.Call.StaticCallee() != nil {
				return madeBy(call.Call.StaticCallee())
			}
			for _, operand := range instruction.Operands(nil) {
				if function, isFunction := (*operand).(*ssa.Function); isFunction {
					return function
				}
			}
		}
	}
	return nil
}

// comparison takes the parameter for a free variable, the body, the maker, the type of n and the argument for it.
const comparison = `
func init() {
	made := func(a int64%[1]s) %[2]s {
		%[3]s
	}
	var n %[5]s = 7
	_ = n
	if got, want := made(0%[6]s)(3), %[4]s(7)(3); got != want {
		println(%[4]q, "gives", got, "and the original", want)
	}
}
`

const module = `module example.com/app
go 1.24
require example.com/lib v0.0.0
replace example.com/lib => ./lib
`

func TestCopiesDoAsTheOriginals(t *testing.T) {
	testenv.SkipIfShort(t)
	app, lib := testenv.Read(t, "testdata/app/app.go"), testenv.Read(t, "testdata/lib/lib.go")
	libFiles, appFiles := []goinput.File{{Name: "lib.go", Text: lib}}, []goinput.File{{Name: "app.go", Text: app}}
	program := testenv.Must(goinput.Check(&goinput.Request{GOARCH: "amd64", Packages: []goinput.Package{
		{Path: "example.com/lib", GoVersion: "go1.21", Bodies: true, Files: libFiles},
		{Path: "example.com/app", GoVersion: "go1.24", Bodies: true, Files: appFiles},
	}}))(t)
	built := ssa.NewProgram(program.Fset, ssa.InstantiateGenerics)
	namer := spell.New(program, map[*types.Package]bool{}, false)
	var checks strings.Builder
	for _, checked := range program.Packages {
		pkg := built.CreatePackage(checked.Types, checked.Files, checked.Info, true)
		pkg.Build()
		for _, name := range slices.Sorted(maps.Keys(pkg.Members)) {
			isCopied := strings.HasPrefix(name, "Copies")
			if !isCopied && !strings.HasPrefix(name, "Refuses") {
				continue
			}
			maker := pkg.Func(name)
			function, nType := madeBy(maker), namer.Type(maker.Params[0].Type())
			parameters, declared, given := []string{"a"}, "", ""
			if len(function.FreeVars) > 0 {
				parameters, declared, given = []string{"a", "b"}, ", b *"+nType, ", &n"
			}
			body, ok := closure.Text(program, namer, function, parameters)
			if ok != isCopied {
				t.Errorf("%s gives %q, %v", name, body, ok)
			} else if ok {
				fmt.Fprintf(&checks, comparison,
					declared, namer.Type(function.Signature), body, namer.Object(maker.Object()), nType, given)
			}
		}
	}

	renamer := strings.NewReplacer("package glue", "package main", gofile.Users, "")
	copies := renamer.Replace(namer.Header() + checks.String())
	folder := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":     module,
		"app.go":     string(app),
		"copies.go":  copies + "\nfunc main() {}\n",
		"lib/go.mod": "module example.com/lib\ngo 1.21\n",
		"lib/lib.go": string(lib),
	} {
		testenv.Write(t, folder, name, text)
	}
	run := exec.Command("go", "run", ".")
	run.Dir = folder
	if output, err := run.CombinedOutput(); err != nil || len(output) > 0 {
		t.Errorf("%v: %s\n%s", err, output, copies)
	}
}
