package gate

import (
	"fmt"
	"maps"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/sdk"
)

// A fixture is a plan and its result, made by hand. No stage runs: each validator admits whatever it is given.
type fixture struct {
	*testing.T
	plan      *plan.Plan
	result    *plan.Result
	artifacts *plan.Artifacts
}

func (f *fixture) program(body string) []byte {
	unit := testenv.Must(syntax.Compile("f.nx", "fn main(k: I64) -> I64 { "+body+" }", ""))(f)
	return canon.EncodeProgram(unit.Program)
}

func slots(k int64) []canon.Slot { return []canon.Slot{{Static: canon.I64(k)}} }

func declaration(k int64) []byte {
	budgets := quota.DefaultBudgets()
	return (&canon.Declaration{Slots: slots(k), R0: budgets.R0, Proof: budgets.Proof}).Encode()
}

func input(port string, kind sdk.Kind) plan.Ref { return plan.Ref{Port: port, Kind: kind} }

var (
	source   = input(plan.SourcePort, sdk.KindProgram)
	declared = input(plan.DeclarationPort, sdk.KindDeclaration)
	names    = input(plan.NamesPort, sdk.KindNames)
)

// empty declares k = 3, and has no steps.
func empty(t *testing.T) *fixture {
	f := &fixture{T: t, result: &plan.Result{}, artifacts: plan.NewArtifacts()}
	labels := &core.Names{Functions: []core.FunctionNames{{Locals: []core.LocalName{{Name: "k"}}}}}
	f.plan = &plan.Plan{Publish: map[string]plan.Ref{}, Inputs: f.artifacts.PutAll(sdk.Artifacts{
		plan.SourcePort:      f.program("k"),
		plan.B0RequestPort:   canon.NewB0Request(canon.Hash{}, slots(3), quota.DefaultBudgets().B0).Encode(),
		plan.DeclarationPort: declaration(3),
		plan.NamesPort:       canon.EncodeNames(labels),
	})}
	return f
}

// proved has a residual with its proof, and publishes them.
func proved(t *testing.T) *fixture {
	f := empty(t)
	f.publishAll(f.prove(source, declared, f.made(sdk.KindProgram, f.program("3"))))
	return f
}

// step adds a stock step that has succeeded with one output.
func (f *fixture) step(operation string, inputs map[string]plan.Ref, port sdk.Port, content []byte) plan.Ref {
	name := fmt.Sprintf("s%d", len(f.plan.Steps))
	f.plan.Steps = append(f.plan.Steps, plan.Step{
		Name: name, Signature: sdk.Signature{Name: operation, Outputs: []sdk.Port{port}}, Inputs: inputs,
		Providers: []plan.Provider{{Plugin: plan.Plugin{Name: stock.PluginOf(operation), Stock: true}}},
	})
	outputs := map[string]canon.Hash{port.Name: f.artifacts.Put(content)}
	f.result.Steps = append(f.result.Steps, plan.StepResult{Outputs: outputs})
	return plan.Ref{Step: name, Port: port.Name, Kind: port.Kind}
}

// made adds an untrusted step that gives some content.
func (f *fixture) made(kind sdk.Kind, content []byte) plan.Ref {
	return f.step("any.make", nil, sdk.Port{Name: "out", Kind: kind}, content)
}

func (f *fixture) rawfile(content []byte) plan.Ref {
	return plan.Ref{Digest: f.artifacts.Put(content), Kind: sdk.KindBytes}
}

// code adds a step that makes Go of some inputs.
func (f *fixture) code(operation string, inputs ...plan.Ref) plan.Ref {
	byPort := map[string]plan.Ref{}
	for i, ref := range inputs {
		byPort[fmt.Sprint("in", i)] = ref
	}
	return f.step(operation, byPort, sdk.Port{Name: "go", Kind: sdk.KindGo}, []byte("package p"))
}

// validate adds a validator that admits its inputs, and returns them by their names in a bundle.
func (f *fixture) validate(operation string, inputs ...plan.Ref) map[string]plan.Ref {
	byPort, byFile := map[string]plan.Ref{}, map[string]plan.Ref{}
	for i, port := range sdk.Stock(operation).Inputs {
		byPort[port.Name], byFile[stock.Lookup(operation).Files[i]] = inputs[i], inputs[i]
	}
	verdict := canon.Verdict{Validator: operation, Inputs: f.plan.Resolve(byPort, f.result)}
	f.step(operation, byPort, sdk.Port{Name: VerdictPort, Kind: sdk.KindVerdict}, verdict.Encode())
	return byFile
}

func (f *fixture) prove(source, declaration, residual plan.Ref) map[string]plan.Ref {
	return f.validate(stock.Prove, source, declaration, residual, f.made(sdk.KindWitness, []byte("witness")))
}

// replay adds R0's validator, on a request in which k has some value.
func (f *fixture) replay(k int64, residual plan.Ref) map[string]plan.Ref {
	request := &canon.R0Request{Slots: slots(k), Budget: quota.DefaultBudgets().R0}
	return f.validate("r0d.validate", source, input(plan.B0RequestPort, sdk.KindB0Request),
		f.made(sdk.KindCertificate, []byte("certificate")), f.made(sdk.KindR0Request, request.Encode()),
		residual, f.made(sdk.KindEvidence, []byte("evidence")))
}

func (f *fixture) publish(name string, ref plan.Ref) { f.plan.Publish[name] = ref }

func (f *fixture) publishAll(files map[string]plan.Ref) { maps.Copy(f.plan.Publish, files) }

func (f *fixture) residual() plan.Ref { return f.plan.Publish[bundle.Residual] }

func (f *fixture) lastStep() *plan.Step { return &f.plan.Steps[len(f.plan.Steps)-1] }

func (f *fixture) lastResult() *plan.StepResult { return &f.result.Steps[len(f.result.Steps)-1] }

// replaceVerdict changes what the last step said.
func (f *fixture) replaceVerdict(change func(*canon.Verdict)) {
	encoded, _ := f.artifacts.Get(f.lastResult().Outputs[VerdictPort])
	verdict := testenv.Must(canon.DecodeVerdict(encoded))(f)
	change(verdict)
	f.lastResult().Outputs[VerdictPort] = f.artifacts.Put(verdict.Encode())
}
