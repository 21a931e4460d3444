package host

import (
	"cmp"
	"context"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/fleet"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/planner"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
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
	// Prune removes the results in Out that the file does not declare.
	Prune bool
	FleetOptions
}

// Run specializes, validates and publishes.
func (h *Host) Run(ctx context.Context, o RunOptions) error {
	o.Out = cmp.Or(o.Out, "out")
	r, err := h.startRun(ctx, o)
	if err != nil {
		return err
	}
	defer r.close()
	result := r.all(ctx)
	h.printProblems(ctx, result)
	return cmp.Or(h.result(result, result.Print), reported(result.Class))
}

// A run takes the chosen specializations of a file through their pipelines. It must be closed.
type run struct {
	*toolkit
	options RunOptions
	file    *config.File
	jobs    []*planner.Job
	// out and keep are nil if nothing is to be written there.
	out, keep *folder.Root
	// admitted, if set, is called for each task that passes the gate, before it is published. Calls may be concurrent.
	admitted func(*task) error
	// fleet is nil if the jobs are done on this machine.
	fleet *fleet.Fleet
}

// startRun reads a pipeline file and checks its graphs. With no o.Out, the run publishes nothing.
func (h *Host) startRun(ctx context.Context, o RunOptions) (*run, error) {
	file, specs, err := o.load()
	if err != nil {
		return nil, err
	}
	if file.Blocks == 0 {
		return nil, problem.Invalid.Wrap(diag.New("NothingToRun", "%s has no specialization block", o.File).
			Try("check that it is the file you meant; `nauxflow init` writes one that works"))
	}
	return h.startRunOn(ctx, o, file, specs)
}

// startRunOn is startRun for some specializations of a file that has been read.
func (h *Host) startRunOn(ctx context.Context, o RunOptions, file *config.File, specs []*config.Spec) (*run, error) {
	if o.Jobs < 0 {
		return nil, badUsage("give a count from 1", "--jobs is below zero")
	}
	if o.Keep != "" && o.Out != "" && samePath(o.Keep, o.Out) {
		return nil, badUsage("give two folders", "--keep is the folder of --out")
	}
	if err := o.checkFleet(); err != nil {
		return nil, err
	}
	t, err := h.toolkit(ctx, toolkitOptions{plugins: file.Plugins, specs: specs, jobs: o.Jobs, cached: !o.NoCache})
	if err != nil {
		return nil, err
	}
	r := &run{toolkit: t, options: o, file: file}
	if o.Out != "" {
		r.out = folder.NewResults(o.Out)
	}
	if o.Keep != "" {
		r.keep = folder.NewResults(o.Keep)
	}
	r.jobs, err = t.plan(file, specs)
	if err == nil {
		err = r.reachOut(ctx)
	}
	if err != nil {
		r.warnOfStaleResults()
		r.close()
		return nil, err
	}
	return r, nil
}

func samePath(a, b string) bool {
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b
}

func (r *run) warnOfStaleResults() {
	for _, spec := range r.specs {
		if r.out != nil && r.out.Holds(spec.Name) {
			path := text.Line(r.out.Path(spec.Name))
			r.Log.Warn("stale: an older result is left, and is not from this run", "path", path)
		}
	}
}

func (r *run) close() {
	r.toolkit.close()
	for _, root := range []*folder.Root{r.out, r.keep} {
		if root != nil {
			root.Close()
		}
	}
}

// all does every job, on the fleet if there is one.
func (r *run) all(ctx context.Context) *report.Run {
	if r.fleet != nil {
		return r.allOnFleet(ctx)
	}
	observe, stopFollowing := r.progress.Follow(r.Log, len(r.jobs))
	defer stopFollowing()
	r.Observe = observe
	specializations := make([]*report.Specialization, len(r.jobs))
	var group errgroup.Group
	group.SetLimit(r.toolkit.jobs)
	for i, job := range r.jobs {
		group.Go(func() error {
			defer r.progress.Finished()
			t := r.prepare(ctx, job)
			r.execute(ctx, t, nil)
			specializations[i] = r.finish(ctx, t)
			return nil
		})
	}
	_ = group.Wait() // each error is in its report
	r.Observe = nil
	return r.summarize(ctx, specializations)
}

// summarize ends a run, once every job is finished.
func (r *run) summarize(ctx context.Context, specializations []*report.Specialization) *report.Run {
	result := &report.Run{
		Enforced: r.enforced(), Specializations: specializations,
		Warnings: append(diag.List{}, r.file.Warnings...), Undeclared: []string{}, Pruned: []string{},
	}
	for _, s := range specializations {
		s.ExitCode = exitCode(s.Class)
		result.Class = max(result.Class, s.Class)
	}
	result.ExitCode = exitCode(result.Class)
	if r.out != nil && ctx.Err() == nil {
		r.reportUndeclared(result)
	}
	return result
}

// printProblems writes a run's warnings and errors on stderr. A warning that many specializations share is given once.
func (h *Host) printProblems(ctx context.Context, result *report.Run) {
	if ctx.Err() != nil {
		return
	}
	h.warn("", result.Warnings)
	if result.Fleet != nil {
		text.NewPrinter(h.Stderr).Diagnostics("", result.Fleet.Diagnostics)
	}
	given := map[diag.Diagnostic]bool{}
	for _, s := range result.Specializations {
		for _, warning := range s.Warnings {
			if !given[warning] {
				given[warning] = true
				h.warn(s.Name, diag.List{warning})
			}
		}
		if !result.Fleet.Explains(s.Diagnostics) {
			text.NewPrinter(h.Stderr).Diagnostics(s.Name, s.Diagnostics)
		}
	}
}
