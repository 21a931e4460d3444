package gosource

import (
	"context"

	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/internal/gosrc/used"
	"github.com/nauxflow/nauxflow/internal/gostale"
)

// AddInputs adds to a generated file's test the Go that a specialization's block was made from.
func (s *Sources) AddInputs(test *gostale.Test, spec *config.Spec) error {
	instance := s.Instance(spec)
	p, g := instance.owner, instance.group
	return classified(used.AddInputs(p.loaded, test, g.job, g.lowered))
}

// Opened returns the paths that the Go of a specialization looks at while it makes the static values.
func (s *Sources) Opened(ctx context.Context, spec *config.Spec) ([]string, error) {
	instance := s.Instance(spec)
	p, g := instance.owner, instance.group
	runner, err := s.helpers(p.limits)
	if err != nil {
		return nil, err
	}
	opened, err := used.Opened(ctx, p.loaded, runner, g.job, g.lowered.Variables)
	return opened, classified(err)
}

// Embeds reports whether the program of a specialization would embed a file, if there were one at that path.
func (s *Sources) Embeds(spec *config.Spec, file string) bool {
	return spec.IsGo && s.Instance(spec).owner.loaded.Embeds(file)
}
