package compare

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/instrument"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// This file makes both functions leave a trace. The generated files and the source package are rewritten.
// Other packages may be in the module cache, which cannot be overlaid, so the compiler instruments those.

// A reached is a function or a function literal that an entry may run.
type reached struct {
	node ast.Node
	*goinput.Checked
}

// reachedCode returns what a job's entry may run, in the order of packages and lines.
func reachedCode(p *load.Package, job *load.Job) (code []reached) {
	if job.Reach == nil {
		return nil
	}
	byPosition := func(a, b ast.Node) int { return cmp.Compare(a.Pos(), b.Pos()) }
	for _, node := range slices.SortedFunc(maps.Keys(job.Reach.Seen), byPosition) {
		// A file's name is its package's path, a slash and its base name.
		name := p.Program.PlaceOf(node.Pos()).File
		code = append(code, reached{node, p.Program.Package(name[:strings.LastIndex(name, "/")])})
	}
	return code
}

// tracedLibraries returns the other packages whose code some jobs reach. It leaves out those of the standard library
// that much else imports, since all of that would have to be compiled again.
func tracedLibraries(p *load.Package, jobs []*load.Job) (paths []string) {
	worthTracing := []string{
		"container/heap", "container/list", "encoding/csv", "html", "mime", "net/netip", "net/url", "regexp",
		"regexp/syntax", "text/template",
	}
	for _, job := range jobs {
		for _, code := range reachedCode(p, job) {
			path := code.Types.Path()
			isNew := path != p.Root.PkgPath && !slices.Contains(paths, path)
			if isNew && (!p.IsStandard(path) || slices.Contains(worthTracing, path) && !standardImports(p, path)) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// standardImports reports whether package net/http or the like, in this program, imports a package.
func standardImports(p *load.Package, path string) bool {
	for listed := range packages.Postorder([]*packages.Package{p.Root}) {
		if listed.Module == nil && strings.HasPrefix(listed.PkgPath, "net") && listed.Imports[path] != nil {
			return true
		}
	}
	return false
}

// tracedOriginals returns the jobs whose originals are instrumented.
func (b *comparisonBuild) tracedOriginals() []*load.Job {
	if b.tracing != bothSides {
		return nil
	}
	return b.jobs
}

// instrument rewrites the overlay's generated files, and the code of the source package that the jobs reach.
func (b *comparisonBuild) instrument(ctx context.Context, overlay map[string][]byte) error {
	p := b.source
	lines := map[string][]int{}
	for _, job := range b.tracedOriginals() {
		for _, code := range reachedCode(p, job) {
			position := p.Program.Fset.PositionFor(code.node.Pos(), false)
			lines[p.Path(position.Filename)] = append(lines[p.Path(position.Filename)], position.Line)
		}
	}
	known, err := b.importer(ctx, overlay)
	if err != nil {
		return err
	}
	own := &instrument.Package{Path: p.Root.PkgPath, GoVersion: p.Sources[len(p.Sources)-1].GoVersion, Importer: known}
	for _, name := range p.Root.GoFiles {
		text, isOverlaid := overlay[name]
		if !isOverlaid {
			text = p.Texts[name]
		}
		own.Files = append(own.Files, instrument.File{Name: name, Text: text, Lines: lines[name]})
	}
	var units []*instrument.Package
	unitOf := map[*load.Job]*instrument.Package{}
	for _, job := range b.jobs {
		unit, name := own, b.paths[job]
		if job.StandAlone {
			unit = &instrument.Package{Path: "alone", GoVersion: load.OldestGo, Importer: known}
			units = append(units, unit)
		}
		if !slices.ContainsFunc(unit.Files, func(file instrument.File) bool { return file.Name == name }) {
			unit.Files = append(unit.Files, instrument.File{Name: name, Text: overlay[name], Generated: true})
		}
		unitOf[job] = unit
	}

	numbering := &instrument.Instrumenter{TracePath: comparePath(p) + "/trace"}
	for _, unit := range append(units, own) {
		unit.IsZeroed = func(variable *types.Var) bool { return isZeroed(p, variable) }
		rewritten, err := numbering.Rewrite(*unit)
		if err != nil {
			return err
		}
		maps.Copy(overlay, rewritten.Texts)
		b.variables = append(b.variables, rewritten.Variables...)
		for _, job := range b.jobs {
			if unitOf[job] == unit {
				b.arms[job] = rewritten.Arms(job.Func, job.Keyed)
			}
		}
	}
	b.sites = numbering.Sites()
	return nil
}

// isZeroed reports whether a variable is the user's, and is plain data or a pointer to that: a counter, say, or a flag.
func isZeroed(p *load.Package, variable *types.Var) bool {
	t := variable.Type()
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	return isPlain(t) && !p.IsStandard(variable.Pkg().Path())
}

func isPlain(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		return t.Kind() != types.UnsafePointer
	case *types.Struct, *types.Array:
		return !slices.ContainsFunc(partsOf(t), func(part types.Type) bool { return !isPlain(part) })
	}
	return false
}

// A typesImporter knows the packages of the program, and those that only the generated files import.
type typesImporter struct {
	program *goinput.Program
	others  types.Importer
}

func (i typesImporter) Import(path string) (*types.Package, error) {
	if checked := i.program.Package(path); checked != nil {
		return checked.Types, nil
	}
	return i.others.Import(path)
}

func (b *comparisonBuild) importer(ctx context.Context, overlay map[string][]byte) (types.Importer, error) {
	p := b.source
	var missing []string
	for _, name := range b.paths {
		parsed, _ := parser.ParseFile(token.NewFileSet(), "", overlay[name], parser.ImportsOnly)
		for _, imported := range parsed.Imports {
			path, _ := strconv.Unquote(imported.Path.Value)
			if p.Program.Package(path) == nil && !slices.Contains(missing, path) {
				missing = append(missing, path)
			}
		}
	}
	exports := map[string]string{}
	if len(missing) > 0 {
		output, err := p.GoList(ctx, append([]string{"-export", "-f", "{{.ImportPath}} {{.Export}}"}, missing...)...)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(output)) {
			path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
			exports[path] = file
		}
	}
	open := func(path string) (io.ReadCloser, error) {
		if exports[path] == "" {
			return nil, fmt.Errorf("package %s is not built", path)
		}
		return os.Open(exports[path])
	}
	return typesImporter{p.Program, importer.ForCompiler(token.NewFileSet(), "gc", open)}, nil
}
