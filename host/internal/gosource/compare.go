package gosource

import (
	"cmp"
	"context"
	"go/types"
	"maps"
	"path/filepath"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/compare"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// A Comparison is how the function of one go block fared against its original.
type Comparison struct {
	// Err says why its file must not be written.
	Err error
	// Found is nil unless the two agree.
	Found *compare.Comparison
	// Entry and Samples are as in the specialization.
	Entry, Samples string
	// KeepsEntry says that the function only calls the original, for all of its keys.
	KeepsEntry bool
}

// Compare holds the functions in some generated files, given by their paths, against their
// originals, with one build for each package. With timed, it also times those that have samples.
// A block of another kind of source has no result.
func (s *Sources) Compare(ctx context.Context, files map[string][]byte, timed bool) map[*config.GoBlock]Comparison {
	absolute := map[string][]byte{}
	for path, content := range files {
		path, _ = filepath.Abs(path)
		absolute[path] = content
	}
	results := map[*config.GoBlock]Comparison{}
	for _, folder := range slices.Sorted(maps.Keys(s.packages)) {
		p := s.packages[folder]
		groups, own := []*group{}, map[string][]byte{}
		for _, g := range p.groups {
			if content := absolute[g.job.File]; content != nil && len(g.instances) > 0 {
				groups, own[g.job.File] = append(groups, g), content
			}
		}
		if len(groups) == 0 {
			continue
		}
		runner, err := s.helpers(p.limits)
		extras := compare.Extras{Time: timed}
		for _, g := range groups {
			g.job.ReadErrors = g.readErrors()
			if g.instances[0].spec.Go.Test {
				extras.Keep = append(extras.Keep, g.job)
			}
		}
		var found compare.Results
		if err == nil {
			found, err = compare.Run(ctx, p.loaded, runner, own, extras)
		}
		if slices.ContainsFunc(p.groups, func(g *group) bool { return g.job.IsSensitive() }) {
			err = withheld(err, "package "+p.loaded.Name()+" fails while it is compared")
		}
		for _, g := range groups {
			g.compared = cmp.Or(found[g.job], &compare.Comparison{})
			results[g.instances[0].spec.Go] = g.comparison(err)
		}
	}
	return results
}

// readErrors lists the exported errors that the residual of any key reads.
func (g *group) readErrors() (all []*types.Var) {
	for _, instance := range g.instances {
		for _, variable := range instance.exportedErrors() {
			if !slices.Contains(all, variable) {
				all = append(all, variable)
			}
		}
	}
	return all
}

func (g *group) comparison(err error) Comparison {
	found, spec := g.compared, g.instances[0].spec
	result := Comparison{Entry: g.job.Entry, Samples: g.job.Samples}
	result.KeepsEntry = !slices.ContainsFunc(g.instances, func(i *Instance) bool { return !i.KeepsEntry() })
	if found.Err != nil {
		err = found.Err
	}
	if err == nil {
		err = g.checkGain()
	}
	code := diag.Code("")
	if faults := diag.From(err); len(faults) > 0 {
		code = faults[0].Code
	}
	place, isAboutGain := spec.Place("entry"), code == "TooLittleGain" || code == "AlwaysFallsBack"
	switch code {
	case "TooLittleGain":
		place = spec.Place("min_gain")
	case "AlwaysFallsBack", "BadSamples":
		place = spec.Place("samples")
	}
	if g.job.IsSensitive() && code == "Differs" {
		err = withheld(err, g.job.Func+" differs from "+g.job.Entry)
	} else if g.job.IsSensitive() && found.Err != nil && !isAboutGain && code != "NothingCompared" {
		err = withheld(err, g.job.Func+" cannot be compared with "+g.job.Entry)
	}
	if found.Inputs > 0 && (err == nil || isAboutGain) {
		result.Found = found
	}
	switch {
	case isAboutGain || code == "NothingCompared":
		result.Err = placed(problem.Refused.Wrap(err), place)
	case code == "NotInstrumented":
		result.Err = placed(problem.Failed.Wrap(err), place)
	case err != nil:
		result.Err = placed(classified(err), place)
	}
	return result
}

// checkGain refuses a function that was timed, and gains less than some key's min_gain.
func (g *group) checkGain() error {
	timing, wanted := g.compared.Timing, 0.0
	for _, instance := range g.instances {
		wanted = max(wanted, instance.spec.MinGain)
	}
	if timing == nil || timing.Gain() >= wanted {
		return nil
	}
	return diag.New("TooLittleGain", "on the samples %s runs at %.2f times the speed of %s, and min_gain is %v",
		g.job.Func, timing.Gain(), g.job.Entry, wanted).
		Try("make more of its parameters static, remove what makes it fall back, or lower min_gain")
}

// withheld replaces messages that may show inputs, results or what the program printed.
func withheld(err error, message string) error {
	if diag.From(err) == nil {
		return err
	}
	fault := diag.From(err)[0]
	fault.Message = message + "; the details are withheld, since they could show a sensitive value"
	return fault
}

// TestFile returns the file that keeps the comparisons of some go blocks, which share a generated
// file, and its path. Its content is nil if none of them asks for one. header is its first line.
func (s *Sources) TestFile(header string, blocks []*config.GoBlock) (path string, content []byte, err error) {
	for _, folder := range slices.Sorted(maps.Keys(s.packages)) {
		p := s.packages[folder]
		var jobs []*load.Job
		found := compare.Results{}
		for _, g := range p.groups {
			if len(g.instances) == 0 {
				continue
			}
			block := g.instances[0].spec.Go
			if !slices.Contains(blocks, block) || !block.Test {
				continue
			}
			if g.job.StandAlone {
				fault := diag.New("BadUsage", "a file that stands alone has no original beside it for a test").
					Try("leave test out, or generate the file into the source package")
				return "", nil, placed(problem.Invalid.Wrap(fault), block.Place("test"))
			}
			jobs, found[g.job] = append(jobs, g.job), g.compared
		}
		if len(jobs) > 0 {
			content, err = compare.TestFile(p.loaded, header, jobs, found)
			return gofile.TestPath(blocks[0].File), content, err
		}
	}
	return "", nil, nil
}
