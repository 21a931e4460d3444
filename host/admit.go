package host

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/engine"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// An admitted bundle has passed every validator whose evidence it holds.
type admitted struct {
	*bundle.Bundle
	question bundle.Question
	// source has the bundle's names only if their text compiles to it.
	source *declare.Source
	calls  []engine.Call
	// steps is the work of each validator.
	steps map[string]uint64
}

func (t *toolkit) admit(ctx context.Context, dir string) (*admitted, error) {
	b, err := bundle.Read(dir, t.Limits.Or(quota.DefaultLimits()).Output)
	if err != nil {
		return nil, err
	}
	a := &admitted{Bundle: b, steps: map[string]uint64{}}
	refusal := a.validate(ctx, t)
	if problem.ClassOf(refusal) == problem.Failed {
		return nil, refusal
	}
	if a.source, err = declare.Decode(bundle.Source, b.Files[bundle.Source]); err != nil {
		return nil, cmp.Or(refusal, err)
	}
	var fit bool
	if a.source, fit = a.source.Named(b.Names); refusal != nil {
		return nil, a.source.Locate(refusal)
	}
	if !fit && slices.Contains(b.Unchecked, bundle.Names) {
		t.Log.Warn("the bundle's names are not those of its source, and are not used", "bundle", text.Line(dir))
	}
	a.question.Budgets = quota.DefaultBudgets()
	for i, v := range b.Validators {
		q, err := v.Question(b.Files, a.question.Budgets)
		if err != nil {
			return nil, err
		}
		if i > 0 && !bundle.SameSlots(q.Slots, a.question.Slots) {
			return nil, problem.Refused.Wrap(diag.New("SlotMismatch", "r0.request and declaration state different static values").
				Try("these files do not belong together: do not use them, and produce them again from the source"))
		}
		a.question = q
	}
	return a, nil
}

// validate runs the validators side by side.
func (a *admitted) validate(ctx context.Context, t *toolkit) error {
	executions := make([]*engine.Execution, len(a.Validators))
	var all sync.WaitGroup
	for i, v := range a.Validators {
		request, err := engine.Single(t.catalog, v.Operation, v.Inputs(a.Files))
		if err != nil {
			all.Wait()
			return err
		}
		all.Go(func() { executions[i] = t.Execute(ctx, request) })
	}
	all.Wait()
	var faults diag.List
	code := problem.None
	for i, x := range executions {
		a.calls = append(a.calls, x.Calls()...)
		code, faults = max(code, problem.ClassOf(x.Err())), append(faults, problem.Diagnostics(x.Err())...)
		if verdict, err := canon.DecodeVerdict(x.Outputs(x.Graph.Steps[0])["verdict"]); err == nil {
			a.steps[a.Validators[i].Operation] = verdict.Steps
		}
	}
	return code.Wrap(faults.Err())
}

// isR0 reports whether R0-D admitted the bundle.
func (a *admitted) isR0() bool { return a.Files[bundle.R0Request] != nil }
