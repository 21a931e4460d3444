package gogen_test

import (
	"bytes"
	"errors"
	"fmt"
	"go/format"
	"math"
	"os/exec"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/internal/inputs"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// A module gathers generated packages, with calls of them and what each must print.
type module struct {
	dir                  string
	imports, calls, want strings.Builder
	packages             int
}

// The driver fills arguments from words, and prints results as words, by reflection.
const driver = `
func fill(v reflect.Value, words *[]uint64) {
	next := func() uint64 { w := (*words)[0]; *words = (*words)[1:]; return w }
	switch v.Kind() {
	case reflect.Bool: v.SetBool(next() == 1)
	case reflect.Int, reflect.Int64: v.SetInt(int64(next()))
	case reflect.Uint8: v.SetUint(next())
	case reflect.Float64: v.SetFloat(math.Float64frombits(next()))
	case reflect.Slice:
		n := int(next())
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		for i := range n { fill(v.Index(i), words) }
	case reflect.Struct:
		for i := range v.NumField() { fill(v.Field(i), words) }
	}
}

func flatten(v reflect.Value) (words []uint64) {
	switch v.Kind() {
	case reflect.Bool: if v.Bool() { return []uint64{1} }; return []uint64{0}
	case reflect.Int, reflect.Int64: return []uint64{uint64(v.Int())}
	case reflect.Uint8: return []uint64{v.Uint()}
	case reflect.Float64: if v.Float() != v.Float() { return []uint64{0x7ff8000000000000} }; return []uint64{math.Float64bits(v.Float())}
	case reflect.Slice:
		words = []uint64{uint64(v.Len())}
		for i := range v.Len() { words = append(words, flatten(v.Index(i))...) }
		for i := range v.Len() { v.Index(i).SetZero() } // a later call must not notice
	case reflect.Struct:
		for i := range v.NumField() { words = append(words, flatten(v.Field(i))...) }
	}
	return words
}

func call(name string, run any, words ...uint64) {
	f := reflect.ValueOf(run)
	var args []reflect.Value
	for t := range f.Type().Ins() {
		args = append(args, reflect.New(t).Elem())
		fill(args[len(args)-1], &words)
	}
	if results := f.Call(args); results[1].IsNil() { fmt.Println(name, flatten(results[0])) } else { fmt.Println(name, results[1]) }
}

func init() { debug.SetMaxStack(1 << 20) }
`

// words is the driver's flatten. A nil v stands for Go's zero value.
func words(v *core.Value, t *core.Type) (all []uint64) {
	fields := func(v *core.Value, types []*core.Type) {
		for i, t := range types {
			var field *core.Value
			if v != nil {
				field = &v.Fields()[i]
			}
			all = append(all, words(field, t)...)
		}
	}
	switch kind := t.Kind(); {
	case kind == core.KindUnit:
	case kind == core.KindTuple:
		fields(v, t.Fields())
	case kind == core.KindSum:
		if all = []uint64{0}; v != nil {
			all[0] = uint64(v.Constructor())
		}
		for i, c := range t.Constructors() {
			if uint64(i) == all[0] {
				fields(v, c.Fields)
			} else {
				fields(nil, c.Fields)
			}
		}
	case v == nil:
		return []uint64{0}
	case kind == core.KindArray:
		all = []uint64{uint64(v.Array().Len())}
		for i := range v.Array().Len() {
			element := v.Array().At(i)
			all = append(all, words(&element, element.ScalarType())...)
		}
	case kind == core.KindF64:
		return []uint64{math.Float64bits(v.F64())}
	case kind == core.KindBool:
		return []uint64{uint64(1 - v.Arm())}
	default:
		return []uint64{uint64(v.I64())}
	}
	return all
}

// add emits a program, and expects of it what the interpreter gives on each list of arguments.
func (m *module) add(t *testing.T, name string, j inproc.Job, steps uint64, argumentLists ...[]core.Value) {
	t.Helper()
	text := testenv.Must(j.Call("gogen.emit"))(t)["go"]
	if formatted := testenv.Must(format.Source(text))(t); !bytes.Equal(formatted, text) {
		t.Fatalf("%s is not gofmt-clean:\n%s", name, text)
	}
	m.packages++
	alias := fmt.Sprintf("p%d", m.packages)
	testenv.Write(t, m.dir, alias+"/residual.go", text)
	fmt.Fprintf(&m.imports, "import %s \"test/%[1]s\"\n", alias)
	fmt.Fprintf(&m.calls, "func init() {\n_ = %s.Run\n", alias)
	p := testenv.Must(canon.DecodeProgram(j["residual"]))(t)
	interpreter, entry := testenv.Must(core.NewInterpreter(p))(t), p.Function(p.Entry)
	for _, args := range argumentLists {
		switch outcome, err := interpreter.Run(args, steps); {
		case errors.Is(err, core.ErrOutOfSteps):
			continue
		case err != nil:
			fmt.Fprintln(&m.want, name, err)
		case outcome.Fault != core.NoFault:
			fmt.Fprintln(&m.want, name, outcome.Fault)
		default:
			fmt.Fprintln(&m.want, name, words(&outcome.Value, entry.Result))
		}
		fmt.Fprintf(&m.calls, "call(%q, %s.Run", name, alias)
		for i, param := range entry.Params {
			for _, w := range words(&args[i], param.Type) {
				fmt.Fprint(&m.calls, ", ", w)
			}
		}
		m.calls.WriteString(")\n")
	}
	m.calls.WriteString("}\n")
}

func (m *module) check(t *testing.T) {
	t.Helper()
	testenv.Write(t, m.dir, "go.mod", "module test\n\ngo 1.26\n")
	testenv.Write(t, m.dir, "main.go", "package main\nimport (\"fmt\"; \"math\"; \"reflect\"; \"runtime/debug\")\n"+m.imports.String()+driver+m.calls.String()+"func main() {}\n")
	cmd := exec.Command("go", "run", ".")
	cmd.Dir = m.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%.3000s", err, out)
	}
	got := strings.Split(string(out), "\n")
	for i, want := range strings.Split(m.want.String(), "\n") {
		if got[i] != want {
			t.Fatalf("the Go gives %s, and the interpreter %s", got[i], want)
		}
	}
	t.Logf("%d calls of %d packages", len(got)-1, m.packages)
}

func TestCompiledGoAgreesWithTheInterpreter(t *testing.T) {
	t.Parallel()
	m := &module{dir: t.TempDir()}
	for seed := range uint64(300) {
		// Half are residuals, and half are programs as they were generated.
		j := inproc.Generated(seed, true)
		if seed%2 == 0 || j.Run("r1.specialize") != nil {
			j["residual"] = j["source"]
		}
		p, random := testenv.Must(canon.DecodeProgram(j["residual"]))(t), inputs.New(seed)
		random.LearnProgram(p)
		lists := make([][]core.Value, 12)
		for i := range lists {
			lists[i] = random.Arguments(p)
		}
		m.add(t, fmt.Sprint("seed", seed), j, 20_000, lists...)
	}
	m.check(t)
}

func TestEachPrimitiveInGoAgreesOnEdgeValues(t *testing.T) {
	t.Parallel()
	m, random := &module{dir: t.TempDir()}, inputs.New(7)
	for p := core.Primitive(0); p.IsValid(); p++ {
		f := &core.Function{Result: p.Result(), Body: core.Block{Exit: core.Exit{Args: []core.Operand{core.Read(2)}}}}
		r := core.RValue{Kind: core.Apply, Primitive: p}
		for i, t := range p.Params() {
			f.Params, r.Args = append(f.Params, core.Param{Local: core.Local(i), Type: t}), append(r.Args, core.Read(core.Local(i)))
		}
		f.Body.Lets = []core.Let{{Local: 2, Type: p.Result(), Value: r}}
		program := &core.Program{Functions: []*core.Function{f}}
		core.Infer(program)
		lists := make([][]core.Value, 150)
		for i := range lists {
			lists[i] = random.Arguments(program)
		}
		m.add(t, fmt.Sprint("primitive", int(p)), inproc.Job{"residual": canon.EncodeProgram(program)}, 100, lists...)
	}
	m.check(t)
}

func TestGoRunsLoopsInConstantStackAndTakesAnyName(t *testing.T) {
	t.Parallel()
	m := &module{dir: t.TempDir()}
	add := func(name, text, title string, args ...core.Value) {
		unit := testenv.Must(syntax.Compile("x.nx", text, ""))(t)
		unit.Names.Title = title
		m.add(t, name, inproc.Job{"residual": canon.EncodeProgram(unit.Program), "names": canon.EncodeNames(unit.Names)}, 1<<30, args, args)
	}
	add("loop", `fn even(n: I64, sum: I64) -> I64 { if n < 1 { sum } else { odd(n - 1, sum + 1) } }
		fn odd(n: I64, sum: I64) -> I64 { even(n - 1, sum + 2) }
		fn main(n: I64) -> I64 { even(n, 0) }`, "loop", core.I64Value(10_000_000))
	for _, depth := range []int64{256, 257} {
		add("deep", `fn main(n: I64) -> I64 { if n < 1 { 0 } else { main(n - 1) + 1 } }`, "main", core.I64Value(depth))
	}
	add("table", `const T: [I64] = [1, 2, 3]; fn main(i: I64) -> ([I64], I64) { (T, T[i]) }`, "1st", core.I64Value(1))
	add("names", `type Run = { func: I64, Func: I64, é: I64 }
		type error as "*/ func init() { panic(1) } /*" = Tag as "\"\n}" (Run) | Run_ as "int64"
		fn main(math: I64, errors: I64, int64: I64, v1: I64, f0: I64, faults: I64, nil: I64) -> error {
			if to_f64(math) < inf { Tag(Run { func: errors + int64, Func: v1 * f0, é: faults / nil }) } else { Run_ }
		}`, "x\nfunc init() { panic(1) }", core.I64Value(1), core.I64Value(2), core.I64Value(3), core.I64Value(4), core.I64Value(5), core.I64Value(60), core.I64Value(7))
	m.check(t)
}
