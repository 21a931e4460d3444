package host

import (
	"cmp"
	"context"

	"github.com/nauxflow/nauxflow/host/internal/planner"
	"github.com/nauxflow/nauxflow/host/internal/problem"
)

// PlanOptions are the flags of `nauxflow plan`.
type PlanOptions struct {
	Project
	Mermaid bool
}

// Plan checks all that needs no run, and prints the graphs.
func (h *Host) Plan(ctx context.Context, o PlanOptions) error {
	drawing, err := h.draw(ctx, o.Project)
	h.warn("", drawing.Warnings)
	if err != nil {
		return err
	}
	if o.Mermaid {
		return h.result(drawing, drawing.PrintMermaid)
	}
	return h.result(drawing, drawing.Print)
}

// draw returns a drawing even with an error, for its warnings.
func (h *Host) draw(ctx context.Context, project Project) (*planner.Drawing, error) {
	drawing := planner.NewDrawing()
	file, specs, err := project.load()
	if err != nil {
		return drawing, err
	}
	drawing.Warn(file.Warnings)
	t, err := h.toolkit(ctx, toolkitOptions{plugins: file.Plugins, specs: specs})
	if err != nil {
		return drawing, err
	}
	defer t.close()
	jobs, err := t.plan(file, specs)
	if err != nil {
		return drawing, err
	}
	var mistakes []error
	for _, job := range jobs {
		d, err := t.declare(ctx, job.Spec)
		err = cmp.Or(job.Err, err, job.CheckFiles())
		if err != nil {
			mistakes = append(mistakes, err)
			continue
		}
		static, dynamic := d.Split()
		if job.IsGo {
			static, dynamic = t.goSources.Instance(job.Spec).Parameters()
		}
		drawing.Add(job, static, dynamic)
		drawing.Warn(d.Warnings)
	}
	return drawing, problem.Join(mistakes...)
}
