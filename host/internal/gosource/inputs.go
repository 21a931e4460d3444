package gosource

import (
	"context"

	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/used"
	"github.com/nauxflow/nauxflow/internal/gostale"
)

// AddInputs adds to a generated file's test the Go that a specialization's block was made from.
func (s *Sources) AddInputs(test *gostale.Test, spec *config.Spec) error {
	instance := s.Instance(spec)
	declarations, loaded := instance.Used()
	return classified(used.AddInputs(loaded, test, instance.group.job, instance.group.lowered, declarations))
}

// Opened returns the paths that the Go of a specialization looks at while it makes the static values.
func (s *Sources) Opened(ctx context.Context, spec *config.Spec) ([]string, error) {
	instance := s.Instance(spec)
	return s.openedBy(ctx, instance.owner, instance.group)
}

func (s *Sources) openedBy(ctx context.Context, p *sourcePackage, g *group) ([]string, error) {
	if g.knowsOpened {
		return g.opened, nil
	}
	runner, err := s.helpers(p.limits)
	if err != nil {
		return nil, err
	}
	g.opened, err = used.Opened(ctx, p.loaded, runner, g.job, g.lowered.Variables)
	g.knowsOpened = err == nil
	return g.opened, classified(err)
}

// checkUnshown takes away the way to repeat a gocall that is not shown to be repeatable, if the group's values are
// made from the module's files, which the user's program will not have. Of sensitive values that cannot be seen.
func (s *Sources) checkUnshown(ctx context.Context, p *sourcePackage, g *group) error {
	for _, instance := range g.lowered.Instances {
		for i := range instance.Original.Statics {
			static := &instance.Original.Statics[i]
			if static.Unshown == "" || static.Repeated.Go == nil {
				continue
			}
			opened, err := s.openedBy(ctx, p, g)
			if err != nil {
				return err
			}
			if g.job.IsSensitive() || len(used.InModules(p.loaded, opened)) > 0 {
				static.Repeated = golowered.Making{WhyNot: static.Unshown}
			}
		}
	}
	return nil
}

// Embeds reports whether the program of a specialization would embed a file, if there were one at that path.
func (s *Sources) Embeds(spec *config.Spec, file string) bool {
	return spec.IsGo && s.Instance(spec).owner.loaded.Embeds(file)
}
