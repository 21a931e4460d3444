package host

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/engine"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/show"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// RunOptions are the flags of `nauxflow run`.
type RunOptions struct {
	Project
	// Out is "out" if empty. Keep, if set, gets every stage's outputs.
	Out, Keep string
	// Jobs is the number of processors if zero.
	Jobs    int
	NoCache bool
}

type run struct {
	*toolkit
	sources   declare.Sources
	out, keep *folder.Root
}

// Run specializes, validates and publishes.
func (h *Host) Run(ctx context.Context, o RunOptions) error {
	if o.Out = cmp.Or(o.Out, "out"); o.Jobs < 0 || o.Keep != "" && samePath(o.Keep, o.Out) {
		return problem.Invalid.Wrap(diag.New("BadUsage", "--jobs is below zero, or --keep is the folder of --out").Try("give a count from 1, and two folders"))
	}
	file, specs, err := o.load()
	if err != nil {
		return err
	}
	if file.Blocks == 0 {
		return problem.Invalid.Wrap(diag.New("NothingToRun", "%s has no specialization block", o.File).Try("check that it is the file you meant; `nauxflow init` writes one that works"))
	}
	r := &run{out: folder.NewRoot(o.Out)}
	defer r.out.Close()
	if o.Keep != "" {
		r.keep = folder.NewRoot(o.Keep)
		defer r.keep.Close()
	}
	if r.toolkit, err = h.toolkit(ctx, toolkitOptions{file.Plugins, o.Jobs, !o.NoCache}); err != nil {
		return err
	}
	defer r.close()
	jobs, err := r.plan(file, specs)
	if err != nil {
		for _, spec := range specs {
			if r.out.Holds(spec.Name) {
				r.Log.Warn("stale: an older result is left, and is not from this run", "path", text.Line(r.out.Path(spec.Name)))
			}
		}
		return err
	}

	result := r.all(ctx, jobs)
	problems := text.NewPrinter(h.Stderr)
	for _, s := range result.Specializations {
		if ctx.Err() == nil {
			problems.Diagnostics(s.Name, s.Diagnostics)
		}
	}
	return cmp.Or(h.result(result, result.Print), reported(result.Class))
}

func samePath(a, b string) bool {
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b
}

func (r *run) all(ctx context.Context, jobs []*plan.Job) *report.Run {
	defer r.progress.Follow(r.Engine, r.Log, len(jobs))()
	result := &report.Run{Enforced: r.enforced(), Specializations: make([]*report.Specialization, len(jobs))}
	var group errgroup.Group
	group.SetLimit(r.jobs)
	for i, job := range jobs {
		group.Go(func() error {
			defer r.progress.Finished()
			s := &report.Specialization{Name: job.Name, Pipeline: job.Pipeline.Name, Validators: []string{}, Stages: []report.Stage{}}
			err := r.one(ctx, job, s)
			if s.Finish(err); err != nil && r.out.Holds(job.Name) {
				s.Stale = r.out.Path(job.Name)
			}
			result.Specializations[i] = s
			return nil
		})
	}
	_ = group.Wait() // each error is in its report
	for _, s := range result.Specializations {
		s.ExitCode = exitCode(s.Class)
		result.Class = max(result.Class, s.Class)
	}
	result.ExitCode = exitCode(result.Class)
	return result
}

func (r *run) one(ctx context.Context, job *plan.Job, s *report.Specialization) error {
	if err := cmp.Or(context.Cause(ctx), job.Err, r.out.Check(job.Name)); err != nil {
		return err
	}
	d, err := declare.Read(job.Spec, &r.sources)
	if err != nil {
		return err
	}
	outcome, err := r.Specialize(ctx, job, d)
	s.Stages = report.StagesOf(outcome.Calls)
	if err = d.Locate(err); r.keep != nil && ctx.Err() == nil {
		err = cmp.Or(r.keep.Publish(job.Name, outcome.Outputs), err)
	}
	if err = cmp.Or(err, context.Cause(ctx)); err != nil {
		return err
	}
	nodes := make(chan *report.Nodes, 1)
	go func() { nodes <- report.NodesOf(outcome.Files) }() // while the files are written
	if err := r.out.Publish(job.Name, outcome.Files); err != nil {
		return err
	}
	s.Bundle, s.Nodes = r.out.Path(job.Name), <-nodes
	describe(s, job, outcome)
	return nil
}

func describe(s *report.Specialization, job *plan.Job, outcome *engine.Outcome) {
	if s.Unvalidated = outcome.Unvalidated; s.Unvalidated == "" {
		s.Identities = report.IdentitiesOf(outcome.Files)
	}
	for _, v := range outcome.Validators {
		s.Validators = append(s.Validators, v.Operation)
	}
	for _, name := range slices.Sorted(maps.Keys(job.Imported)) {
		if step := job.Imports.Step(job.Imported[name].Ref); step != nil {
			s.Trusted = append(s.Trusted, fmt.Sprintf("%s gave `%s`", step.Run, name))
		}
	}
	for _, step := range job.Graph.Steps {
		if tested, err := canon.DecodeTestReport(outcome.Outputs[step.Name+"/report"]); err == nil {
			s.Tested = show.Tested(tested)
		}
	}
}
