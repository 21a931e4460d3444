package stages_test

import (
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/inproc"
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
