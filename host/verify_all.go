package host

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// wholeFolder verifies the bundle of each chosen specialization, and that the folder holds nothing undeclared. --out
// gets all of them, or if anything is wrong, none. generatedErr is what is wrong with the generated files.
func (v *verifier) wholeFolder(ctx context.Context, generatedErr error) *report.FolderVerification {
	result := report.NewFolderVerification(v.options.Bundle, v.options.Against.File, len(v.specs))
	var out *folder.Root
	if v.options.Out != "" && generatedErr == nil {
		out = folder.NewResults(v.options.Out)
		defer out.Close()
	}
	staged := make([]*folder.Staged, len(v.specs))
	var group errgroup.Group
	group.SetLimit(v.jobs)
	for i, spec := range v.specs {
		group.Go(func() error {
			in, err := v.inspectDeclared(ctx, spec)
			if err == nil && out != nil {
				staged[i], err = out.Stage(spec.Name, in.clean)
			}
			result.Bundles[i] = report.VerifiedBundle{
				Name: spec.Name, Class: problem.ClassOf(err),
				Diagnostics: append(diag.List{}, problem.Diagnostics(err)...),
			}
			if err == nil {
				result.Bundles[i].Verification = in.report()
			}
			return nil
		})
	}
	_ = group.Wait() // each error is in its report

	wrongPins := v.wrongPins()
	result.Warnings = report.Sentences(slices.Concat(wrongPins, v.file.Warnings))
	result.Fail(problem.Join(context.Cause(ctx), v.checkNothingLeftOver(), v.refuseIfStrict(wrongPins), generatedErr))
	for i, b := range result.Bundles {
		result.Bundles[i].ExitCode = exitCode(b.Class)
		result.Class = max(result.Class, b.Class)
	}
	if result.Class == problem.None && out != nil {
		result.Fail(v.commit(out, staged, result))
	}
	result.Finish(exitCode(result.Class))
	return result
}

// inspectDeclared verifies the bundle that a specialization should have, which must hold the files that its pipeline
// publishes and no unchecked others.
func (v *verifier) inspectDeclared(ctx context.Context, spec *config.Spec) (*inspection, error) {
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	dir := filepath.Join(v.options.Bundle, filepath.FromSlash(spec.Name))
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, problem.Refused.Wrap(diag.New("MissingBundle", "%s is declared, and %s is missing", spec.Name, dir).
			Try("produce it with `nauxflow run`"))
	}
	in, err := v.inspect(ctx, dir, []*config.Spec{spec})
	if err != nil {
		return nil, err
	}
	var faults diag.List
	for _, name := range slices.Sorted(maps.Keys(spec.Pipeline.Publish)) {
		matters := bundle.IsEvidence(name) || name == bundle.Go
		if matters && in.Files[name] == nil && !slices.Contains(in.Others, name) {
			faults = append(faults, diag.New("MissingFile", "%s lacks %s, which its pipeline publishes", dir, name).
				Try("produce it again with `nauxflow run`"))
		}
	}
	for _, name := range in.unchecked {
		_, published := spec.Pipeline.Publish[name]
		if !published && name != bundle.Go && name != bundle.Names { // --out writes those two for any pipeline
			faults = append(faults, leftOver(filepath.Join(dir, filepath.FromSlash(name)), "remove it"))
		}
	}
	return in, problem.Join(problem.Refused.Wrap(faults.Err()), v.refuseIfStrict(in.doubts))
}

func (v *verifier) checkNothingLeftOver() error {
	root := folder.NewResults(v.options.Bundle)
	found, err := root.Undeclared(namesOf(v.file.Specs))
	if err != nil {
		return text.Unreadable(v.options.Bundle, err)
	}
	var faults diag.List
	for _, name := range found.Results {
		faults = append(faults, leftOver(root.Path(name), "`nauxflow run --prune` removes it"))
	}
	for _, name := range found.Strangers {
		faults = append(faults, leftOver(root.Path(name), "remove it"))
	}
	return problem.Refused.Wrap(faults.Err())
}

func leftOver(path, hint string) diag.Diagnostic {
	return diag.New("LeftOver", "%s is left over: the pipeline file does not declare it", path).Try("%s", hint)
}

func namesOf(specs []*config.Spec) []string {
	names := make([]string, len(specs))
	for i, spec := range specs {
		names[i] = spec.Name
	}
	return names
}

// commit publishes what was staged for --out, and warns of older results there.
func (v *verifier) commit(out *folder.Root, staged []*folder.Staged, result *report.FolderVerification) error {
	for _, s := range staged {
		if err := s.Commit(); err != nil {
			return err
		}
	}
	result.Out = v.options.Out
	found, _ := out.Undeclared(namesOf(v.file.Specs)) // with no specializations there is no folder
	for _, name := range found.Results {
		result.Warnings = append(result.Warnings,
			out.Path(name)+" is an older result that is no longer declared; give --out a new folder")
	}
	return nil
}

func (h *Host) printFolderVerification(ctx context.Context, result *report.FolderVerification) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	problems := text.NewPrinter(h.Stderr)
	for _, b := range result.Bundles {
		problems.Diagnostics(b.Name, b.Diagnostics)
	}
	problems.Diagnostics("", result.Diagnostics)
	return cmp.Or(h.result(result, result.Print), reported(result.Class))
}
