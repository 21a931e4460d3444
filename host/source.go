package host

import (
	"context"
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/planner"
)

// declare reads a specialization's source and static values, but for those that importers give. Every command that
// reads a pipeline file gets them here. It is safe for concurrent use.
func (t *toolkit) declare(ctx context.Context, spec *config.Spec) (*declare.Declared, error) {
	if spec.IsGo {
		return t.goSources.DeclareDiscreetly(ctx, spec)
	}
	return declare.Read(spec, &t.sources)
}

// runImporters runs a graph of importers, and gives d the values that are wanted of it. An importer is trusted and the
// cache is not, so nothing here is cached.
func (t *toolkit) runImporters(
	ctx context.Context, g *planner.Graph, wanted map[string]config.Input, d *declare.Declared,
) (executed, error) {
	x, err := t.runGraph(ctx, d.Spec.Name, g, planner.Binding{Publish: wanted, Limits: d.Spec.Limits})
	if err != nil {
		return x, err
	}
	values, err := x.wanted()
	if err != nil {
		return x, err
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if err := d.Import(name, values[name]); err != nil {
			return x, err
		}
	}
	return x, nil
}
