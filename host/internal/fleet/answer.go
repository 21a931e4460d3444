package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/engine"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
)

// An Answer is a worker's word on a job.
type Answer struct {
	Worker string `json:"worker"`
	// Confinement is what the worker's stages were confined by.
	Confinement []string       `json:"confinement"`
	Outcome     engine.Outcome `json:"outcome"`
}

// Pack returns the answer with every artifact that its steps gave.
func (a *Answer) Pack(artifacts *plan.Artifacts) (Item, error) {
	return pack(a, a.Outcome.Result.Digests(), artifacts)
}

// UnpackAnswer reads the answer to a plan, and puts its steps' outputs with the plan's artifacts.
//
// The answer may be false, but it has the plan's shape: the steps, plugins, limits and names of outputs and files
// in it are the plan's own, and each output is within its step's limit.
func UnpackAnswer(
	ctx context.Context, delivery Delivery, p *plan.Plan, artifacts *plan.Artifacts,
) (*Answer, error) {
	answer := &Answer{}
	err := json.Unmarshal(delivery.Result, answer)
	if err == nil {
		err = checkShape(&answer.Outcome, p)
	}
	if err != nil {
		return nil, diag.New("FleetMismatch", "the answer of worker %.100q does not fit the plan: %.300s",
			answer.Worker, err).Try(sameRelease)
	}
	result := answer.Outcome.Result
	for i, step := range p.Steps {
		for _, digest := range result.Steps[i].Outputs {
			content, err := delivery.Output(ctx, digest, int64(step.Providers[0].Limits.Output))
			if err != nil {
				return nil, err
			}
			artifacts.Put(content)
		}
	}
	answer.Outcome.Verdict.Files = p.Resolve(p.Publish, result)
	return answer, nil
}

func checkShape(outcome *engine.Outcome, p *plan.Plan) error {
	if outcome.Result == nil || len(outcome.Result.Steps) != len(p.Steps) {
		return errors.New("it has other steps")
	}
	if !isExplained(outcome.Class, outcome.Rejection) {
		return errors.New("its rejection is malformed")
	}
	for i, step := range p.Steps {
		result := outcome.Result.Steps[i]
		if !hasCallsOf(result, step) || !hasOutputsOf(result, step) || !isExplained(result.Class, result.Diagnostics) {
			return fmt.Errorf("its stage %s is malformed", step.Name)
		}
	}
	return nil
}

// isExplained reports whether a class is a known one, and has diagnostics exactly if something went wrong.
func isExplained(class problem.Class, diagnostics diag.List) bool {
	if class == problem.None {
		return len(diagnostics) == 0
	}
	return problem.None < class && class <= problem.Failed && len(diagnostics) > 0
}

var finalStatuses = []plan.Status{plan.Ran, plan.Cached, plan.Refused, plan.Failed, plan.Skipped}

func hasCallsOf(result plan.StepResult, step plan.Step) bool {
	return slices.EqualFunc(result.Calls, step.Providers, func(call plan.Call, provider plan.Provider) bool {
		isOfStep := call.Step == step.Name && call.Operation == step.Signature.Name
		return isOfStep && call.Provider == provider && slices.Contains(finalStatuses, call.Status)
	})
}

// hasOutputsOf matters most to --keep, which makes a file of each output's name.
func hasOutputsOf(result plan.StepResult, step plan.Step) bool {
	if result.Outputs == nil {
		return true
	}
	for _, port := range step.Signature.Outputs {
		if _, given := result.Outputs[port.Name]; !given {
			return false
		}
	}
	return len(result.Outputs) == len(step.Signature.Outputs)
}
