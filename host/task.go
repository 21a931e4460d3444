package host

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/engine"
	"github.com/nauxflow/nauxflow/host/internal/gate"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/planner"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/show"
	"github.com/nauxflow/nauxflow/sdk"
)

// A task is one job on its way through a run: [run.prepare], [run.execute] and then [run.finish]. After an error, the
// phases that are left only report it.
type task struct {
	job *planner.Job
	err error

	// prepare sets these. finish has no use for the static values in declared.
	declared  *declare.Declared
	imports   executed
	plan      *plan.Plan
	artifacts *plan.Artifacts

	// execute sets this.
	outcome *engine.Outcome
	// finish sets this, if the outcome passed the gate.
	files bundle.Files
}

// prepare reads all the files that a job names, runs its importers, and makes its plan.
func (r *run) prepare(ctx context.Context, job *planner.Job) *task {
	t := &task{job: job, imports: executed{result: &plan.Result{}}, artifacts: plan.NewArtifacts()}
	t.err = cmp.Or(context.Cause(ctx), job.Err)
	if t.err == nil && r.out != nil {
		t.err = r.out.Check(job.Name)
	}
	if t.err == nil {
		t.declared, t.err = r.declare(ctx, job.Spec)
	}
	if t.err == nil {
		t.imports, t.err = r.runImporters(ctx, job.Imports, job.Imported, t.declared)
	}
	if t.err == nil {
		t.plan, t.err = job.Plan(t.declared.Source.Inputs(job.Title, t.declared.Question()), t.artifacts)
	}
	return t
}

// execute takes a task's plan through the stages and the gate. offered, if not nil, is another machine's result, whose
// artifacts have been put among the task's.
func (r *run) execute(ctx context.Context, t *task, offered *plan.Result) {
	if t.err == nil {
		request := engine.Request{
			Label: t.job.Name, Plan: t.plan, Artifacts: t.artifacts, Cached: true, Offered: offered,
		}
		t.outcome = r.Specialize(ctx, request)
	}
}

// finish publishes what passed the gate, and reports on the task in the user's terms.
func (r *run) finish(ctx context.Context, t *task) *report.Specialization {
	s := report.NewSpecialization(t.job.Name, t.job.Pipeline.Name)
	calls, warnings, err := t.imports.result.Calls(), t.imports.result.Warnings(), t.err
	if t.outcome != nil {
		t.job.Graph.PlaceInFiles(t.plan, t.outcome.Result, t.artifacts)
		t.placeRejection()
		s.Rejected = t.outcome.FoundFault(t.plan)
		calls = append(calls, t.outcome.Result.Calls()...)
		cautions, refusal := t.outcome.Result.Warnings(), t.outcome.Err()
		if t.job.HasSecret() {
			cautions, refusal = diag.From(declare.Withhold(cautions.Err())), declare.Withhold(refusal)
		}
		warnings, err = append(warnings, cautions...), cmp.Or(err, refusal)
	}
	s.Stages = report.StagesOf(calls, r.catalog)
	if t.declared != nil {
		s.Warnings = append(s.Warnings, t.declared.Warnings...)
		s.Warnings = append(s.Warnings, diag.From(t.declared.Locate(warnings.Err()))...)
		err = t.declared.Locate(err)
	}
	if t.declared != nil && r.keep != nil && ctx.Err() == nil {
		err = cmp.Or(r.keep.Publish(t.job.Name, t.allOutputs()), err)
	}
	err = cmp.Or(err, context.Cause(ctx))
	if err == nil {
		err = r.publish(ctx, t, s)
	}
	s.Finish(err)
	if err != nil && r.out != nil && r.out.Holds(t.job.Name) {
		s.Stale = r.out.Path(t.job.Name)
	}
	return s
}

// placeRejection places the gate's refusal of a file where the pipeline publishes that file.
func (t *task) placeRejection() {
	for i, d := range t.outcome.Rejection {
		if d.Code == gate.CodeUnvalidated {
			t.outcome.Rejection[i].Place = t.job.Pipeline.Publish[d.Place.Artifact].Place
		}
	}
}

// allOutputs returns all that the stages gave, as STAGE/OUTPUT.
func (t *task) allOutputs() bundle.Files {
	files := bundle.Files{}
	add := func(prefix string, x executed) {
		for i, step := range x.result.Steps {
			for port, digest := range step.Outputs {
				if content, found := x.artifacts.Get(digest); found {
					files[prefix+x.plan.Steps[i].Name+"/"+port] = content
				}
			}
		}
	}
	add("import-", t.imports)
	if t.outcome != nil {
		add("", executed{t.plan, t.outcome.Result, t.artifacts})
	}
	return files
}

func (r *run) publish(ctx context.Context, t *task, s *report.Specialization) (err error) {
	t.files, err = t.artifacts.GetAll(t.outcome.Verdict.Files)
	if err != nil {
		return err
	}
	if err := r.reviewGo(ctx, t, s); err != nil {
		return err
	}
	if r.admitted != nil {
		if err := r.admitted(t); err != nil {
			return err
		}
	}
	nodes := make(chan *report.Nodes, 1)
	go func() { nodes <- report.NodesOf(t.files) }() // while the files are written
	if r.out != nil {
		if err := r.out.Publish(t.job.Name, t.files); err != nil {
			return err
		}
		s.Bundle = r.out.Path(t.job.Name)
	}
	s.Nodes = <-nodes
	t.describe(s)
	return nil
}

// describe says in s what the published files rest on.
func (t *task) describe(s *report.Specialization) {
	verdict := t.outcome.Verdict
	s.Validators = append(s.Validators, verdict.Validators...)
	s.Unchecked = append(s.Unchecked, verdict.Unchecked...)
	s.Unvalidated, s.Assumed = verdict.Unvalidated, t.declared.Assumed
	if s.Unvalidated == "" {
		s.Identities = report.IdentitiesOf(t.files)
	}
	for _, name := range slices.Sorted(maps.Keys(t.job.Imported)) {
		if step := t.job.Imports.Step(t.job.Imported[name].Ref); step != nil {
			s.Trusted = append(s.Trusted, fmt.Sprintf("%s gave `%s`", step.Run, name))
		}
	}
	pipeline := executed{t.plan, t.outcome.Result, t.artifacts}
	if tested, err := canon.DecodeTestReport(pipeline.outputOfKind(sdk.KindTestReport)); err == nil {
		s.Tested = show.Tested(tested)
	}
	if account, err := canon.DecodeR1Report(pipeline.outputOfKind(sdk.KindR1Report)); err == nil {
		s.Lookups = t.declared.Source.Lookups(account)
	}
}
