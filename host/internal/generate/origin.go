package generate

import (
	"path/filepath"
	"slices"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/gotarget"
)

// originOf returns what an output's files say that they were made from.
func (g *Generation) originOf(out *output) gotarget.Origin {
	origin := gotarget.Origin{Pipeline: folder.RealPath(g.options.File)}
	for _, block := range out.blocks {
		origin.Titles = append(origin.Titles, block.Title)
	}
	// A pipeline file may be a tool that is kept elsewhere, and is told where to write. The way back
	// to it then differs from machine to machine.
	isTold := slices.ContainsFunc(out.blocks, func(block *config.GoBlock) bool { return block.Varies })
	if isTold && !folder.Inside(gotarget.ProjectOf(origin.Pipeline), folder.RealPath(out.path)) {
		origin.Pipeline = ""
	}
	return origin
}

// ownCompanions leaves out each companion whose path has a file that another pipeline file generated. That is a
// mistake if the companion has content.
func (g *Generation) ownCompanions(out *output, companions []*gotarget.File) (own []*gotarget.File, err error) {
	// The file itself may be passing from one pipeline file to another, and then its companions go with it.
	earlier, _ := gotarget.ReadOrigin(out.path)
	ours := []string{"", folder.RealPath(g.options.File), earlier.Pipeline}
	for _, file := range companions {
		origin, _ := gotarget.ReadOrigin(file.Path)
		if slices.Contains(ours, origin.Pipeline) {
			own = append(own, file)
		} else if file.Content != nil {
			return nil, mistakeAt(out.blocks[0].Place("file"), diag.New("GoFileTaken",
				"this would also write %s, which %s generated", file.Path, filepath.Base(origin.Pipeline)).
				Try("choose another name, or delete that file if it is no longer wanted"))
		}
	}
	return own, nil
}
