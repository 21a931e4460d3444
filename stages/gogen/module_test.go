package gogen_test

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// A mode is a way to print a program.
type mode int

const (
	alone    mode = iota // by gogen.emit
	shared               // by gogen.file, in one package with the others
	embedded             // the same, with glue
)

// bareGlue hands out the printed function itself.
const bareGlue = "package glue\n\nfunc nauxflow_entry() any { return nauxflow_run }\n"

// A module gathers programs, with calls of them and what the interpreter says that each gives.
type module struct {
	t                               *testing.T
	dir                             string
	functions                       []gofile.Function
	imports, entries, calls, wanted strings.Builder
	count                           int
}

func newModule(t *testing.T) *module { return &module{t: t, dir: t.TempDir()} }

func compile(t *testing.T, text string) gofile.Program {
	t.Helper()
	unit := testenv.Must(syntax.Compile("x.nx", text, ""))(t)
	return gofile.Program{Core: canon.EncodeProgram(unit.Program), Names: canon.EncodeNames(unit.Names)}
}

func formatted(t *testing.T, text []byte) []byte {
	t.Helper()
	clean := testenv.Must(format.Source(text))(t)
	cleanLines := strings.Split(string(clean), "\n")
	for i, line := range strings.Split(string(text), "\n") {
		if line != cleanLines[i] {
			t.Fatalf("line %d is %q, and gofmt would make it %q", i+1, line, cleanLines[i])
		}
	}
	return text
}

func emit(t *testing.T, program gofile.Program) []byte {
	t.Helper()
	job := inproc.Job{"residual": program.Core}
	if program.Names != nil {
		job["names"] = program.Names
	}
	return formatted(t, testenv.Must(job.Call("gogen.emit"))(t)["go"])
}

func tryFile(t *testing.T, request gofile.Request) ([]byte, error) {
	t.Helper()
	outputs, err := inproc.Job{"request": request.Encode()}.Call("gogen.file")
	return outputs["go"], err
}

func printFile(t *testing.T, request gofile.Request) []byte {
	t.Helper()
	return formatted(t, testenv.Must(tryFile(t, request))(t))
}

func single(name string, program gofile.Program) []gofile.Function {
	return []gofile.Function{{Name: name, Programs: []gofile.Program{program}}}
}

// add prints a program, and expects of it what the interpreter gives on each list of arguments.
func (m *module) add(label string, how mode, program gofile.Program, steps uint64, argumentLists ...[]core.Value) {
	m.t.Helper()
	m.count++
	name := fmt.Sprintf("P%d_%s", m.count, label)
	switch how {
	case alone:
		testenv.Write(m.t, m.dir, name+"/residual.go", emit(m.t, program))
		fmt.Fprintf(&m.imports, "import %s \"test/%[1]s\"\n", name)
		fmt.Fprintf(&m.entries, "%q: %[1]s.Run,\n", name)
	case shared:
		m.functions = append(m.functions, single(name, program)...)
		fmt.Fprintf(&m.entries, "%q: %[1]s,\n", name)
	case embedded:
		program.Glue = []byte(bareGlue)
		m.functions = append(m.functions, single(name, program)...)
		fmt.Fprintf(&m.entries, "%q: %[1]s(),\n", name)
	}

	p := testenv.Must(canon.DecodeProgram(program.Core))(m.t)
	interpreter, entry := testenv.Must(core.NewInterpreter(p))(m.t), p.Function(p.Entry)
	for _, args := range argumentLists {
		outcome, err := interpreter.Run(args, steps)
		tooDeep := errors.Is(err, core.ErrTooDeep)
		switch {
		case errors.Is(err, core.ErrOutOfSteps) || tooDeep && how == embedded:
			continue
		case tooDeep && how == shared:
			fmt.Fprintln(&m.wanted, name, "calls nest too deep")
		case tooDeep:
			fmt.Fprintln(&m.wanted, name, "calls nest more than", p.CallLimit(), "deep")
		case err != nil:
			m.t.Fatal(err)
		case outcome.Fault == core.NoFault:
			fmt.Fprintln(&m.wanted, name, words(&outcome.Value, entry.Result))
		case how == embedded && outcome.Fault != core.Bail:
			fmt.Fprintln(&m.wanted, name, "panic")
		default:
			fmt.Fprintln(&m.wanted, name, outcome.Fault)
		}
		m.calls.WriteString(name)
		for i, param := range entry.Params {
			for _, word := range words(&args[i], param.Type) {
				fmt.Fprint(&m.calls, " ", word)
			}
		}
		m.calls.WriteString("\n")
	}
}

// words is the driver's flatten. A nil v stands for Go's zero value.
func words(v *core.Value, t *core.Type) []uint64 {
	switch {
	case t.Kind() == core.KindUnit:
		return nil
	case t.Kind() == core.KindTuple:
		return fieldWords(v, t.Fields())
	case t.Kind() == core.KindSum:
		return sumWords(v, t)
	case v == nil:
		return []uint64{0}
	case t.Kind() == core.KindArray:
		all := []uint64{uint64(v.Array().Len())}
		for i := range v.Array().Len() {
			element := v.Array().At(i)
			all = append(all, words(&element, t.ElementRead())...)
		}
		return all
	case t.Kind() == core.KindBuffer:
		types := slices.Repeat([]*core.Type{t.ElementRead()}, len(v.Fields()))
		return append([]uint64{uint64(len(types))}, fieldWords(v, types)...)
	case t.Kind() == core.KindF64:
		return []uint64{math.Float64bits(v.F64())}
	}
	return []uint64{uint64(v.I64())}
}

func fieldWords(v *core.Value, types []*core.Type) (all []uint64) {
	for i, t := range types {
		var field *core.Value
		if v != nil {
			field = &v.Fields()[i]
		}
		all = append(all, words(field, t)...)
	}
	return all
}

func sumWords(v *core.Value, t *core.Type) []uint64 {
	all := []uint64{0}
	if v != nil {
		all[0] = uint64(v.Constructor())
	}
	for i, constructor := range t.Constructors() {
		if uint64(i) == all[0] {
			all = append(all, fieldWords(v, constructor.Fields)...)
		} else {
			all = append(all, fieldWords(nil, constructor.Fields)...)
		}
	}
	return all
}

// check compiles the module, makes every call, and returns how many there were.
func (m *module) check() int {
	m.t.Helper()
	const functionsPerFile = 40
	declared := gofile.Declared{}
	for functions := range slices.Chunk(m.functions, functionsPerFile) {
		text := printFile(m.t, gofile.Request{Package: "main", Functions: functions, Declared: declared})
		declared.Add(text)
		testenv.Write(m.t, m.dir, functions[0].Name+"_gen.go", text)
	}
	testenv.Write(m.t, m.dir, "driver.go", testenv.Read(m.t, "testdata/driver/driver.go"))
	table := fmt.Sprintf("package main\n%svar functions = map[string]any{\n%s}\n", &m.imports, &m.entries)
	testenv.Write(m.t, m.dir, "functions.go", table)

	got := strings.Split(goRun(m.t, m.dir, m.calls.String()), "\n")
	calls := strings.Split(m.calls.String(), "\n")
	for i, want := range strings.Split(m.wanted.String(), "\n") {
		if got[i] != want {
			m.t.Fatalf("on %.300s\nthe Go gives %.300s\nand the interpreter %.300s", calls[i], got[i], want)
		}
	}
	m.t.Logf("%d calls of %d programs", len(got)-1, m.count)
	return len(got) - 1
}

// goRun runs the main package in a folder, and returns what it prints.
func goRun(t *testing.T, dir, input string) string {
	t.Helper()
	testenv.Write(t, dir, "go.mod", "module test\n\ngo 1.26\n")
	var stderr bytes.Buffer
	cmd := exec.Command("go", "run", "-trimpath", ".")
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%.3000s", err, &stderr)
	}
	return string(out)
}
