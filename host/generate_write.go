package host

import (
	"github.com/nauxflow/nauxflow/host/internal/gotarget"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// finishOutput writes or checks a file and its companions, and reports on them. The file itself comes first.
func (g *generation) finishOutput(out *output) []*report.GoFile {
	main := report.NewGoFile(out.blocks[0].File)
	out.verdict.addTo(main)
	for _, block := range out.blocks {
		main.Functions = append(main.Functions, block.Func)
	}
	if out.content == nil {
		main.Finish(gotarget.Skipped, out.err)
		return []*report.GoFile{main}
	}
	test, err := g.testFile(out)
	if err != nil {
		main.Finish(gotarget.Skipped, err)
		return []*report.GoFile{main}
	}

	files := []*gotarget.File{
		{Path: main.Path, Content: out.content},
		{Path: gofile.OtherPath(main.Path), Content: out.builds.other},
		{Path: gofile.TestPath(main.Path), Content: test},
	}
	if g.check {
		gotarget.Check(files)
	} else {
		gotarget.Update(files)
	}
	main.Finish(files[0].Status, files[0].Err)
	return append([]*report.GoFile{main}, reportsOf(files[1:])...)
}

// reportsOf reports on each file that there is something to say about.
func reportsOf(files []*gotarget.File) (reports []*report.GoFile) {
	for _, file := range files {
		if file.Status != "" {
			r := report.NewGoFile(file.Path)
			r.Finish(file.Status, file.Err)
			reports = append(reports, r)
		}
	}
	return reports
}
