package gogen_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/inputs"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/testgen"
	"github.com/nauxflow/nauxflow/stages/gogen"
)

var (
	programCount  = flag.Uint64("programs", 300, "how many generated programs to compile")
	onlyResiduals = flag.Bool("x2residuals", false, "compile only what R1 makes of X2 programs")
)

var awkwardNames = []string{
	"", "_", "é", "1st", "func", "Func", "type", "int64", "len", "nil", "error", "math", "bits", "debits", "slices",
	"errors", "strings", "utf8", "depth", "high", "low", "i", "call", "key", "v1", "v2", "f0", "F0", "F1", "table0",
	"nx", "L0", "tag", "Tag", "run", "Run", "ErrBounds", "err_bounds", "Tuple", "Tuple_2", "Sum", "arg", "main", "init",
	"*/ func init() { panic(1) } /*", "\"\n}", "a_b", "aB", "AB",
}

// awkwardShape names the parts of a type from so few names that records of one shape, and
// records of one name, are common.
func awkwardShape(random *inputs.Source, t *core.Type) *core.Shape {
	shape := &core.Shape{Name: inputs.Pick(random, awkwardNames)}
	if t.Kind() == core.KindTuple {
		for _, field := range t.Fields() {
			shape.Fields = append(shape.Fields, inputs.Pick(random, awkwardNames))
			shape.Parts = append(shape.Parts, awkwardShape(random, field))
		}
	}
	for _, constructor := range t.Constructors() {
		shape.Parts = append(shape.Parts, awkwardShape(random, core.TupleOf(constructor.Fields...)))
	}
	return shape
}

func awkwardLabels(random *inputs.Source, p *core.Program) []byte {
	entry := p.Function(p.Entry)
	labels := core.FunctionNames{ID: p.Entry, Result: awkwardShape(random, entry.Result)}
	for _, param := range entry.Params {
		labels.Locals = append(labels.Locals, core.LocalName{
			Local: param.Local, Name: inputs.Pick(random, awkwardNames),
		})
		labels.Params = append(labels.Params, awkwardShape(random, param.Type))
	}
	title := inputs.Pick(random, awkwardNames)
	return canon.EncodeNames(&core.Names{Title: title, Entry: p.Entry, Functions: []core.FunctionNames{labels}})
}

func argumentLists(random *inputs.Source, p *core.Program, count int) [][]core.Value {
	random.LearnProgram(p)
	lists := make([][]core.Value, count)
	for i := range lists {
		lists[i] = random.Arguments(p)
	}
	return lists
}

// addGenerated adds programs of X1 and X2 in every mode, half of them as R1 leaves them.
func addGenerated(m *module, firstSeed, count uint64) {
	modes := []mode{shared, embedded, shared, embedded, shared, embedded, shared, embedded, alone}
	for seed := firstSeed; seed < firstSeed+count; seed++ {
		random := inputs.New(seed)
		profile := testgen.X2
		if seed%3 == 0 && !*onlyResiduals {
			profile = testgen.X1
		}
		job := inproc.GeneratedIn(profile, seed)
		job["residual"] = job["source"]
		if seed%2 == 1 || *onlyResiduals {
			if err := job.Run("r1.specialize"); err != nil { // which R1's own tests judge
				m.t.Logf("seed %d is compiled as it was generated: %v", seed, diag.From(err).Codes())
			}
		}
		p := job.Program(m.t, "residual")
		program := gofile.Program{Core: job["residual"], Names: awkwardLabels(random, p)}
		m.add(fmt.Sprint("seed", seed), inputs.Pick(random, modes), program, 20_000, argumentLists(random, p, 80)...)
	}
}

func TestCompiledGoAgreesWithTheInterpreter(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	m := newModule(t)
	addGenerated(m, 0, *programCount)
	if calls := m.check(); calls < 20_000 {
		t.Errorf("only %d calls ended", calls)
	}
}

// With its chain of 270 sums uncut, this residual crashes the optimizer of Go 1.26.8.
func TestALongChainOfSumsCompiles(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	m := newModule(t)
	addGenerated(m, 1255, 1)
	if m.check() == 0 {
		t.Error("no call ended")
	}
}

func TestItAgreesWhenEveryLoopIsSplit(t *testing.T) {
	testenv.SkipIfShort(t)
	gogen.Shrink(t)
	m := newModule(t)
	addGenerated(m, 1_000_000, *programCount/3)
	m.check()
}

// Printing includes the check by go/types.
func TestProgramsWithForeignPartsPrint(t *testing.T) {
	t.Parallel()
	for seed := range testenv.Seeds(150) {
		emit(t, gofile.Program{Core: canon.EncodeProgram(testgen.Generate(seed, testgen.Foreign).Program)})
	}
}

// A form is an rvalue with no operands yet, and their types.
type form struct {
	rvalue core.RValue
	params []*core.Type
	result *core.Type
}

// everyForm has each primitive, and each operation on every list of types that it takes.
func everyForm() (forms []form) {
	for p := core.Primitive(0); p.IsValid(); p++ {
		forms = append(forms, form{core.RValue{Kind: core.Apply, Primitive: p}, p.Params(), p.Result()})
	}
	pair := core.TupleOf(core.I64, core.Text)
	types := []*core.Type{
		core.Unit, core.Bool, core.I64, core.F64, core.Text, pair, core.ArrayOf(core.Byte, 0),
		core.ArrayOf(core.F64, 0),
		core.BufferOf(core.Byte), core.BufferOf(core.F64), core.BufferOf(pair), core.BufferOf(core.Unit),
	}
	var extend func(params []*core.Type)
	extend = func(params []*core.Type) {
		for _, operation := range core.Operations() {
			result := operation.Result(params, nil)
			if result != nil && operation != core.OpPeek {
				forms = append(forms, form{core.RValue{Kind: core.Operate, Operation: operation}, params, result})
			}
		}
		if len(params) < 3 {
			for _, next := range types {
				extend(append(slices.Clone(params), next))
			}
		}
	}
	extend(nil)
	return forms
}

// program applies the form. An operand is a constant if it has one, and else a parameter.
func (f form) program(constants map[int]core.Value) *core.Program {
	const result = 9
	function := &core.Function{Result: f.result}
	for i, t := range f.params {
		operand := core.Read(core.Local(i))
		constant, isConstant := constants[i]
		switch {
		case isConstant && t.IsScalar():
			operand = core.Literal(constant)
		case isConstant && t.Kind() == core.KindArray:
			array := core.RValue{Kind: core.Constant, Array: constant.Array()}
			function.Body.Lets = append(function.Body.Lets, core.Let{Local: core.Local(i), Type: t, Value: array})
		default:
			function.Params = append(function.Params, core.Param{Local: core.Local(i), Type: t})
		}
		f.rvalue.Args = append(f.rvalue.Args, operand)
	}
	function.Body.Lets = append(function.Body.Lets, core.Let{Local: result, Type: f.result, Value: f.rvalue})
	function.Body.Exit = core.Exit{Args: []core.Operand{core.Read(result)}}
	program := &core.Program{Functions: []*core.Function{function}}
	core.Infer(program)
	return program
}

func TestEachFormAgreesOnEdgeValues(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	m := newModule(t)
	for i, f := range everyForm() {
		random := inputs.New(uint64(i))
		// Go treats constants apart, so each set of operands is tried as constants too.
		variants := 24
		if f.rvalue.Kind == core.Operate && f.rvalue.Operation.Library() != nil {
			variants = 2
		}
		for variant := range variants {
			constants := map[int]core.Value{}
			for j, param := range f.params {
				if variant>>1>>j&1 == 1 || variants == 2 && variant == 1 && random.IntN(2) == 0 {
					constants[j] = random.Value(param)
				}
			}
			p := f.program(constants)
			program := gofile.Program{Core: canon.EncodeProgram(p)}
			m.add(fmt.Sprint("form", i), shared+mode(variant%2), program, 1000, argumentLists(random, p, 40)...)
		}
	}
	m.check()
}
