package gosource

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/internal/gosrc/gobuilds"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/snapshot"
)

// load takes all the chosen specializations of one package as far as Core. It returns what
// stops them all, and leaves any other error with its instance.
func (s *Sources) load(ctx context.Context, p *sourcePackage, first *config.Spec) (err error) {
	s.gather(p, first)
	var jobs []*load.Job
	for _, g := range p.groups {
		jobs = append(jobs, g.job)
	}
	if !p.anyLeft() {
		return nil
	}
	if p.loaded, err = load.ForBuild(ctx, first.Source, jobs, s.Options); err != nil {
		return classified(err)
	}
	p.checkFrozen()
	p.takeErrors()
	if !p.anyLeft() {
		return nil
	}
	runner, err := s.helpers(p.limits)
	if err != nil {
		return err
	}
	if err := snapshot.Take(ctx, p.loaded, runner); err != nil {
		return classified(err)
	}
	p.takeErrors()
	return s.lower(ctx, p)
}

func (p *sourcePackage) anyLeft() bool {
	return slices.ContainsFunc(p.groups, func(g *group) bool {
		return slices.ContainsFunc(g.instances, (*Instance).sound)
	})
}

func (i *Instance) sound() bool { return i.err == nil }

// gather makes a group for each block of a package, and more where its keys differ. Blocks
// that are not chosen count too, since their generated files may be missing. To a function that
// is replaced, those files are source like any other.
func (s *Sources) gather(p *sourcePackage, first *config.Spec) {
	p.instances = map[*config.Spec]*Instance{}
	chosen := map[*config.Spec]bool{}
	for _, spec := range s.Chosen {
		chosen[spec] = true
	}
	byShape := map[string]*group{}
	blocks := map[*group]*config.GoBlock{}
	for _, spec := range first.Siblings() {
		needsStub := spec.Go != nil && !first.Replace
		if !spec.IsGo || s.packageOf(spec) != p || !chosen[spec] && !needsStub {
			continue
		}
		instance := &Instance{spec: spec, owner: p}
		p.instances[spec] = instance
		statics, err := readStatics(spec)
		if err != nil {
			instance.err = err
			continue
		}
		shape := fmt.Sprintf("%q %q %q", spec.Title, spec.Entry, parameterNames(statics))
		if byShape[shape] == nil {
			byShape[shape] = &group{job: newJob(spec)}
			p.groups = append(p.groups, byShape[shape])
			blocks[byShape[shape]] = spec.Go
		}
		g, described := byShape[shape], goinput.Instance{Key: spec.Key, Statics: statics}
		if !chosen[spec] {
			g.job.Unchosen = append(g.job.Unchosen, described)
			continue
		}
		p.limits = p.limits.Or(spec.Limits)
		instance.group = g
		g.instances, g.job.Instances = append(g.instances, instance), append(g.job.Instances, described)
	}
	p.limits = s.Limits.Or(p.limits)
	p.settleBlocks(blocks)
}

func parameterNames(statics []goinput.Static) []string {
	var names []string
	for _, static := range statics {
		names = append(names, static.Parameter)
	}
	return names
}

func newJob(spec *config.Spec) *load.Job {
	job := &load.Job{Specialization: goinput.Specialization{Name: spec.Title, Entry: spec.Entry, Func: "Generated"}}
	job.Frozen, job.Samples, job.Replaces = spec.Frozen, spec.Samples, spec.Replace
	if block := spec.Go; block != nil {
		job.File, _ = filepath.Abs(block.File)
		job.Func, job.Keyed, job.KeepsComparison = block.Func, block.Keyed, block.Test
		job.StandAlone = realPath(filepath.Dir(block.File)) != realPath(spec.Source)
	}
	return job
}

// settleBlocks leaves each go block with one group, its largest: one function has one signature.
func (p *sourcePackage) settleBlocks(blocks map[*group]*config.GoBlock) {
	size := func(g *group) int { return len(g.job.Instances) + len(g.job.Unchosen) }
	largest := map[*config.GoBlock]*group{}
	for _, g := range p.groups {
		if best := largest[blocks[g]]; best == nil || size(g) > size(best) {
			largest[blocks[g]] = g
		}
	}
	p.groups = slices.DeleteFunc(p.groups, func(g *group) bool {
		usual := largest[blocks[g]]
		if blocks[g] == nil || g == usual {
			return false
		}
		other := slices.Concat(usual.job.Instances, usual.job.Unchosen)[0]
		for i, instance := range g.instances {
			fault := diag.New("KeysDiffer", "this key gives %s(%s), and the key %q gives %s(%s)",
				g.job.Entry, strings.Join(parameterNames(g.job.Instances[i].Statics), ", "),
				other.Key, usual.job.Entry, strings.Join(parameterNames(other.Statics), ", ")).
				Try("give every key the same entry, and values for the same parameters")
			instance.err = placed(problem.Invalid.Wrap(fault), instance.placeOf(""))
		}
		return true
	})
}

// takeErrors moves what the loading and the snapshots have found wrong to the instances.
func (p *sourcePackage) takeErrors() {
	for _, g := range p.groups {
		for i, instance := range g.instances {
			switch {
			case instance.err != nil:
			case g.job.Err != nil:
				instance.err = placed(classified(g.job.Err), instance.placeOfFault(diag.From(g.job.Err)[0].Code))
			case g.job.Outcomes != nil:
				outcome := g.job.Outcomes[i]
				if instance.spec.Sensitive(outcome.Parameter) {
					outcome.Err = diag.New("GoStatic", "the static value %s cannot be made; the details are "+
						"withheld, since they could show a sensitive value", outcome.Parameter)
				}
				instance.Doc = outcome.Doc
				instance.err = placed(classified(outcome.Err), instance.placeOf(outcome.Parameter))
			}
		}
	}
}

func (i *Instance) placeOfFault(code diag.Code) diag.Place {
	switch code {
	case "UnknownEntry":
		return i.spec.Place("entry")
	case codeUnknownVariable:
		return i.spec.Place("frozen")
	case "NameTaken":
		return i.spec.Go.Place("func")
	}
	return i.placeOf("")
}

// placeOf returns where the value of a static parameter is given, or with "", where they all are.
func (i *Instance) placeOf(parameter string) diag.Place {
	if _, written := i.spec.GoStatic[parameter]; written {
		return i.spec.Place("static", parameter)
	}
	if i.spec.StaticFile != "" && (parameter != "" || len(i.spec.GoStatic) == 0) {
		return diag.Place{File: i.spec.StaticFile}
	}
	return i.spec.Place("static")
}

// lower has every instance that is left lowered, in one call of the stage.
func (s *Sources) lower(ctx context.Context, p *sourcePackage) error {
	request := p.loaded.Request()
	var asked []*group
	for _, g := range p.groups {
		wanted := g.job.Specialization
		wanted.Package, wanted.Instances = p.loaded.Name(), nil
		for i, instance := range g.instances {
			if instance.sound() {
				wanted.Instances = append(wanted.Instances, g.job.Instances[i])
			}
		}
		if len(wanted.Instances) > 0 {
			request.Specializations, asked = append(request.Specializations, wanted), append(asked, g)
		}
	}
	if len(asked) == 0 {
		return nil
	}
	encoded, err := s.Lower(ctx, request.Encode(), p.limits)
	if err != nil {
		return err
	}
	result, err := golowered.Decode(encoded)
	if err != nil {
		return err
	}
	builds := gobuilds.NewSource(p.loaded)
	for i, g := range asked {
		g.lowered = &result.Specializations[i]
		g.assumeFrozen()
		if err := s.allowUnshown(ctx, p, g); err != nil {
			return err
		}
		if builds.PromisesAnyIntSize(g.job.Entry) {
			g.assumed = append(g.assumed, "no int needs more than 32 bits, as the comment of "+g.job.Entry+" promises")
		}
		err, next := p.readLowered(g), 0
		for _, instance := range g.instances {
			instance.err = cmp.Or(instance.err, err)
			if instance.sound() {
				lowered := g.lowered.Instances[next]
				instance.declaration = lowered.Declaration
				lowered.Declaration = nil
				instance.lowered = lowered
				next++
			}
		}
	}
	return nil
}

// readLowered makes the group's source.
func (p *sourcePackage) readLowered(g *group) (err error) {
	if len(g.lowered.Refusal) > 0 {
		return problem.Rewrite(problem.Refused.Wrap(g.lowered.Refusal), func(d *diag.Diagnostic) {
			d.Place = p.place(golowered.Position{File: d.Place.File, Line: d.Place.Line})
		})
	}
	if g.source, err = declare.Decode(g.instances[0].spec.Source, g.lowered.Core); err != nil {
		return err
	}
	if g.source.Names, err = canon.DecodeNames(g.lowered.Names); err != nil {
		return err
	}
	p.addListing(g)
	return nil
}

func (i *Instance) declare() (*declare.Declared, error) {
	declaration, err := canon.DecodeDeclaration(i.declaration)
	if err != nil {
		return nil, err
	}
	// Each command declares a specialization once, and there may be thousands.
	i.declaration = nil
	source := i.group.source
	d := &declare.Declared{Spec: i.spec, Source: source, Params: source.Params(), Slots: declaration.Slots}
	d.Assumed = i.group.assumed
	return d, nil
}

// Parameters names the entry's static parameters, and its dynamic ones.
func (i *Instance) Parameters() (static, dynamic []string) { return i.group.job.Parameters() }
