package compare

import (
	"bytes"
	"context"
	"fmt"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search"
	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/trace"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// A comparisonBuild is a helper program that has the generated functions of some jobs.
type comparisonBuild struct {
	source    *load.Package
	jobs      []*load.Job
	generated map[string][]byte
	// tests are the user's test files that the samples need.
	tests   []*testSource
	tracing tracing
	results Results

	scratch, program string
	// paths has where each job's generated file is in the overlay.
	paths map[*load.Job]string
	// sites counts those of the instrumented code, and arms has those of each job's function.
	sites int
	arms  map[*load.Job][]trace.Slot
	// variables are those that the generated files name.
	variables []*types.Var
}

// A tracing says which functions of a build are instrumented.
type tracing int

const (
	// untraced functions can be timed.
	untraced tracing = iota
	generatedSide
	bothSides
)

func comparePath(p *load.Package) string { return p.HelperPath() + "/compare" }

// build makes the program, in a folder of its own.
func (b *comparisonBuild) build(ctx context.Context, scratch string) (err error) {
	if b.scratch, err = os.MkdirTemp(scratch, ""); err != nil {
		return err
	}
	b.paths, b.arms, b.sites = map[*load.Job]string{}, map[*load.Job][]trace.Slot{}, trace.LibrarySites
	h, added := b.placeGenerated()
	overlay, err := b.source.Overlay(h)
	if err != nil {
		return err
	}
	maps.Copy(overlay, added)
	if b.tracing != untraced {
		if err := b.instrument(ctx, overlay); err != nil {
			return err
		}
	}
	b.addComparers(&h)
	overlay[filepath.Join(b.source.Folder, load.HookFile)] = b.source.HookText(h)
	addComparePackages(b.source, overlay)
	for _, test := range b.tests {
		overlay[test.builtAs()] = test.text
	}
	b.program, _, err = b.source.Build(ctx, b.scratch, overlay, b.flags()...)
	return err
}

// placeGenerated returns a hook that names the generated functions, and their files by their paths in the overlay.
func (b *comparisonBuild) placeGenerated() (load.Hook, map[string][]byte) {
	p := b.source
	h, added := load.Hook{Generated: map[*load.Job]string{}}, map[string][]byte{}
	for _, job := range b.jobs {
		path, text := filepath.Join(p.Folder, filepath.Base(job.File)), b.generated[job.File]
		h.Generated[job] = job.Func
		if job.StandAlone {
			// A file that stands alone is built as a package of its own.
			name := fmt.Sprint("nauxflowAlone", slices.Index(p.Jobs, job))
			path = filepath.Join(p.Folder, load.HelperFolder, name, "generated.go")
			text = fmt.Appendf(inPackage(name, text), "\nvar NauxflowGenerated = %s\n", job.Func)
			h.Imports = append(h.Imports, fmt.Sprintf("%q", p.HelperPath()+"/"+name))
			h.Generated[job] = name + ".NauxflowGenerated"
		}
		added[path], b.paths[job] = text, path
	}
	return h, added
}

// inPackage returns a file with another package clause, and nothing before that.
func inPackage(name string, text []byte) []byte {
	fset := token.NewFileSet()
	parsed, err := parser.ParseFile(fset, "", text, parser.PackageClauseOnly)
	if err != nil {
		return slices.Clone(text) // the compiler reports it
	}
	return slices.Concat([]byte(load.LanguageLine+"package "+name), text[fset.Position(parsed.Name.End()).Offset:])
}

// addComparePackages lays a copy of package search, and of those below it, in the helper's folder.
func addComparePackages(p *load.Package, overlay map[string][]byte) {
	_ = fs.WalkDir(search.Sources, ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && name != search.SourcesFile && !strings.HasSuffix(name, "_test.go") {
			text, _ := search.Sources.ReadFile(name)
			text = bytes.ReplaceAll(text, []byte(search.ImportPath), []byte(comparePath(p)))
			path := filepath.Join(p.Folder, load.HelperFolder, "compare", name)
			overlay[path] = slices.Concat([]byte(load.LanguageLine), text)
		}
		return nil
	})
}

// flags leave out debugging information, which is slow to make for large generated files.
func (b *comparisonBuild) flags() []string {
	p := b.source
	own := []string{p.Root.PkgPath, p.HelperPath() + "/nauxflowAlone..."}
	byPattern := map[string]string{own[0]: " -dwarf=false", own[1]: " -dwarf=false"}
	byPattern[comparePath(p)+"/..."] = " -dwarf=false"
	if sizeOfAll(b.generated) < 1<<18 {
		// For a small function, compiling the search takes longer than running it.
		byPattern[comparePath(p)+"/..."] += " -l"
		byPattern[comparePath(p)+"/trace..."] = " -dwarf=false"
	}
	if b.tracing != untraced {
		// Without inlining, the compiler is quicker, and a library's code keeps its hooks.
		for _, pattern := range own {
			byPattern[pattern] += " -l"
		}
		for _, path := range tracedLibraries(p, b.tracedOriginals()) {
			byPattern[path] += " -d=libfuzzer"
		}
	}
	// Go may or may not fuse x*y + z in the original, and the generated
	// function never does, so that is no difference worth refusing.
	if p.MayFuse() {
		byPattern[own[1]] += " -d=fmahash=qn"
		for _, source := range p.Sources {
			if !source.Standard {
				byPattern[source.Path] += " -d=fmahash=qn"
			}
		}
	}
	flags := []string{"-ldflags=-s -w"}
	for _, pattern := range slices.Sorted(maps.Keys(byPattern)) {
		flags = append(flags, "-gcflags="+pattern+"="+strings.TrimSpace(byPattern[pattern]))
	}
	return flags
}

func sizeOfAll(files map[string][]byte) (size int) {
	for _, text := range files {
		size += len(text)
	}
	return size
}

// addComparers writes a search.Subject for each job.
func (b *comparisonBuild) addComparers(h *load.Hook) {
	text := newGoText(b.source, "nauxflow_")
	h.Comparers = map[*load.Job]string{}
	zeroed := slices.DeleteFunc(slices.Clone(b.variables), func(v *types.Var) bool { return !isZeroed(b.source, v) })
	for _, job := range b.jobs {
		variables := slices.Clone(b.variables)
		if job.Reach != nil {
			variables = slices.Concat(job.Reach.Variables, variables)
		}
		variables = slices.DeleteFunc(variables, func(v *types.Var) bool { return b.source.IsStandard(v.Pkg().Path()) })
		everyType := func(string) bool { return true }
		fields := fmt.Sprintf("Types: nauxflowCompare.Named{\n%s},\nSentinels: nauxflowCompare.Errors{\n%s},\n"+
			"Variables: nauxflowCompare.Named{\n%s},\nZeroed: nauxflowCompare.Named{\n%s},\n"+
			"ReadErrors: nauxflowCompare.Named{\n%s},\n",
			text.heldTypes(text.argumentTypes(job), "%q: (*%s)(nil),\n", everyType), text.sentinels(job),
			text.pointersTo(variables), text.pointersTo(zeroed), text.pointersTo(job.ReadErrors))
		if job.Samples != "" {
			fields += "Samples: " + job.Samples + ",\n"
		}
		if job.Samples != "" && b.tracing == untraced {
			fields += "Loops: " + text.loops(job) + ",\n"
		}
		h.Comparers[job] = "nauxflowCompare.Subject{\n" + fields + "}.Answer"
	}
	h.Imports = append(h.Imports, fmt.Sprintf("nauxflowCompare %q", comparePath(b.source)))
	if b.tracing == bothSides {
		h.Imports = append(h.Imports, fmt.Sprintf("_ %q", comparePath(b.source)+"/trace/libraries"))
	}
	h.Imports, h.Declarations = append(h.Imports, text.imports()...), text.declarations.String()
}
