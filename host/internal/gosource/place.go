package gosource

import (
	"fmt"
	"go/ast"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

// place returns where a position of the request is on disk.
func (p *sourcePackage) place(position golowered.Position) diag.Place {
	if position.File == "" {
		return diag.Place{}
	}
	return withSnippet(diag.Place{File: p.loaded.Path(position.File), Line: position.Line})
}

func baseName(position golowered.Position) string {
	return fmt.Sprintf("%s:%d", path.Base(position.File), position.Line)
}

// withSnippet adds the text of a place's line, and shortens a path that is below the working folder.
func withSnippet(place diag.Place) diag.Place {
	if !filepath.IsAbs(place.File) {
		return place
	}
	if content, err := os.ReadFile(place.File); err == nil && place.Line > 0 {
		const longest = 200
		lines := strings.SplitN(text.Of(content), "\n", place.Line+1)
		if place.Line <= len(lines) && len(lines[place.Line-1]) <= longest {
			place.Snippet = lines[place.Line-1]
		}
	}
	working, _ := os.Getwd()
	if relative, err := filepath.Rel(working, place.File); err == nil && filepath.IsLocal(relative) {
		place.File = relative
	}
	return place
}

// addListing gives a group's names the text of the Go that was lowered, and a line of it for
// each node. That is how a bundle can be explained without its source.
func (p *sourcePackage) addListing(g *group) {
	used := map[string]map[int]bool{}
	for _, function := range g.lowered.Functions {
		for _, position := range function.Terms {
			if used[position.File] == nil {
				used[position.File] = map[int]bool{}
			}
			used[position.File][position.Line] = true
		}
	}
	var listing strings.Builder
	spans := map[golowered.Position]core.Span{}
	// The source package is the last, and is shown first.
	sources, program := p.loaded.Request().Packages, p.loaded.Program
	for i, checked := range slices.Backward(program.Packages) {
		for j, syntax := range checked.Files {
			file := sources[i].Files[j]
			if used[file.Name] == nil {
				continue
			}
			lines := strings.Split(text.Of(file.Text), "\n")
			for _, declaration := range syntax.Decls {
				first, last := p.linesOf(declaration)
				holds := func(line int) bool { return first <= line && line <= last }
				if last > len(lines) || !slices.ContainsFunc(slices.Collect(maps.Keys(used[file.Name])), holds) {
					continue
				}
				fmt.Fprintf(&listing, "%s%s:%d\n", declare.GoHeading, file.Name, first)
				for line := first; line <= last; line++ {
					start := listing.Len()
					listing.WriteString(strings.ToValidUTF8(lines[line-1], "?"))
					span := core.Span{Start: uint32(start), End: uint32(listing.Len())}
					spans[golowered.Position{File: file.Name, Line: line}] = span
					listing.WriteByte('\n')
				}
			}
		}
	}
	g.source.Names.File, g.source.Names.Text = declare.GoListing, listing.String()
	g.source.PlaceOnDisk = func(place diag.Place) diag.Place {
		return p.place(golowered.Position{File: place.File, Line: place.Line})
	}
	g.spanNodes(spans)
}

// linesOf returns real lines, whatever //line comments say.
func (p *sourcePackage) linesOf(declaration ast.Decl) (first, last int) {
	fset := p.loaded.Program.Fset
	return fset.PositionFor(declaration.Pos(), false).Line, fset.PositionFor(declaration.End(), false).Line
}

// spanNodes gives each node the span of its term's line. One with no line has the empty span at the start.
func (g *group) spanNodes(spans map[golowered.Position]core.Span) {
	names := g.source.Names
	var all []core.FunctionNames
	for i, function := range g.source.Program.Functions {
		named := core.FunctionNames{ID: function.ID}
		if given := names.Function(function.ID); given != nil {
			named = *given
		}
		named.Name, named.Nodes = g.lowered.Functions[i].Name, nil
		terms, span := g.lowered.Functions[i].Terms, core.Span{}
		for node := range function.Nodes() {
			if node.Kind == core.TermNode && len(terms) > 0 {
				span, terms = spans[terms[0]], terms[1:]
			}
			if named.Span == (core.Span{}) {
				named.Span = span
			}
			named.Nodes = append(named.Nodes, span)
		}
		all = append(all, named)
	}
	names.Functions = all
}
