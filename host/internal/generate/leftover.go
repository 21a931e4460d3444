package generate

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/gotarget"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
)

// A leftover is a generated file whose go block is gone. It could clash with what takes its place, so it is set
// aside before any package is read. It is removed only if every file was generated, and is otherwise put back.

// findLeftovers adds to the file a warning of each generated file that it cannot judge. With --only it finds none.
func findLeftovers(file *config.File, o Options) []*gotarget.Leftover {
	if o.Partial {
		return nil
	}
	wanted := gotarget.Wanted{Pipeline: folder.RealPath(o.File)}
	for _, block := range file.GoBlocks {
		wanted.Paths = append(wanted.Paths, block.File)
		if block.Varies {
			wanted.Varying = append(wanted.Varying, block.Title)
		}
	}
	leftovers, unattributed := wanted.Leftovers()
	for _, path := range unattributed {
		file.Warnings = append(file.Warnings, diag.New("UnknownOrigin",
			"an older nauxflow generated %s, and no go block here names it", o.shown(path)).
			Try("generate it again with its own pipeline file; or delete it, if its go block is gone"))
	}
	return leftovers
}

// HasLeftovers reports whether a pipeline file has generated a file that none of its go blocks names any more.
func HasLeftovers(file *config.File, o Options) bool {
	return findLeftovers(&config.File{GoBlocks: file.GoBlocks}, o) != nil
}

// shown returns a real path as the user would write it, by way of the pipeline file's folder.
func (o Options) shown(path string) string {
	relative, err := filepath.Rel(filepath.Dir(folder.RealPath(o.File)), path)
	if err != nil {
		return path
	}
	return filepath.Join(filepath.Dir(o.File), relative)
}

func (g *Generation) setLeftoversAside() error {
	if g.options.Check {
		return nil
	}
	for _, leftover := range g.leftovers {
		if err := leftover.SetAside(); err != nil {
			return err
		}
	}
	return nil
}

func (g *Generation) putLeftoversBack() {
	for _, leftover := range g.leftovers {
		leftover.PutBack()
	}
}

// finishFiles writes or checks every output, and then settles the leftovers.
func (g *Generation) finishFiles(ctx context.Context) []*report.GoFile {
	failed := slices.ContainsFunc(g.outputs, func(out *output) bool { return out.content == nil })
	files := []*report.GoFile{}
	for _, out := range g.outputs {
		if failed && out.content != nil {
			g.holdBack(out)
		}
		files = append(files, g.finishOutput(ctx, out)...)
	}
	wasSkipped := func(file *report.GoFile) bool { return file.Status == gotarget.Skipped }
	if slices.ContainsFunc(files, wasSkipped) {
		return files
	}
	for _, leftover := range g.leftovers {
		files = append(files, g.finishLeftover(leftover))
	}
	return files
}

// holdBack keeps an output from being written beside a leftover that is to stay. The two may declare the same names.
func (g *Generation) holdBack(out *output) {
	for _, leftover := range g.leftovers {
		if filepath.Dir(leftover.Path) == filepath.Dir(folder.RealPath(out.path)) {
			held := diag.New("LeftOver", "%s could clash with %s, which is removed only once every file is generated",
				out.blocks[0].File, g.options.shown(leftover.Path)).Try("mend the other errors, or delete that file")
			out.content, out.err = nil, problem.Refused.Wrap(held)
			return
		}
	}
}

func (g *Generation) finishLeftover(leftover *gotarget.Leftover) *report.GoFile {
	file := report.NewGoFile(g.options.shown(leftover.Path))
	if g.options.Check {
		stale := diag.New("StaleGo", "%s is left over: no go block of %s names it", file.Path, g.options.File).
			Try("run nauxflow generate without --check, which removes it")
		file.Finish(gotarget.Stale, problem.Refused.Wrap(stale))
	} else if err := leftover.Remove(); err != nil {
		file.Finish(gotarget.Skipped, err)
	} else {
		file.Finish(gotarget.Removed, nil)
	}
	return file
}
