package generate

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/gotarget"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// printOutputs prints each file whose specializations were all admitted. The files of a package
// share declarations, so if one fails, the others are printed again beside its older self.
func (g *Generation) printOutputs(ctx context.Context) {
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
func (g *Generation) printPackage(ctx context.Context, folder string, outputs []*output) (*output, error) {
	var replaced []string
	wantedName := ""
	for _, out := range outputs {
		name := filepath.Base(out.path)
		replaced = append(replaced, gofile.WithCompanions(name)...)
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

func (g *Generation) printOutput(ctx context.Context, out *output, target *gotarget.Package) error {
	shownPath := out.blocks[0].File
	if err := gotarget.CheckReplaceable(shownPath); err != nil && !g.options.Check {
		return mistakeAt(out.blocks[0].Place("file"), problem.Diagnostics(err)[0])
	}
	out.language = gofile.LanguageConstraint(target.GoVersion)
	request := &gofile.Request{
		Package: target.Name, Declared: target.Declared, About: g.about(out), Doc: g.packageDoc(out),
	}
	for _, block := range out.blocks {
		function := g.functionOf(out, block)
		if err := claimNames(target, block, function); err != nil {
			return err
		}
		request.Functions = append(request.Functions, function)
	}
	if err := g.printOtherBuilds(ctx, out, request); err != nil {
		return err
	}
	var err error
	if out.content, err = g.printFile(ctx, out, request); err == nil {
		target.Add(filepath.Base(out.path), out.content)
	}
	return err
}

func (g *Generation) functionOf(out *output, block *config.GoBlock) gofile.Function {
	function := gofile.Function{Name: block.Func, Keyed: block.Keyed}
	for _, spec := range out.specs {
		if spec.Go != block {
			continue
		}
		program := g.programs[spec]
		if instance := g.tools.Sources.Instance(spec); instance != nil {
			loaded, job := instance.Loaded()
			if function.Programs == nil {
				function.Doc, function.Sources = docOf(loaded, job), sourcesOf(job)
			}
			program = forCommit(program, loaded, job)
		}
		if block.NoLines {
			program.Lines = gofile.Lines{}
		}
		function.Programs = append(function.Programs, program)
	}
	return function
}

// printFile has the stock printer print an output's file, or one of its companions.
func (g *Generation) printFile(ctx context.Context, out *output, request *gofile.Request) ([]byte, error) {
	confined := *request
	confined.Constraint = gofile.Both(out.language, request.Constraint)
	printed, err := g.tools.Print(ctx, confined.Encode())
	if err != nil {
		return nil, problem.Rewrite(err, func(d *diag.Diagnostic) { d.Place = out.blocks[0].Place("file") })
	}
	return printed, nil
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
func (g *Generation) packageDoc(out *output) string {
	var paragraphs []string
	for _, block := range out.blocks {
		paragraphs = append(paragraphs, block.Doc)
	}
	for _, spec := range out.specs {
		if instance := g.tools.Sources.Instance(spec); instance != nil && !spec.Go.Keyed {
			paragraphs = append(paragraphs, instance.Doc...)
		}
	}
	return strings.Join(paragraphs, "\n\n")
}
