package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/gate"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/stock"
)

// An Outcome is what became of a specialization, as plain data.
type Outcome struct {
	Result *plan.Result `json:"result"`
	// Verdict says what may be published, unless there is an error.
	Verdict gate.Verdict `json:"verdict"`
	// Rejection and its Class say why the gate stopped a result whose steps all succeeded.
	Rejection diag.List     `json:"rejection,omitempty"`
	Class     problem.Class `json:"class,omitempty"`
}

// Err says why nothing may be published, or is nil.
func (o *Outcome) Err() error { return cmp.Or(o.Result.Err(), o.Class.Wrap(o.Rejection.Err())) }

// FoundFault reports whether the gate or a stage stopped the result, other than the specializer or a budget.
func (o *Outcome) FoundFault(p *plan.Plan) bool {
	isVerdict := func(d diag.Diagnostic) bool { return d.Place.Budget == "" }
	for i, step := range p.Steps {
		if step.Signature.Name != stock.Specialize && slices.ContainsFunc(o.Result.Steps[i].Diagnostics, isVerdict) {
			return true
		}
	}
	return o.Class != problem.None
}

// Specialize executes a plan and puts the result to the gate. It fills the cache only once the whole result is
// accepted, so a run that is killed or rejected leaves nothing there.
func (e *Engine) Specialize(ctx context.Context, request Request) *Outcome {
	execution := e.Execute(ctx, request)
	outcome := judge(request, execution.Result)
	if problem.ClassOf(outcome.Err()) == problem.Refused && reusedAny(execution.Result) {
		// What was reused may have been false, and must not be the cause of a refusal.
		if !untrustedStepRefused(request.Plan, execution.Result) {
			execution.Forget()
		}
		request.Fresh = true
		execution = e.Execute(ctx, request)
		outcome = judge(request, execution.Result)
	}
	if outcome.Err() == nil {
		execution.Remember()
	}
	return outcome
}

func judge(request Request, result *plan.Result) *Outcome {
	outcome := &Outcome{Result: result}
	if result.Err() == nil {
		verdict, err := gate.Check(request.Plan, result, request.Artifacts)
		outcome.Verdict, outcome.Rejection, outcome.Class = verdict, problem.Diagnostics(err), problem.ClassOf(err)
	}
	return outcome
}

func reusedAny(result *plan.Result) bool {
	return slices.ContainsFunc(result.Steps, func(step plan.StepResult) bool { return step.Reused })
}

// untrustedStepRefused tells a stage that could not do what was asked from trusted code that found fault with
// what was done.
func untrustedStepRefused(p *plan.Plan, result *plan.Result) bool {
	for i, step := range p.Steps {
		if !step.Trusted() && result.Steps[i].Class == problem.Refused {
			return true
		}
	}
	return false
}
