package host

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/gosource"
	"github.com/nauxflow/nauxflow/host/internal/gotarget"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/sdk"
)

// An output is one Go file, and all that goes in it.
type output struct {
	// path is absolute.
	path   string
	blocks []*config.GoBlock
	specs  []*config.Spec

	// content is nil if there is none to write: a specialization was not admitted, or err is set.
	content  []byte
	err      error
	warnings diag.List
	compared []string
}

// outputsOf returns a file's outputs, in order of path.
func outputsOf(file *config.File) []*output {
	byPath, byBlock := map[string]*output{}, map[*config.GoBlock]*output{}
	for _, block := range file.GoBlocks {
		path, _ := filepath.Abs(block.File)
		if byPath[path] == nil {
			byPath[path] = &output{path: path}
		}
		byPath[path].blocks = append(byPath[path].blocks, block)
		byBlock[block] = byPath[path]
	}
	for _, spec := range file.Specs {
		if out := byBlock[spec.Go]; out != nil {
			out.specs = append(out.specs, spec)
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *output) int { return cmp.Compare(a.path, b.path) })
}

func (out *output) holds(spec *config.Spec) bool { return slices.Contains(out.blocks, spec.Go) }

// checkBlocks finds the mistakes that need no run.
func (out *output) checkBlocks() error {
	for _, block := range out.blocks {
		i := slices.IndexFunc(out.specs, func(spec *config.Spec) bool { return spec.Go == block })
		if i < 0 {
			return mistakeAt(block.Place("func"), diag.New("NothingToGenerate",
				"the for_each of %s has no keys, so %s has no signature", block.Title, block.Func).
				Try("check the folder or the list that for_each reads"))
		}
		if block.Test && !out.specs[i].IsGo {
			return mistakeAt(block.Place("test"), diag.New("BadUsage",
				"test compares with an original Go function, and %s has none", block.Title).Try("leave test out"))
		}
	}
	return nil
}

// printOutputs prints each file whose specializations were all admitted. The files of a package
// share declarations, so if one fails, the others are printed again beside its older self.
func (g *generation) printOutputs(ctx context.Context) {
	byFolder := map[string][]*output{}
	for _, out := range g.outputs {
		isMissing := func(spec *config.Spec) bool { return g.programs[spec].Core == nil }
		if !slices.ContainsFunc(out.specs, isMissing) {
			byFolder[filepath.Dir(out.path)] = append(byFolder[filepath.Dir(out.path)], out)
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		for outputs := byFolder[folder]; len(outputs) > 0; {
			failed, err := g.printPackage(ctx, folder, outputs)
			if err == nil {
				break
			}
			failed.content, failed.err = nil, err
			outputs = slices.DeleteFunc(outputs, func(out *output) bool { return out == failed })
		}
	}
}

// printPackage prints the outputs of one folder, up to the first that fails.
func (g *generation) printPackage(ctx context.Context, folder string, outputs []*output) (*output, error) {
	var replaced []string
	wantedName := ""
	for _, out := range outputs {
		replaced = append(replaced, filepath.Base(out.path))
		for _, block := range out.blocks {
			wantedName = cmp.Or(wantedName, block.Package)
		}
	}
	target, err := gotarget.ReadPackage(folder, wantedName, replaced)
	if err != nil {
		return outputs[0], problem.Invalid.Wrap(err)
	}
	for _, out := range outputs {
		if err := g.printOutput(ctx, out, target); err != nil {
			return out, err
		}
	}
	return nil, nil
}

func (g *generation) printOutput(ctx context.Context, out *output, target *gotarget.Package) error {
	shownPath := out.blocks[0].File
	if err := gotarget.CheckReplaceable(shownPath); err != nil && !g.check {
		return mistakeAt(out.blocks[0].Place("file"), problem.Diagnostics(err)[0])
	}
	request := &gofile.Request{Package: target.Name, Declared: target.Declared, Doc: g.packageDoc(out)}
	for _, block := range out.blocks {
		function := gofile.Function{Name: block.Func, Keyed: block.Keyed}
		for _, spec := range out.specs {
			if spec.Go == block {
				function.Programs = append(function.Programs, g.programs[spec])
			}
		}
		if err := claimNames(target, block, function); err != nil {
			return err
		}
		request.Functions = append(request.Functions, function)
	}
	encoded, err := request.Encode()
	if err != nil {
		return err
	}
	printed, err := g.callStock(ctx, stock.PrintFile, sdk.Artifacts{"request": encoded})
	if err != nil {
		return problem.Rewrite(err, func(d *diag.Diagnostic) { d.Place = out.blocks[0].Place("file") })
	}
	out.content = printed["go"]
	target.Add(filepath.Base(out.path), out.content)
	return nil
}

// claimNames checks a go block against the package that it is to join.
func claimNames(target *gotarget.Package, block *config.GoBlock, function gofile.Function) error {
	if block.Package != "" && block.Package != target.Name {
		return mistakeAt(block.Place("package"), diag.New("WrongPackage",
			"the other Go files of %s are in package %s", filepath.Dir(block.File), target.Name).
			Try("leave package out, or put the file in a folder of its own"))
	}
	for _, name := range function.Exports() {
		if owner := target.Claim(name, filepath.Base(block.File)); owner != "" {
			return mistakeAt(block.Place("func"), diag.New("GoNameTaken", "%s is already declared, in %s", name, owner).
				Try("choose another func; or delete that file, if an older go block left it"))
		}
	}
	return nil
}

// packageDoc returns what the go blocks, and the static values of a Go source with no keys, have to say.
func (g *generation) packageDoc(out *output) string {
	var paragraphs []string
	for _, block := range out.blocks {
		paragraphs = append(paragraphs, block.Doc)
	}
	for _, spec := range out.specs {
		if instance := g.goSources.Instance(spec); instance != nil && !spec.Go.Keyed {
			paragraphs = append(paragraphs, instance.Doc...)
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

// compareWithOriginals holds each function from a Go source against its original.
func (g *generation) compareWithOriginals(ctx context.Context) {
	files := map[string][]byte{}
	for _, out := range g.outputs {
		if out.content != nil {
			files[out.path] = out.content
		}
	}
	comparisons := g.goSources.Compare(ctx, files)
	for _, out := range g.outputs {
		for _, block := range out.blocks {
			comparison := comparisons[block]
			out.warnings = append(out.warnings, comparison.Warnings...)
			if comparison.Err != nil {
				out.content, out.err = nil, problem.Join(out.err, comparison.Err)
			} else if comparison.Summary != "" {
				out.compared = append(out.compared, comparison.Summary)
			}
		}
	}
}

// finishOutput writes or checks a file and its test, and reports on them.
func (g *generation) finishOutput(out *output) []*report.GoFile {
	file := report.NewGoFile(out.blocks[0].File)
	file.Compared, file.Warnings = out.compared, append(file.Warnings, out.warnings...)
	for _, block := range out.blocks {
		file.Functions = append(file.Functions, block.Func)
	}
	if out.content == nil {
		file.Finish(gotarget.Skipped, out.err)
		return []*report.GoFile{file}
	}

	test := report.NewGoFile(gosource.TestPath(file.Path))
	_, testContent, err := g.goSources.TestFile(gofile.FileHeader, out.blocks)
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
