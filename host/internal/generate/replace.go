package generate

import (
	"context"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/gate"
	"github.com/nauxflow/nauxflow/host/internal/gobuild"
	"github.com/nauxflow/nauxflow/host/internal/gosource"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/internal/gocommand"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/lazy"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/swap"
)

// This file generates the functions that take the place of their originals. Each has a file of its own, which is
// never written: it goes in an overlay, for one build.

// A Build is the one that functions are replaced in. The zero value is a plain `go build` on this machine.
type Build struct {
	load.Options
	// Target is nil for the build that the source is loaded in.
	Target   *gobuild.Target
	TrimPath bool
	// Timed times every function that has samples. Otherwise only min_gain asks for that.
	Timed bool
}

// Swapped is one package, with as many functions replaced as can be.
type Swapped struct {
	// Reports has one for each specialization of the package.
	Reports []*report.Replacement
	// Files are to be laid over the module, by their paths.
	Files map[string][]byte
	// Opened are the paths that the package looked at while the folded variables got their values.
	Opened []string
}

// ByPackage groups specializations by their source, and keeps their order.
func ByPackage(specs []*config.Spec) (packages [][]*config.Spec) {
	positions := map[string]int{}
	for _, spec := range specs {
		source := folder.RealPath(spec.Source)
		if _, isKnown := positions[source]; !isKnown {
			positions[source], packages = len(packages), append(packages, nil)
		}
		packages[positions[source]] = append(packages[positions[source]], spec)
	}
	return packages
}

// A Replacing is the functions that one run replaces.
type Replacing struct {
	generation *Generation
	build      Build
	packages   [][]*config.Spec
	reports    map[*config.Spec]*report.Replacement
	// printed has the file of each function that may still be replaced, by its absolute path.
	printed map[string][]byte
}

// ChooseReplacing gives each of some specializations with replace set a function to generate. It must come before
// they are planned.
func ChooseReplacing(specs []*config.Spec, build Build) *Replacing {
	r := &Replacing{
		generation: &Generation{programs: map[*config.Spec]gofile.Program{}}, build: build, packages: ByPackage(specs),
		reports: map[*config.Spec]*report.Replacement{}, printed: map[string][]byte{},
	}
	for _, specs := range r.packages {
		for i, spec := range specs {
			function, file := swap.Names(spec.Entry, i)
			file, _ = filepath.Abs(filepath.Join(spec.Source, file))
			spec.GenerateAs(function, file)
		}
	}
	skipBundledGo(specs)
	return r
}

// Do returns a result for each group that [ByPackage] gives. It prints nothing.
func (r *Replacing) Do(ctx context.Context, tools Tools) ([]*Swapped, error) {
	r.generation.tools, tools.Sources.Options = tools, r.build.Options
	specialized := map[string]*report.Specialization{}
	for _, s := range tools.Specialize(ctx, r.generation.keepProgram).Specializations {
		specialized[s.Name] = s
	}
	for _, spec := range slices.Concat(r.packages...) {
		r.print(ctx, spec, specialized[spec.Name])
	}
	r.compare(ctx)
	var results []*Swapped
	for _, specs := range r.packages {
		swapped, err := r.swap(ctx, specs)
		if err != nil {
			return nil, err
		}
		results = append(results, swapped)
	}
	return results, context.Cause(ctx)
}

// print starts a function's report, and prints its file if it was admitted and is right in this build.
func (r *Replacing) print(ctx context.Context, spec *config.Spec, s *report.Specialization) {
	r.reports[spec] = &report.Replacement{
		Name: spec.Name, Entry: spec.Entry, Status: report.Replaced,
		Warnings: s.Warnings, Assumed: s.Assumed, Nodes: s.Nodes, Reach: s.Reach,
	}
	if s.Class != problem.None {
		r.giveUp(spec, s.Class.Wrap(s.Diagnostics))
		if s.Rejected {
			r.reports[spec].Status = report.Stopped
		}
		return
	}
	instance := r.generation.tools.Sources.Instance(spec)
	if instance.KeepsEntry() {
		r.giveUp(spec, problem.Refused.Wrap(diag.New(gosource.CodeNotSpecialized, "no faster form was found").
			Try("remove the block; docs/r1.md says when unrolling does not pay")))
		return
	}
	if builds := instance.Builds(); r.build.Target != nil && !r.build.Target.Meets(builds.Right.String()) {
		r.giveUp(spec, problem.Refused.Wrap(diag.New("OtherBuilds", "it depends on the build, since %s",
			strings.Join(builds.Reasons, "; ")).Try("see docs/go-builds.md")))
		return
	}
	loaded, job := instance.Loaded()
	program := forBuild(r.generation.programs[spec], loaded, job, r.build.TrimPath)
	request := &gofile.Request{
		Package: loaded.Name(), Declared: declaredIn(loaded),
		Constraint: gofile.LanguageConstraint(loaded.Sources[len(loaded.Sources)-1].GoVersion),
		Functions:  []gofile.Function{{Name: spec.Go.Func, Programs: []gofile.Program{program}}},
	}
	content, err := r.generation.printFile(ctx, &output{blocks: []*config.GoBlock{spec.Go}}, request)
	if err != nil {
		r.giveUp(spec, err)
		return
	}
	r.printed[spec.Go.File] = content
	r.reports[spec].SplitsLoop = partOfLoop().Match(content)
}

// declaredIn returns the names that a package declares, in any build and in its own tests.
func declaredIn(loaded *load.Package) gofile.Declared {
	declared := gofile.Declared{}
	for _, path := range loaded.Root.GoFiles {
		declared.Add(loaded.Texts[path])
	}
	for _, file := range loaded.Sources[len(loaded.Sources)-1].Unbuilt {
		declared.Add(file.Text)
	}
	return declared
}

func (r *Replacing) compare(ctx context.Context) {
	specs := slices.Concat(r.packages...)
	timed := r.build.Timed || slices.ContainsFunc(specs, func(spec *config.Spec) bool { return spec.MinGain > 0 })
	comparisons := r.generation.tools.Sources.Compare(ctx, r.printed, timed)
	for _, spec := range specs {
		comparison := comparisons[spec.Go]
		if comparison.Found != nil {
			r.reports[spec].Measured = measured(spec.Go.Func, comparison)
		}
		if comparison.Err != nil {
			r.giveUp(spec, comparison.Err)
		} else if comparison.Found == nil && r.printed[spec.Go.File] != nil {
			r.giveUp(spec, problem.Refused.Wrap(diag.New("NothingCompared", "it was not compared with the original")))
		}
	}
}

// swap puts each function of one package that is still printed in its original's place.
func (r *Replacing) swap(ctx context.Context, specs []*config.Spec) (*Swapped, error) {
	sources, result := r.generation.tools.Sources, &Swapped{}
	var loaded *load.Package
	var functions []swap.Function
	specOf := map[*load.Job]*config.Spec{}
	for _, spec := range specs {
		result.Reports = append(result.Reports, r.reports[spec])
		if r.printed[spec.Go.File] == nil {
			continue
		}
		function := swap.Function{Generated: r.printed[spec.Go.File]}
		loaded, function.Job = sources.Instance(spec).Loaded()
		functions, specOf[function.Job] = append(functions, function), spec
		opened, err := sources.Opened(ctx, spec)
		if err != nil {
			return nil, err
		}
		result.Opened = append(result.Opened, opened...)
	}
	if functions == nil {
		return result, nil
	}
	swapped, err := swap.Package(loaded, functions, r.build.TrimPath)
	if err != nil {
		return nil, err
	}
	for job, err := range swapped.Refused {
		r.giveUp(specOf[job], problem.Refused.Wrap(err))
	}
	result.Files = swapped.Files
	return result, nil
}

// giveUp says why a function is not replaced, and whether that fails the build.
func (r *Replacing) giveUp(spec *config.Spec, err error) {
	delete(r.printed, spec.Go.File)
	outcome := r.reports[spec]
	outcome.Status, outcome.Class, outcome.Diagnostics = report.Left, problem.ClassOf(err), problem.Diagnostics(err)
	stops := func(d diag.Diagnostic) bool {
		if d.Code == "UnknownEntry" {
			return !isInSomeBuild(spec)
		}
		return slices.Contains([]diag.Code{"Differs", gate.CodeUnvalidated, "UnknownVariable", "BadSamples"}, d.Code)
	}
	if outcome.Class == problem.Failed || slices.ContainsFunc(outcome.Diagnostics, stops) {
		outcome.Status = report.Stopped
	}
}

// isInSomeBuild reports whether any Go file of the source declares the entry. If none does, its name is a mistake.
func isInSomeBuild(spec *config.Spec) bool {
	paths, _ := gocommand.Overlay{}.Files(spec.Source)
	return slices.ContainsFunc(paths, func(path string) bool {
		if filepath.Ext(path) != ".go" {
			return false
		}
		file, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		return file != nil && load.Declaration(file, spec.Entry) != nil
	})
}

// partOfLoop matches the printer's name for a function that holds a part of a loop.
var partOfLoop = lazy.Pattern(`(?m)^func \w+_f\d+Part\d+\(`)
