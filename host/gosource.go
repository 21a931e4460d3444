package host

import (
	"context"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/gosource"
	"github.com/nauxflow/nauxflow/host/internal/planner"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/sdk"
)

func (t *toolkit) newGoSources() *gosource.Sources {
	return &gosource.Sources{Chosen: t.specs, Lower: t.lowerGo, Runner: t.runner, Limits: t.Limits}
}

// lowerGo runs the installed lowering, which is trusted, and so never cached.
func (t *toolkit) lowerGo(ctx context.Context, request []byte, limits quota.Limits) ([]byte, error) {
	inputs := sdk.Artifacts{"request": request}
	graph := t.catalog.SingleStock(stock.LowerGo, inputs)
	x, err := t.runGraph(ctx, "", graph, planner.Binding{Inputs: inputs, Limits: limits})
	if err != nil {
		return nil, err
	}
	outputs, err := x.artifacts.GetAll(x.result.Steps[0].Outputs)
	return outputs["lowered"], err
}

// reviewGo refuses an admitted residual of a Go source that must not be used, and reports on any other.
func (r *run) reviewGo(ctx context.Context, t *task, s *report.Specialization) error {
	instance := r.goSources.Instance(t.job.Spec)
	if instance == nil || t.files[bundle.Residual] == nil {
		return nil
	}
	warnings, err := r.goSources.Review(ctx, instance, t.files[bundle.Residual])
	s.Warnings, s.Notes = append(s.Warnings, warnings...), instance.Notes()
	if t.job.Replace {
		s.Reach.Unfolded = instance.Unfolded()
		pipeline := executed{t.plan, t.outcome.Result, t.artifacts}
		if account, err := canon.DecodeR1Report(pipeline.outputOfKind(sdk.KindR1Report)); err == nil {
			s.Reach.Entered = instance.Entered(account)
		}
	}
	return err
}
