package generate

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/gotarget"
	"github.com/nauxflow/nauxflow/host/internal/memo"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/internal/gocommand"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// A generation that succeeded is remembered under a key, which covers the inputs that are known beforehand. Beside it
// is what the run found out that it depends on, and the files that it left. While all that is unchanged, another run
// would do nothing but print the same report.

// A remembered generation left every file up to date.
type remembered struct {
	Report *report.Generation
	// Timed says that min_gain was enforced, which --check leaves out.
	Timed bool
}

// A recollection is what one generation needs in order to be remembered.
type recollection struct {
	// key is nil if it is not to be.
	key   *canon.Hash
	began time.Time
	// opened are the paths that the user's Go looked at, and watched those that the tests for stale files consider.
	opened, watched []string
	// left has the generated files and their companions.
	left memo.Seen
}

func (g *Generation) watch(paths ...string) {
	g.recollection.watched = append(g.recollection.watched, paths...)
}

// recall returns the report of an earlier run with the same inputs, or nil.
func (g *Generation) recall(ctx context.Context) *report.Generation {
	g.recollection = recollection{began: time.Now(), left: memo.Seen{}}
	if g.tools.Memo == nil || g.leftovers != nil {
		return nil
	}
	g.recollection.key = g.key(ctx)
	var earlier remembered
	if g.recollection.key == nil || !g.tools.Memo.Get(*g.recollection.key, &earlier) {
		return nil
	}
	if !earlier.Timed && !g.options.Check {
		return nil
	}
	wasRemoved := func(file *report.GoFile) bool { return file.Status == gotarget.Removed }
	earlier.Report.Files = slices.DeleteFunc(earlier.Report.Files, wasRemoved)
	for _, file := range earlier.Report.Files {
		file.Status = gotarget.Unchanged
		for _, function := range file.Measured {
			if g.options.Check {
				function.Gain = nil
			}
		}
	}
	return earlier.Report
}

// key returns nil if a Go source cannot be read, which loading it will report.
func (g *Generation) key(ctx context.Context) *canon.Hash {
	declared, files := g.file.Inputs(g.Specs())
	generated := g.generatedPaths()
	for _, out := range g.outputs {
		beside, _ := gocommand.Overlay{}.Files(filepath.Dir(out.path))
		files = append(files, slices.DeleteFunc(beside, func(path string) bool {
			return filepath.Ext(path) != ".go" || slices.Contains(generated, path)
		})...)
	}
	sources := map[string]canon.Hash{}
	for _, spec := range g.Specs() {
		if _, isDone := sources[spec.Source]; spec.IsGo && !isDone {
			digest, err := load.Digest(ctx, spec.Source, load.Options{}, load.Ignored{Files: generated})
			if err != nil {
				return nil
			}
			sources[spec.Source] = digest
		}
	}
	here, _ := os.Getwd()
	return new(g.tools.Memo.Key("generate", here, folder.RealPath(g.options.File),
		declared, g.file.Warnings, memo.See(files...), sources))
}

// generatedPaths lists the paths that the generation may write, but for those that hold a file of the user's.
func (g *Generation) generatedPaths() (paths []string) {
	for _, out := range g.outputs {
		paths = append(paths, gofile.WithCompanions(out.path)...)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return gotarget.CheckReplaceable(path) != nil })
}

// remember keeps the report of a run that succeeded, unless an input was saved while it ran.
func (g *Generation) remember(ctx context.Context, result *report.Generation) {
	r := g.recollection
	if r.key == nil {
		return
	}
	seen, isSteady := memo.SeeSince(r.began, slices.Concat(r.opened, rulesFor(r.watched))...)
	if again := g.key(ctx); !isSteady || again == nil || *again != *r.key {
		return
	}
	maps.Copy(seen, r.left)
	_ = g.tools.Memo.Put(*r.key, seen, remembered{result, !g.options.Check}) // the run has warned of a bad cache
}

// rulesFor lists the files that could say that git ignores one of some paths, or which project it is in.
func rulesFor(paths []string) []string {
	rules := map[string]bool{}
	for _, path := range paths {
		for dir := filepath.Dir(folder.RealPath(path)); !rules[filepath.Join(dir, "go.mod")]; dir = filepath.Dir(dir) {
			rules[filepath.Join(dir, "go.mod")], rules[filepath.Join(dir, ".gitignore")] = true, true
		}
	}
	return slices.Collect(maps.Keys(rules))
}
