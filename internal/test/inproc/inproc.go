// Package inproc runs the stock operations within a test's own process, for the
// tests that need many thousands of runs.
package inproc

import (
	"context"
	"maps"
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/testgen"
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/b0"
	"github.com/nauxflow/nauxflow/stages/bpf"
	"github.com/nauxflow/nauxflow/stages/difftest"
	"github.com/nauxflow/nauxflow/stages/equiv"
	"github.com/nauxflow/nauxflow/stages/gogen"
	"github.com/nauxflow/nauxflow/stages/golower"
	"github.com/nauxflow/nauxflow/stages/lightgbm"
	"github.com/nauxflow/nauxflow/stages/r0a"
	"github.com/nauxflow/nauxflow/stages/r0b"
	"github.com/nauxflow/nauxflow/stages/r0c"
	"github.com/nauxflow/nauxflow/stages/r0d"
	"github.com/nauxflow/nauxflow/stages/r1"
)

// Operations returns every stock operation.
func Operations() []sdk.Operation { return operations }

// Operation returns the stock operation with a name.
func Operation(name string) sdk.Operation {
	return operations[slices.IndexFunc(operations, func(op sdk.Operation) bool { return op.Name == name })]
}

var operations = slices.Concat(
	b0.Operations(), r0a.Operations(), r0b.Operations(), r0c.Operations(), r0d.Operations(),
	equiv.Operations(), r1.Operations(), difftest.Operations(), gogen.Operations(), lightgbm.Operations(),
	bpf.Operations(), golower.Operations(),
)

// A Job holds the artifacts so far, each under the name of the inputs that take it.
type Job sdk.Artifacts

// NewJob starts with what the host would encode.
func NewJob(source []byte, d *canon.Declaration, budget canon.B0Budget) Job {
	return Job{
		"source": source, "declaration": d.Encode(),
		"b0_request": canon.NewB0Request(canon.HashOf(source), d.Slots, budget).Encode(),
	}
}

// Declare returns a declaration with ample budgets. A nil value is dynamic.
func Declare(source *core.Program, static ...canon.Value) *canon.Declaration {
	d := &canon.Declaration{
		R0:    canon.MaxR0Budget(),
		Proof: canon.ProofBudget{Variants: 100_000, ProofSteps: 20_000_000, TestInputs: 200, TestSteps: 20_000},
	}
	d.R0.Steps = 1_000_000
	for i, param := range source.Function(source.Entry).Params {
		slot := canon.Slot{Dynamic: param.Type}
		if i < len(static) && static[i] != nil {
			slot = canon.Slot{Static: static[i]}
		}
		d.Slots = append(d.Slots, slot)
	}
	return d
}

// aliases has, by operation and port, the artifacts that go by two names.
var aliases = map[[2]string]string{
	{"b0.certify", "request"}: "b0_request", {"r0a.admit", "request"}: "r0_request",
	{"r0b.evaluate_local", "record"}: "local_record", {"gogen.emit", "program"}: "residual",
}

func alias(operation, port string) string {
	if name, ok := aliases[[2]string{operation, port}]; ok {
		return name
	}
	return port
}

// Inputs returns what an operation would be given.
func (j Job) Inputs(operation string) sdk.Artifacts {
	inputs := sdk.Artifacts{}
	for _, port := range sdk.Stock(operation).Inputs {
		if b, ok := j[alias(operation, port.Name)]; ok {
			inputs[port.Name] = b
		}
	}
	return inputs
}

// Call runs one operation, and returns its outputs by port.
func (j Job) Call(operation string) (sdk.Artifacts, error) {
	outputs, err := Operation(operation).Run(context.Background(), j.Inputs(operation))
	for port, b := range outputs {
		j[alias(operation, port)] = b
	}
	return outputs, err
}

// Run runs operations in turn, up to the first error.
func (j Job) Run(operations ...string) error {
	for _, operation := range operations {
		if _, err := j.Call(operation); err != nil {
			return err
		}
	}
	return nil
}

// R0 runs the five operations of the r0 pipeline.
func (j Job) R0() error {
	return j.Run("b0.certify", "r0a.admit", "r0b.evaluate", "r0c.residualize", "r0d.validate")
}

// With returns a copy of j in which one artifact is different.
func (j Job) With(name string, b []byte) Job {
	j = maps.Clone(j)
	j[name] = b
	return j
}

// Generated returns the job for a generated program, in profile P1V0 unless x1 is set.
func Generated(seed uint64, x1 bool) Job { return caseJob(testgen.New(seed, x1), 5000) }

// GeneratedIn returns the job for a generated program of any profile.
func GeneratedIn(profile testgen.Profile, seed uint64) Job {
	return caseJob(testgen.Generate(seed, profile), 200_000)
}

func caseJob(c testgen.Case, steps uint64) Job {
	d := Declare(c.Program, c.Static...)
	d.R0.Steps, d.Proof.ProofSteps, d.Marks = steps, 40*steps, c.Marks
	return NewJob(canon.EncodeProgram(c.Program), d, canon.MaxB0Budget())
}

// Compile returns the job for a .nx text. A nil value is dynamic.
func Compile(t testing.TB, text string, static ...canon.Value) Job {
	t.Helper()
	unit := testenv.Must(syntax.Compile("test.nx", text, ""))(t)
	d := Declare(unit.Program, static...)
	d.Marks = unit.Marks
	return NewJob(canon.EncodeProgram(unit.Program), d, canon.MaxB0Budget())
}
