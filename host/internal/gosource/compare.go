package gosource

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/goload"
)

// A Comparison is how the function of one go block fared against its original.
type Comparison struct {
	// Err says why its file must not be written.
	Err error
	// Summary says what was compared.
	Summary  string
	Warnings diag.List
}

// Compare holds the functions in some generated files, given by their paths, against their
// originals, with one build for each package. A block of another kind of source has no result.
func (s *Sources) Compare(ctx context.Context, files map[string][]byte) map[*config.GoBlock]Comparison {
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
		if err == nil {
			err = p.loaded.Compare(ctx, runner, own)
		}
		for _, g := range groups {
			results[g.instances[0].spec.Go] = g.comparison(err)
		}
	}
	return results
}

func (g *group) comparison(err error) Comparison {
	found, spec := g.job.Comparison, g.instances[0].spec
	if found.Err != nil {
		err = found.Err
	}
	if err != nil {
		return Comparison{Err: placed(classified(err), spec.Place("entry"))}
	}
	result := Comparison{Summary: fmt.Sprintf("%s agrees with %s on %s, which gave %s",
		g.job.Func, g.job.Entry, text.Count(found.Calls, "input"), text.Count(found.Outcomes, "distinct result"))}
	if found.Tame {
		result.Summary += " (with small numbers only: the original does not finish on large ones)"
	}
	if found.Untried != "" {
		warning := diag.New("NotCompared", "on generated inputs %s %s, so %s was not fully compared with it",
			g.job.Entry, found.Untried, g.job.Func).Try("compare the two in a test of your own")
		warning.Place = spec.Place("entry")
		result.Warnings = diag.List{warning}
	}
	return result
}

// TestFile returns the file that keeps the comparisons of some go blocks, which share a generated
// file, and its path. Its content is nil if none of them asks for one. header is its first line.
func (s *Sources) TestFile(header string, blocks []*config.GoBlock) (path string, content []byte, err error) {
	for _, folder := range slices.Sorted(maps.Keys(s.packages)) {
		p := s.packages[folder]
		var jobs []*goload.Job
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
			jobs = append(jobs, g.job)
		}
		if len(jobs) > 0 {
			content, err = p.loaded.TestFile(header, jobs)
			return gofile.TestPath(blocks[0].File), content, err
		}
	}
	return "", nil, nil
}
