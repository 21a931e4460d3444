package planner

import (
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/gate"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/sdk"
)

// A Job is a specialization with its graphs.
type Job struct {
	*config.Spec
	// Imports gives the static values that come from stages, and Graph is the pipeline.
	Imports, Graph *Graph
	// Err is set if a plugin that the job needs could not say what it offers.
	Err error
}

// Jobs checks all of a file's pipelines, and makes jobs of some of its specializations. A mistake in the file is an
// error for all of them.
func (c *Catalog) Jobs(file *config.File, specs []*config.Spec) ([]*Job, error) {
	checked := map[*config.Pipeline]func() (*Graph, error){}
	graphOf := func(p *config.Pipeline) (*Graph, error) {
		if checked[p] == nil {
			checked[p] = sync.OnceValues(func() (*Graph, error) { return c.pipeline(p) })
		}
		return checked[p]()
	}
	for _, p := range file.Pipelines {
		if _, err := graphOf(p); problem.ClassOf(err) == problem.Invalid {
			return nil, err
		}
	}
	var jobs []*Job
	for _, spec := range specs {
		job := &Job{Spec: spec}
		job.Graph, job.Err = graphOf(spec.Pipeline)
		if job.Err == nil {
			job.Err = job.checkValidated()
		}
		if job.Err == nil {
			job.Imports, job.Err = c.ImportGraph(spec.Importers, spec.Imported)
		}
		if problem.ClassOf(job.Err) == problem.Invalid {
			return nil, job.Err
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

func (c *Catalog) pipeline(p *config.Pipeline) (*Graph, error) {
	g, err := c.Graph(p.Stages, HostInputs)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(p.Publish)) {
		if _, err := g.Kind(p.Publish[name]); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// ImportGraph checks some importers, and that each imported artifact is a value.
func (c *Catalog) ImportGraph(importers []*config.Stage, imported map[string]config.Input) (*Graph, error) {
	g, err := c.Graph(importers, nil)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(imported)) {
		if err := g.expect(imported[name], sdk.KindValue, "a static value"); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// checkValidated finds early what the gate would refuse: a program and no validator.
func (j *Job) checkValidated() error {
	isValidator := func(s *Step) bool { return stock.RoleOf(s.Run) == stock.Validator }
	if j.Unvalidated || slices.ContainsFunc(j.Graph.Steps, isValidator) {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(j.Pipeline.Publish)) {
		input := j.Pipeline.Publish[name]
		kind, _ := j.Graph.Kind(input)
		treatment := stock.TreatmentOf(kind)
		if treatment == stock.Program || treatment == stock.Code || name == bundle.Residual {
			return mistake(input.Place, diag.New(gate.CodeUnvalidated,
				"pipeline %s publishes the program %s, and has no validator", j.Pipeline.Name, name).
				Try("add a stage that runs r0d.validate or equiv.check; "+
					"or set unvalidated = true, and the output will say so"))
		}
	}
	return nil
}

// Plan returns the plan of the job's pipeline on the host's inputs, and adds to artifacts all that it needs.
func (j *Job) Plan(inputs sdk.Artifacts, artifacts *plan.Artifacts) (*plan.Plan, error) {
	p, err := j.Graph.Plan(Binding{Inputs: inputs, Publish: j.Pipeline.Publish, Limits: j.Limits}, artifacts)
	if err != nil {
		return nil, err
	}
	p.Unvalidated = j.Unvalidated
	return p, nil
}

// Steps returns the importers, and then the pipeline's steps.
func (j *Job) Steps() []*Step {
	if j.Err != nil {
		return nil
	}
	return slices.Concat(j.Imports.Steps, j.Graph.Steps)
}

// CheckFiles loads every plugin of the job, and opens every file that a stage is given.
func (j *Job) CheckFiles() error {
	for _, step := range j.Steps() {
		for _, provider := range step.Providers {
			if _, err := provider.Load(); err != nil {
				return blame(step.Stage, err)
			}
		}
		for _, port := range slices.Sorted(maps.Keys(step.Inputs)) {
			input := step.Inputs[port]
			if input.File == "" {
				continue
			}
			file, _, err := text.Open(input.File, math.MaxInt64)
			if err != nil {
				return mistake(input.Place, diag.From(err)[0])
			}
			_ = file.Close()
		}
	}
	return nil
}
