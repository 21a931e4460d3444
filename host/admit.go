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
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/planner"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/show"
	"github.com/nauxflow/nauxflow/sdk"
)

// An admitted bundle has passed every validator whose evidence it holds.
type admitted struct {
	*bundle.Bundle
	question bundle.Question
	// source has the bundle's names only if their text compiles to it.
	source *declare.Source
	labels labelsFrom
	calls  []plan.Call
	// steps is the work of each validator.
	steps map[string]uint64
}

// labelsFrom says where the names of an admitted bundle's parameters and fields come from.
type labelsFrom int

const (
	// noLabels: the bundle has no names, so parameters go by their numbers.
	noLabels labelsFrom = iota
	// damagedLabels: the same, because its names are unreadable or are those of another program.
	damagedLabels
	// bundleLabels are from the bundle's own names. They fit its source, and could still be swapped.
	bundleLabels
	// declaredLabels are from the source that a pipeline file declares.
	declaredLabels
)

// admit reads a bundle, and has the validators judge it.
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
	if err := a.readSource(); err != nil {
		return nil, cmp.Or(refusal, err)
	}
	if refusal != nil {
		return nil, a.source.Locate(refusal)
	}
	return a, a.readQuestion()
}

// validate runs the validators side by side.
func (a *admitted) validate(ctx context.Context, t *toolkit) error {
	runs, errs := make([]executed, len(a.Validators)), make([]error, len(a.Validators))
	var all sync.WaitGroup
	for i, validator := range a.Validators {
		all.Go(func() {
			inputs := bundle.PortsFromFiles(validator, a.Files)
			graph, err := t.catalog.Single(validator.Name, inputs)
			if err == nil {
				runs[i], err = t.runGraph(ctx, "", graph, planner.Binding{Inputs: inputs})
			}
			errs[i] = err
		})
	}
	all.Wait()
	if err := problem.Join(errs...); err != nil {
		return err
	}
	for i, x := range runs {
		verdict, err := canon.DecodeVerdict(x.outputOfKind(sdk.KindVerdict))
		if err != nil {
			return err
		}
		a.calls = append(a.calls, x.result.Calls()...)
		a.steps[a.Validators[i].Name] = verdict.Steps
	}
	return nil
}

func (a *admitted) readSource() error {
	source, err := declare.Decode(bundle.Source, a.Files[bundle.Source])
	if err != nil {
		return err
	}
	var fit bool
	a.source, fit = source.Named(a.Extras[bundle.Names])
	switch {
	case fit:
		a.labels = bundleLabels
	case slices.Contains(a.Others, bundle.Names):
		a.labels = damagedLabels
	}
	return nil
}

// readQuestion finds what the bundle answers. Two kinds of evidence must be about the same static values.
func (a *admitted) readQuestion() error {
	a.question.Budgets = quota.DefaultBudgets()
	for i, validator := range a.Validators {
		question, err := bundle.QuestionOf(validator, a.Files, a.question.Budgets)
		if err != nil {
			return err
		}
		if i > 0 && !bundle.SameSlots(question.Slots, a.question.Slots) {
			return problem.Refused.Wrap(
				diag.New("SlotMismatch", "r0.request and declaration state different static values").
					Try("these files do not belong together: do not use them, and produce them again from the source"))
		}
		a.question = question
	}
	return nil
}

// labelWarnings says so if the labels in use are unchecked, or the bundle's could not be used.
func (a *admitted) labelWarnings() diag.List {
	switch a.labels {
	case damagedLabels:
		return diag.List{diag.New("DamagedNames", "the bundle's names are not those of its source, and are not used").
			Try("produce the bundle again with `nauxflow run`")}
	case bundleLabels:
		return diag.List{uncheckedLabels()}
	default:
		return nil
	}
}

func uncheckedLabels() diag.Diagnostic {
	return diag.New("UncheckedLabels",
		"the labels of parameters and fields come from the bundle's `names`, which is unchecked").
		Try("`nauxflow verify --against FILE.hcl` compares them with your source")
}

// bindings describes the entry's parameters. The static values of a Go source are laid out as tables, which would
// only mislead whoever wrote them.
func (a *admitted) bindings() []show.Binding {
	bindings := show.Bindings(a.source.Params(), a.question.Slots)
	for i, slot := range a.question.Slots {
		if slot.Static != nil && a.source.IsGo() {
			bindings[i].Value = show.Summary(slot.Static)
		}
	}
	return bindings
}

// isR0 reports whether R0-D admitted the bundle.
func (a *admitted) isR0() bool { return a.Files[bundle.R0Request] != nil }
