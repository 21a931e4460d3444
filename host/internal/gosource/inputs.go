package gosource

import (
	"context"
	"slices"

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
	g.openedMutex.Lock()
	defer g.openedMutex.Unlock()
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

// allowUnshown gives each instance its [Sources.originalAlone], if it is known before the proof that this will do.
func (s *Sources) allowUnshown(ctx context.Context, p *sourcePackage, g *group) (err error) {
	for i := 0; g.lowered.MayWrite && i < len(g.lowered.Instances) && err == nil; i++ {
		instance := &g.lowered.Instances[i]
		instance.Original, err = s.originalAlone(ctx, p, g, instance.Original)
	}
	return err
}

// originalAlone returns an original for a function in which nothing that is folded runs beside it. That may repeat a
// gocall which is not shown to be repeatable, unless it reads the module's files, which the user's program will not
// have. Of sensitive values that cannot be seen.
func (s *Sources) originalAlone(
	ctx context.Context, p *sourcePackage, g *group, original golowered.Original,
) (golowered.Original, error) {
	isUnshown := func(static golowered.Static) bool { return static.Unshown.Go != nil || static.Unshown.WhyNot != "" }
	if !slices.ContainsFunc(original.Statics, isUnshown) || g.job.IsSensitive() {
		return original, nil
	}
	opened, err := s.openedBy(ctx, p, g)
	if err != nil || len(used.InModules(p.loaded, opened)) > 0 {
		return original, err
	}
	original.Statics = slices.Clone(original.Statics)
	for i, static := range original.Statics {
		if isUnshown(static) {
			original.Statics[i].Repeated = static.Unshown
		}
	}
	return original, nil
}

// Embeds reports whether the program of a specialization would embed a file, if there were one at that path.
func (s *Sources) Embeds(spec *config.Spec, file string) bool {
	return spec.IsGo && s.Instance(spec).owner.loaded.Embeds(file)
}
