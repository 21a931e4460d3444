package host

import (
	"github.com/nauxflow/nauxflow/host/internal/gotarget"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// finishOutput writes or checks a file and its test, and reports on them.
func (g *generation) finishOutput(out *output) []*report.GoFile {
	file := report.NewGoFile(out.blocks[0].File)
	out.verdict.addTo(file)
	for _, block := range out.blocks {
		file.Functions = append(file.Functions, block.Func)
	}
	if out.content == nil {
		file.Finish(gotarget.Skipped, out.err)
		return []*report.GoFile{file}
	}

	test := report.NewGoFile(gofile.TestPath(file.Path))
	testContent, err := g.testFile(out)
	if err == nil && testContent != nil && !g.check {
		err = problem.Invalid.Wrap(gotarget.CheckReplaceable(test.Path))
	}
	if err != nil {
		file.Finish(gotarget.Skipped, err)
		return []*report.GoFile{file}
	}
	file.Finish(gotarget.Update(file.Path, out.content, g.check))
	if testContent == nil && !gotarget.IsGenerated(test.Path) || file.Class == problem.Failed {
		return []*report.GoFile{file}
	}
	test.Finish(gotarget.Update(test.Path, testContent, g.check))
	return []*report.GoFile{file, test}
}
