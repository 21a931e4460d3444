package generate

import (
	"context"
	"maps"

	"github.com/nauxflow/nauxflow/host/internal/gotarget"
	"github.com/nauxflow/nauxflow/host/internal/memo"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// finishOutput writes or checks a file and its companions, and reports on them. The file itself comes first.
func (g *Generation) finishOutput(ctx context.Context, out *output) []*report.GoFile {
	main := report.NewGoFile(out.blocks[0].File)
	out.verdict.addTo(main)
	for _, block := range out.blocks {
		main.Functions = append(main.Functions, block.Func)
	}
	if out.content == nil {
		main.Finish(gotarget.Skipped, out.err)
		return []*report.GoFile{main}
	}
	files, err := g.filesOf(ctx, out)
	if err != nil {
		main.Finish(gotarget.Skipped, err)
		return []*report.GoFile{main}
	}
	if g.options.Check {
		gotarget.Check(files)
	} else {
		gotarget.Update(files)
	}
	maps.Copy(g.recollection.left, memo.See(gofile.WithCompanions(out.path)...))
	main.Finish(files[0].Status, files[0].Err)
	return append([]*report.GoFile{main}, reportsOf(files[1:])...)
}

// filesOf returns an output's file and then its companions, each with its origin.
func (g *Generation) filesOf(ctx context.Context, out *output) ([]*gotarget.File, error) {
	origin, path := g.originOf(out), out.blocks[0].File
	otherPath := gofile.OtherPath(path)
	out.content, out.builds.other = origin.Stamp(path, out.content), origin.Stamp(otherPath, out.builds.other)
	tests, err := g.testFiles(ctx, out)
	if err != nil {
		return nil, err
	}
	companions := []*gotarget.File{{Path: otherPath, Content: out.builds.other}}
	for _, testPath := range []string{gofile.TestPath(path), gofile.SecondTestPath(path)} {
		test := &gotarget.File{Path: testPath, Content: origin.Stamp(testPath, tests[testPath])}
		companions = append(companions, test)
	}
	companions, err = g.ownCompanions(out, companions)
	return append([]*gotarget.File{{Path: path, Content: out.content}}, companions...), err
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
