package host

import (
	"cmp"
	"context"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
)

// PlanOptions are the flags of `nauxflow plan`.
type PlanOptions struct {
	Project
	Mermaid bool
}

// Plan checks all that needs no run, and prints the graphs.
func (h *Host) Plan(ctx context.Context, o PlanOptions) error {
	file, specs, err := o.load()
	if err != nil {
		return err
	}
	t, err := h.toolkit(ctx, toolkitOptions{plugins: file.Plugins})
	if err != nil {
		return err
	}
	defer t.close()
	jobs, err := t.plan(file, specs)
	if err != nil {
		return err
	}
	var sources declare.Sources
	var mistakes diag.List
	code, drawing := problem.None, &plan.Drawing{Specializations: []plan.DrawnSpec{}, Pipelines: []plan.DrawnPipeline{}}
	for _, job := range jobs {
		d, err := declare.Read(job.Spec, &sources)
		if err = cmp.Or(job.Err, err, job.CheckFiles()); err == nil {
			static, dynamic := d.Split()
			drawing.Add(job, static, dynamic)
		}
		code = max(code, problem.ClassOf(err))
		for _, fault := range problem.Diagnostics(err) {
			if !slices.Contains(mistakes, fault) {
				mistakes = append(mistakes, fault)
			}
		}
	}
	if mistakes != nil {
		return code.Wrap(mistakes)
	}
	if o.Mermaid {
		return h.result(drawing, drawing.PrintMermaid)
	}
	return h.result(drawing, drawing.Print)
}
