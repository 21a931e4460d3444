package engine

import (
	"context"
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/quota"
)

// An Outcome is what became of a specialization.
type Outcome struct {
	Calls []Call
	// Outputs has all that the stages gave, as STAGE/OUTPUT.
	Outputs bundle.Files
	// Files may be published, unless there was an error.
	Files bundle.Files
	// Validators admitted them. If there are none, Unvalidated says why not.
	Validators  []*bundle.Validator
	Unvalidated string
}

// Specialize runs a job's importers and its pipeline. The outcome is never nil.
func (e *Engine) Specialize(ctx context.Context, job *plan.Job, d *declare.Declared) (*Outcome, error) {
	o := &Outcome{Outputs: bundle.Files{}}
	// An importer is trusted and the cache is not, so its output is never cached.
	imports := e.Execute(ctx, Request{Label: job.Name, Graph: job.Imports, Limits: job.Limits})
	if o.note(imports, "import-"); imports.Err() != nil {
		return o, imports.Err()
	}
	for _, name := range slices.Sorted(maps.Keys(job.Imported)) {
		value, err := imports.resolve(job.Imported[name], imports.fileLimits())
		if err == nil {
			err = d.Import(name, value.bytes)
		}
		if err != nil {
			return o, err
		}
	}

	request := Request{Label: job.Name, Graph: job.Graph, Inputs: d.Source.Inputs(job.Title, d.Question()), Limits: job.Limits, Cached: true}
	x := e.execute(ctx, request, false)
	err := o.accept(x, job, d)
	if problem.ClassOf(err) == problem.Refused && x.hits.Load() > 0 {
		// The cache may have lied, and must not be the cause of a refusal.
		if x.rejected() {
			x.evict()
		}
		x = e.execute(ctx, request, true)
		err = o.accept(x, job, d)
	}
	if o.note(x, ""); err == nil {
		x.store()
	}
	return o, err
}

func (x *Execution) fileLimits() quota.Limits {
	return x.engine.Limits.Or(x.Limits).Or(quota.DefaultLimits())
}

func (o *Outcome) note(x *Execution, prefix string) {
	o.Calls = append(o.Calls, x.Calls()...)
	for _, step := range x.Graph.Steps {
		for port, b := range x.Outputs(step) {
			o.Outputs[prefix+step.Name+"/"+port] = b
		}
	}
}
