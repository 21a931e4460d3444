package fleet

import (
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/engine"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/sdk"
)

func TestAnAnswerMustHaveThePlansShape(t *testing.T) {
	provider := plan.Provider{Plugin: plan.Plugin{Name: "r0b", Stock: true}}
	step := plan.Step{Name: "evaluate", Signature: sdk.Stock("r0b.evaluate"), Providers: []plan.Provider{provider}}
	p := &plan.Plan{Steps: []plan.Step{step}}
	honest := func() *engine.Outcome {
		call := plan.Call{Step: "evaluate", Operation: "r0b.evaluate", Provider: provider, Status: plan.Ran}
		result := plan.StepResult{Calls: []plan.Call{call}, Outputs: map[string]canon.Hash{"record": {1}}}
		return &engine.Outcome{Result: &plan.Result{Steps: []plan.StepResult{result}}}
	}
	if err := checkShape(honest(), p); err != nil {
		t.Fatal(err)
	}
	fault := diag.List{diag.New("Never", "no")}
	for name, change := range map[string]func(*engine.Outcome){
		"no result":             func(o *engine.Outcome) { o.Result = nil },
		"no steps":              func(o *engine.Outcome) { o.Result.Steps = nil },
		"a silent rejection":    func(o *engine.Outcome) { o.Class = problem.Refused },
		"a classless rejection": func(o *engine.Outcome) { o.Rejection = fault },
	} {
		outcome := honest()
		change(outcome)
		if checkShape(outcome, p) == nil {
			t.Errorf("an answer with %s was taken", name)
		}
	}
	for name, change := range map[string]func(*plan.StepResult){
		"no calls":          func(s *plan.StepResult) { s.Calls = nil },
		"another name":      func(s *plan.StepResult) { s.Calls[0].Step = "other" },
		"another operation": func(s *plan.StepResult) { s.Calls[0].Operation = "equiv.check" },
		"another plugin":    func(s *plan.StepResult) { s.Calls[0].Plugin.Name = "other" },
		"other limits":      func(s *plan.StepResult) { s.Calls[0].Limits.Memory++ },
		"no final status":   func(s *plan.StepResult) { s.Calls[0].Status = plan.Running },
		"another output":    func(s *plan.StepResult) { s.Outputs = map[string]canon.Hash{"../record": {1}} },
		"one more output":   func(s *plan.StepResult) { s.Outputs["more"] = canon.Hash{1} },
		"too high a class":  func(s *plan.StepResult) { s.Class, s.Diagnostics = problem.Failed+1, fault },
		"too low a class":   func(s *plan.StepResult) { s.Class, s.Diagnostics = problem.None-1, fault },
	} {
		outcome := honest()
		change(&outcome.Result.Steps[0])
		if checkShape(outcome, p) == nil {
			t.Errorf("a step with %s was taken", name)
		}
	}
}
