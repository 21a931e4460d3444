package host

import (
	"context"
	"io"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/generate"
	"github.com/nauxflow/nauxflow/host/internal/planner"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
)

// checkGenerated does for `verify --against --strict` what `generate --check` does.
func (h *Host) checkGenerated(ctx context.Context, v *verifier) error {
	if !v.options.Strict || v.options.Against.File == "" {
		return nil
	}
	o := GenerateOptions{Check: true}
	o.Project, o.NoCache = Project{File: v.options.Against.File, Vars: v.options.Against.Vars}, true
	for _, spec := range v.specs {
		if spec.Go != nil && len(v.options.Against.Only) > 0 {
			o.Only = append(o.Only, spec.Name)
		}
	}
	hasGoBlock := slices.ContainsFunc(v.specs, func(spec *config.Spec) bool { return spec.Go != nil })
	against := generate.Options{File: o.File, Partial: len(v.options.Against.Only) > 0}
	if !hasGoBlock && !generate.HasLeftovers(v.file, against) {
		return nil
	}

	quiet := *h
	quiet.Stderr = io.Discard
	return quiet.generate(ctx, o, onlyStockPlugins, faultsOf)
}

func faultsOf(result *report.Generation) error {
	var faults []error
	for _, s := range result.Specializations {
		faults = append(faults, s.Class.Wrap(s.Diagnostics.Err()))
	}
	for _, file := range result.Files {
		faults = append(faults, file.Class.Wrap(file.Diagnostics.Err()))
	}
	return problem.Rewrite(problem.Join(faults...), func(d *diag.Diagnostic) {
		if d.Code == "StaleGo" {
			d.Hint = "do not deploy it: run `nauxflow generate`, and review what changes"
		}
	})
}

// onlyStockPlugins holds a generation to verify's promise that it starts no plugin that the file brings.
func onlyStockPlugins(file *config.File, specs []*config.Spec) error {
	for _, spec := range specs {
		for _, stage := range slices.Concat(spec.Importers, spec.Pipeline.Stages) {
			if name := stage.Plugin(); !planner.IsStock(name, file.Plugins[name]) {
				unchecked := diag.New("UncheckedGo", "%s is unchecked, because making it again needs plugin %s, "+
					"which is not a stock one", spec.Go.File, name).
					Try("check it with `nauxflow generate --check`, and verify the bundles without --strict")
				unchecked.Place = spec.Go.Place("file")
				return problem.Refused.Wrap(unchecked)
			}
		}
	}
	file.Plugins, file.Pipelines = nil, nil
	return nil
}
