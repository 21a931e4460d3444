package plan

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
)

// A Result is what came of running a plan.
type Result struct {
	// Steps has an entry for each of the plan's, in the same order.
	Steps []StepResult `json:"steps"`
}

// A StepResult is what came of one step.
type StepResult struct {
	// Calls has one for each of the step's providers.
	Calls []Call `json:"calls"`
	// Outputs is nil unless the step succeeded.
	Outputs map[string]canon.Hash `json:"outputs"`
	// Reused says that the outputs came from a cache or from another machine, and not from running the step.
	Reused bool `json:"reused,omitempty"`
	// Class and Diagnostics say why the step did not succeed. One that was skipped has neither.
	Class       problem.Class `json:"class,omitempty"`
	Diagnostics diag.List     `json:"diagnostics,omitempty"`
	Warnings    diag.List     `json:"warnings,omitempty"`
}

// A Call is one step, as one plugin did it.
type Call struct {
	Step      string `json:"step"`
	Operation string `json:"operation"`
	Provider
	Status Status        `json:"status"`
	Time   time.Duration `json:"time"`
}

// A Status is what became of a call.
type Status string

// The statuses.
const (
	Running Status = "running"
	Ran     Status = "ran"
	Cached  Status = "cached"
	Refused Status = "refused"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Err returns the diagnostics of every step that did not succeed, in the gravest of their classes.
func (r *Result) Err() error {
	var errs []error
	for _, step := range r.Steps {
		errs = append(errs, step.Class.Wrap(step.Diagnostics.Err()))
	}
	return problem.Join(errs...)
}

// Calls lists every call, in the order of the steps.
func (r *Result) Calls() []Call {
	var calls []Call
	for _, step := range r.Steps {
		calls = append(calls, step.Calls...)
	}
	return calls
}

// Warnings lists what the steps warned of.
func (r *Result) Warnings() diag.List {
	var warnings diag.List
	for _, step := range r.Steps {
		warnings = append(warnings, step.Warnings...)
	}
	return warnings
}

// Output returns the digest of an output of the step at some position, or the zero digest if there is none.
func (r *Result) Output(step int, port string) canon.Hash {
	if step < 0 || step >= len(r.Steps) {
		return canon.Hash{}
	}
	return r.Steps[step].Outputs[port]
}

// Digests lists, once each, the artifacts that the steps gave.
func (r *Result) Digests() []canon.Hash {
	var digests []canon.Hash
	for _, step := range r.Steps {
		digests = slices.AppendSeq(digests, maps.Values(step.Outputs))
	}
	return distinct(digests)
}

// Blame names a stage in the diagnostics of a failure. A refusal speaks for itself.
func Blame(stage, operation string, err error) error {
	if problem.ClassOf(err) != problem.Failed {
		return err
	}
	return problem.Rewrite(err, func(d *diag.Diagnostic) {
		d.Message = fmt.Sprintf("stage %s (%s): %s", stage, operation, d.Message)
	})
}
