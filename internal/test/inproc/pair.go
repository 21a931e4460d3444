package inproc

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/internal/inputs"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// Program decodes the job's "source" or "residual".
func (j Job) Program(t testing.TB, name string) *core.Program {
	t.Helper()
	return testenv.Must(canon.DecodeProgram(j[name]))(t)
}

// Declaration decodes the job's declaration.
func (j Job) Declaration(t testing.TB) *canon.Declaration {
	t.Helper()
	return testenv.Must(canon.DecodeDeclaration(j["declaration"]))(t)
}

// Show prints the job's slots, source and residual, for the message of a failed test.
func (j Job) Show(t testing.TB) string {
	t.Helper()
	text := fmt.Sprintf("slots: %+v\nsource:\n%s", j.Declaration(t).Slots, syntax.Print(j.Program(t, "source"), nil))
	if j["residual"] != nil {
		text += "\nresidual:\n" + syntax.Print(j.Program(t, "residual"), nil)
	}
	return text
}

// A Pair runs a job's source and residual on the same dynamic arguments.
type Pair struct {
	// Result is the type that both programs return.
	Result *core.Type

	source, residual *core.Interpreter
	slots            []canon.Slot
}

// Pair prepares the job's source and residual to be run.
func (j Job) Pair(t testing.TB) *Pair {
	t.Helper()
	source := j.Program(t, "source")
	return &Pair{
		Result:   source.Function(source.Entry).Result,
		source:   testenv.Must(core.NewInterpreter(source))(t),
		residual: testenv.Must(core.NewInterpreter(j.Program(t, "residual")))(t),
		slots:    j.Declaration(t).Slots,
	}
}

// sourceArguments puts the static values among the dynamic ones.
func (p *Pair) sourceArguments(dynamic []core.Value) []core.Value {
	var all []core.Value
	for _, slot := range p.slots {
		if slot.Static != nil {
			all = append(all, canon.ToCore(slot.Static))
			continue
		}
		all = append(all, dynamic[0])
		dynamic = dynamic[1:]
	}
	return all
}

// Run runs both programs, and reports whether both ended within the steps.
func (p *Pair) Run(dynamic []core.Value, steps uint64) (source, residual core.Outcome, ended bool) {
	source, sourceErr := p.source.Run(p.sourceArguments(dynamic), steps)
	residual, residualErr := p.residual.Run(dynamic, steps)
	return source, residual, sourceErr == nil && residualErr == nil
}

// Differs tries seeded inputs, and describes the first on which the residual gives another
// result or fault, does something else to its caller or host, needs more stack, or alone
// fails to end. It returns "" if there is none.
func (j Job) Differs(t testing.TB, tries int) string {
	t.Helper()
	residualProgram := j.Program(t, "residual")
	pair, source, residual := j.Pair(t), newTracer(j.Program(t, "source")), newTracer(residualProgram)
	random := inputs.New(1)
	random.SpareCapacity = true
	random.LearnProgram(residualProgram)
	for range tries {
		args := random.Arguments(residualProgram)
		if difference := compareRuns(source, pair.sourceArguments(args), residual, args); difference != "" {
			return fmt.Sprintf("on%s %s", spell(args), difference)
		}
	}
	return ""
}

func compareRuns(source *tracer, sourceArgs []core.Value, residual *tracer, residualArgs []core.Value) string {
	// A program that alone runs out of the quick budget gets the ample one.
	const quick, ample = 4000, 4_000_000
	want, sourceErr := source.run(sourceArgs, quick)
	got, residualErr := residual.run(residualArgs, quick)
	if sourceErr == nil && residualErr != nil {
		got, residualErr = residual.run(residualArgs, ample)
	} else if sourceErr != nil && residualErr == nil {
		want, sourceErr = source.run(sourceArgs, ample)
	}

	switch {
	case errors.Is(sourceErr, core.ErrTooDeep), sourceErr != nil && residualErr != nil:
		return ""
	case sourceErr != nil || residualErr != nil:
		return fmt.Sprintf("the source ends with %v, and the residual with %v", sourceErr, residualErr)
	case got.Fault != want.Fault, got.Fault == core.NoFault && !got.Value.Equal(want.Value), got.Depth > want.Depth:
		return fmt.Sprintf("the source gives %+v, and the residual %+v", want.Outcome, got.Outcome)
	case !slices.Equal(got.events, want.events):
		return fmt.Sprintf("the source does %q, and the residual %q", want.events, got.events)
	}
	return ""
}
