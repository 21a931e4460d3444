package stages_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/inproc"
	"github.com/nauxflow/nauxflow/internal/inputs"
	"github.com/nauxflow/nauxflow/internal/testenv"
)

// A pair runs a job's source and residual on the same dynamic arguments.
type pair struct {
	source, residual *core.Interpreter
	slots            []canon.Slot
	result           *core.Type
}

func newPair(t testing.TB, j inproc.Job) *pair {
	source := testenv.Must(canon.DecodeProgram(j["source"]))(t)
	residual := testenv.Must(canon.DecodeProgram(j["residual"]))(t)
	return &pair{
		source: testenv.Must(core.NewInterpreter(source))(t), residual: testenv.Must(core.NewInterpreter(residual))(t),
		slots: testenv.Must(canon.DecodeDeclaration(j["declaration"]))(t).Slots, result: source.Function(source.Entry).Result,
	}
}

func (p *pair) sourceArguments(dynamic []core.Value) (all []core.Value) {
	for _, slot := range p.slots {
		if slot.Static != nil {
			all = append(all, canon.ToCore(slot.Static))
		} else {
			all, dynamic = append(all, dynamic[0]), dynamic[1:]
		}
	}
	return all
}

// run reports whether both runs ended.
func (p *pair) run(dynamic []core.Value, steps uint64) (source, residual core.Outcome, ended bool) {
	source, sourceErr := p.source.Run(p.sourceArguments(dynamic), steps)
	residual, residualErr := p.residual.Run(dynamic, steps)
	return source, residual, sourceErr == nil && residualErr == nil
}

// differs tries seeded inputs, and describes the first on which the residual gives
// another result or fault, needs more stack, or alone fails to end.
func differs(t testing.TB, j inproc.Job, tries int) string {
	const quick, ample = 2000, 400_000
	p, residual := newPair(t, j), testenv.Must(canon.DecodeProgram(j["residual"]))(t)
	random := inputs.New(1)
	random.LearnProgram(residual)
	for range tries {
		args := random.Arguments(residual)
		want, sourceErr := p.source.Run(p.sourceArguments(args), quick)
		got, residualErr := p.residual.Run(args, quick)
		if sourceErr == nil && residualErr != nil {
			got, residualErr = p.residual.Run(args, ample)
		} else if sourceErr != nil && residualErr == nil {
			want, sourceErr = p.source.Run(p.sourceArguments(args), ample)
		}
		switch {
		case errors.Is(sourceErr, core.ErrTooDeep), sourceErr != nil && residualErr != nil:
		case sourceErr != nil || residualErr != nil:
			return fmt.Sprintf("on %v the source ends with %v, and the residual with %v", args, sourceErr, residualErr)
		case got.Fault != want.Fault || got.Fault == core.NoFault && !got.Value.Equal(want.Value) || got.Depth > want.Depth:
			return fmt.Sprintf("on %v the source gives %+v, and the residual %+v", args, want, got)
		}
	}
	return ""
}

func show(t testing.TB, j inproc.Job) string {
	text := func(name string) string { return syntax.Print(testenv.Must(canon.DecodeProgram(j[name]))(t), nil) }
	return fmt.Sprintf("slots: %+v\nsource:\n%s\nresidual:\n%s", testenv.Must(canon.DecodeDeclaration(j["declaration"]))(t).Slots, text("source"), text("residual"))
}

func wantRefusal(t testing.TB, err error, code diag.Code) {
	t.Helper()
	if !slices.Contains(diag.From(err).Codes(), code) {
		t.Fatalf("got %v, want a refusal with %s", err, code)
	}
}
