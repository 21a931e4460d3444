package host

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/planner"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
)

// specsNamedFor returns the specialization that a bundle's folder is named for, or else all of them.
func specsNamedFor(dir string, specs []*config.Spec) []*config.Spec {
	dir, _ = filepath.Abs(dir)
	var longest *config.Spec
	for _, spec := range specs {
		named := strings.HasSuffix(filepath.ToSlash(dir), "/"+spec.Name)
		if named && (longest == nil || len(spec.Name) > len(longest.Name)) {
			longest = spec
		}
	}
	if longest == nil {
		return specs
	}
	return []*config.Spec{longest}
}

// A comparison found no difference between a bundle and a declaration.
type comparison struct {
	declared *declare.Declared
	// notCompared says, for each imported value that could not be made again, why not.
	notCompared map[string]string
}

// compare finds the specialization that the bundle answers, and takes its labels from that one's source.
func (in *inspection) compare(ctx context.Context, candidates []*config.Spec) error {
	found, err := in.bestOf(ctx, candidates)
	if err != nil {
		return err
	}
	spec, file := found.declared.Spec, in.verifier.options.Against.File
	in.spec = spec
	in.against = &report.Against{
		File: file, Specialization: spec.Name, Matches: len(found.notCompared) == 0,
		NotCompared: append([]string{}, slices.Sorted(maps.Keys(found.notCompared))...),
	}
	for _, name := range in.against.NotCompared {
		notCompared := diag.New("NotCompared", "could not compare the values that come from importers: %s, because %s",
			name, found.notCompared[name])
		notCompared.Place = spec.Place("static", name)
		in.doubt(notCompared.Try("verify where the importer's files are; it runs only the stock importers"))
	}
	for _, path := range append(filesOf(spec), file) {
		if folder.Inside(in.verifier.options.Bundle, path) {
			in.doubt(diag.New("DeclaredByBundle",
				"%s lies inside the bundle, so whoever made the bundle could have written it", path).
				Try("compare with your own copy"))
		}
	}
	source := *found.declared.Source
	source.Names = source.NamesFor(spec.Title, nil)
	in.source, in.labels = &source, declaredLabels
	return nil
}

// bestOf returns the first specialization that the bundle is shown to answer, or else the first that it may answer.
// Those with the bundle's own title are tried first.
func (in *inspection) bestOf(ctx context.Context, candidates []*config.Spec) (*comparison, error) {
	var titled, others []*config.Spec
	for _, spec := range candidates {
		if spec.Title == in.source.Names.Title {
			titled = append(titled, spec)
		} else {
			others = append(others, spec)
		}
	}
	var partial *comparison
	for _, spec := range slices.Concat(titled, others) {
		found, err := in.compareWith(ctx, spec)
		switch {
		case problem.ClassOf(err) == problem.Refused && len(candidates) > 1:
			continue
		case err != nil:
			return nil, err
		case len(found.notCompared) == 0:
			return found, nil
		}
		partial = cmp.Or(partial, found)
	}
	if partial != nil {
		return partial, nil
	}
	return nil, problem.Refused.Wrap(diag.New("NoSuchDeclaration",
		"the bundle answers none of the %d specializations of %s", len(candidates), in.verifier.options.Against.File).
		Try("do not deploy it; --only NAME shows how it differs from one"))
}

// compareWith refuses if the bundle differs from a specialization. It runs importers only once all else agrees.
func (in *inspection) compareWith(ctx context.Context, spec *config.Spec) (*comparison, error) {
	declared, err := in.verifier.declare(ctx, spec)
	if err != nil {
		return nil, err
	}
	if err := in.checkAnswers(declared); err != nil {
		return nil, err
	}
	found := &comparison{declared: declared, notCompared: map[string]string{}}
	importable := map[string]config.Input{}
	var importers []*config.Stage
	for _, name := range slices.Sorted(maps.Keys(spec.Imported)) {
		stages := planner.StagesFor(spec.Imported[name], spec.Importers)
		if why := in.verifier.whyNotImport(spec.Imported[name], stages); why != "" {
			found.notCompared[name] = why
			continue
		}
		importable[name] = spec.Imported[name]
		for _, stage := range stages {
			if !slices.Contains(importers, stage) {
				importers = append(importers, stage)
			}
		}
	}
	if len(importable) == 0 {
		return found, nil
	}
	graph, err := in.verifier.catalog.ImportGraph(importers, importable)
	if err != nil {
		return nil, err
	}
	if _, err := in.verifier.runImporters(ctx, graph, importable, declared); err != nil {
		return nil, declared.Locate(err)
	}
	return found, in.checkAnswers(declared)
}

func (in *inspection) checkAnswers(d *declare.Declared) error {
	nameOf := func(position int) string { return d.Params[position].Name }
	for _, validator := range in.Validators {
		if err := bundle.CheckAnswer(validator, in.Files, d.Question(), nameOf); err != nil {
			return d.Locate(err)
		}
	}
	return nil
}

// whyNotImport says why a value cannot be made again by the stages that give it, or returns "".
func (v *verifier) whyNotImport(value config.Input, stages []*config.Stage) string {
	inputs := []config.Input{value}
	for _, stage := range stages {
		name := stage.Plugin()
		if !planner.IsStock(name, v.file.Plugins[name]) || !v.catalog.Provider(name).Stock {
			return "plugin " + name + " is not a stock one"
		}
		for _, port := range slices.Sorted(maps.Keys(stage.Inputs)) {
			inputs = append(inputs, stage.Inputs[port])
		}
	}
	for _, input := range inputs {
		if input.File == "" {
			continue
		}
		if _, err := os.Stat(input.File); errors.Is(err, fs.ErrNotExist) {
			return input.File + " is absent"
		}
	}
	return ""
}

// filesOf lists the files that a specialization names.
func filesOf(spec *config.Spec) []string {
	files := []string{spec.Source, spec.StaticFile}
	for _, input := range spec.Imported {
		files = append(files, input.File)
	}
	for _, stage := range spec.Importers {
		for _, input := range stage.Inputs {
			files = append(files, input.File)
		}
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return file == "" })
}
