package gosource

import (
	"context"

	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/internal/gosrc/used"
	"github.com/nauxflow/nauxflow/internal/gostale"
)

// AddInputs adds to a generated file's test the Go that a specialization's block was made from.
// It returns the paths that this code looked at while it made the static values.
func (s *Sources) AddInputs(ctx context.Context, test *gostale.Test, spec *config.Spec) (opened []string, err error) {
	instance := s.Instance(spec)
	p, g := instance.owner, instance.group
	if err := used.AddInputs(p.loaded, test, g.job, g.lowered); err != nil {
		return nil, classified(err)
	}
	runner, err := s.helpers(p.limits)
	if err != nil {
		return nil, err
	}
	opened, err = used.Opened(ctx, p.loaded, runner, g.job, g.lowered.Variables)
	return opened, classified(err)
}

// Embeds reports whether the program of a specialization would embed a file, if there were one at that path.
func (s *Sources) Embeds(spec *config.Spec, file string) bool {
	return spec.IsGo && s.Instance(spec).owner.loaded.Embeds(file)
}
