package plan

import (
	"maps"
	"math"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/sdk"
)

// A Job is a specialization with its graphs.
type Job struct {
	*config.Spec
	// Imports gives the static values that come from stages.
	Imports, Graph *Graph
	// Err is set if a plugin that the job needs could not say what it offers.
	Err error
}

// Jobs checks all of a file's pipelines, and plans some of its specializations.
func (c *Catalog) Jobs(file *config.File, specs []*config.Spec) ([]*Job, error) {
	type planned struct {
		graph *Graph
		err   error
	}
	graphs := map[*config.Pipeline]planned{}
	graphOf := func(p *config.Pipeline) planned {
		if _, ok := graphs[p]; !ok {
			g, err := c.pipeline(p)
			graphs[p] = planned{g, err}
		}
		return graphs[p]
	}
	for _, p := range file.Pipelines {
		if err := graphOf(p).err; problem.ClassOf(err) == problem.Invalid {
			return nil, err
		}
	}
	var jobs []*Job
	for _, spec := range specs {
		job := &Job{Spec: spec, Graph: graphOf(spec.Pipeline).graph, Err: graphOf(spec.Pipeline).err}
		if job.Err == nil {
			job.Err = job.checkValidated()
		}
		if job.Err == nil {
			job.Imports, job.Err = c.imports(spec)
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

func (c *Catalog) imports(spec *config.Spec) (*Graph, error) {
	g, err := c.Graph(spec.Importers, nil)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Imported)) {
		if err := g.Expect(spec.Imported[name], sdk.KindValue, "a static value"); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// checkValidated finds early what publishing would refuse: a program and no validator.
func (j *Job) checkValidated() error {
	if j.Unvalidated || slices.ContainsFunc(j.Graph.Steps, func(s *Step) bool { return s.Validator != nil }) {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(j.Pipeline.Publish)) {
		input := j.Pipeline.Publish[name]
		if kind, _ := j.Graph.Kind(input); kind == sdk.KindProgram || kind == sdk.KindGo || name == bundle.Residual {
			return mistake(input.Place, diag.New("Unvalidated", "pipeline %s publishes the program %s, and has no validator", j.Pipeline.Name, name).
				Try("add a stage that runs r0d.validate or equiv.check; or set unvalidated = true, and the output will say so"))
		}
	}
	return nil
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
				return Blame(step.Stage, err)
			}
		}
		for _, port := range slices.Sorted(maps.Keys(step.Inputs)) {
			if input := step.Inputs[port]; input.File != "" {
				file, _, err := text.Open(input.File, math.MaxInt64)
				if err != nil {
					return mistake(input.Place, diag.From(err)[0])
				}
				_ = file.Close()
			}
		}
	}
	return nil
}
