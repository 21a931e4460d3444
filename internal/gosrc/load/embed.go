package load

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"
)

// An overlay is seen by //go:embed, and a pattern such as * matches any file that is added to a
// package. So a pattern that would match one of the helper's files is replaced by the names of the
// files that it matches in the user's own build.

// An Embedding is a package-level variable with //go:embed lines.
type Embedding struct {
	PackagePath, Variable string
	// Folder is that of the package, and source the file that declares the variable.
	Folder, source string
	lines          []embedLine
	// Files are those that it holds once all is generated, by their paths from folder.
	Files []string
}

// An embedLine is one //go:embed comment, which takes the bytes from start to end of its file.
type embedLine struct {
	start, end int
	patterns   []string
}

// readEmbeddings notes the variables of one file that embed others.
func (p *Package) readEmbeddings(listed *packages.Package, source string, text []byte) {
	if listed.Module == nil || len(listed.EmbedFiles) == 0 || !bytes.Contains(text, []byte("//go:embed")) {
		return
	}
	fset := token.NewFileSet()
	// A syntax error is reported when the package is checked.
	parsed, _ := parser.ParseFile(fset, source, text, parser.ParseComments|parser.SkipObjectResolution)
	var comments []*ast.Comment
	for _, group := range parsed.Comments {
		comments = append(comments, group.List...)
	}
	// The lines belong to the next variable, even if blank lines or other comments come between.
	for node := range ast.Preorder(parsed) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok {
			continue
		}
		found := Embedding{
			PackagePath: listed.PkgPath, Variable: spec.Names[0].Name, Folder: listed.Dir, source: source,
		}
		for ; len(comments) > 0 && comments[0].Pos() < spec.Pos(); comments = comments[1:] {
			if patterns := embedPatterns(comments[0]); patterns != nil {
				start := fset.File(spec.Pos()).Offset(comments[0].Pos())
				found.lines = append(found.lines, embedLine{start, start + len(comments[0].Text), patterns})
			}
		}
		for _, file := range listed.EmbedFiles {
			if found.matches(file) {
				found.Files = append(found.Files, found.nameOf(file))
			}
		}
		if found.lines != nil {
			p.Embeddings = append(p.Embeddings, found)
		}
	}
}

// embedPatterns returns the patterns of a //go:embed comment, or nil for any other comment.
func embedPatterns(comment *ast.Comment) []string {
	directive, ok := ast.ParseDirective(comment.Slash, comment.Text)
	if !ok || directive.Tool != "go" || directive.Name != "embed" {
		return nil
	}
	// The go command has already refused a line that it cannot read.
	arguments, _ := directive.ParseArgs()
	var patterns []string
	for _, argument := range arguments {
		patterns = append(patterns, argument.Arg)
	}
	return patterns
}

// nameOf returns the name that a file would have in the variable, or "" if it is outside the package's folder.
func (e Embedding) nameOf(file string) string {
	relative, err := filepath.Rel(e.Folder, file)
	if err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.ToSlash(relative)
}

// Patterns returns those of all its //go:embed lines.
func (e Embedding) Patterns() []string {
	var patterns []string
	for _, line := range e.lines {
		patterns = append(patterns, line.patterns...)
	}
	return patterns
}

// matches reports whether the variable would hold a file, if there were one at that path.
func (e Embedding) matches(file string) bool {
	name := e.nameOf(file)
	return name != "" && slices.ContainsFunc(e.Patterns(), func(pattern string) bool { return embeds(pattern, name) })
}

// embeds reports whether a pattern matches a file, or a folder above it. What is below a
// folder is left out if its name starts with a dot or an underscore, unless the pattern says "all:".
func embeds(pattern, name string) bool {
	pattern, all := strings.CutPrefix(pattern, "all:")
	for ; name != "."; name = path.Dir(name) {
		if matched, _ := path.Match(pattern, name); matched {
			return true
		}
		if !all && strings.ContainsAny(path.Base(name)[:1], "._") {
			return false
		}
	}
	return false
}

// seesHelper reports whether the variable would hold one of the helper's own files.
func (p *Package) seesHelper(e Embedding) bool {
	return slices.ContainsFunc(p.helperNames(), e.matches)
}

// hideHelper rewrites the //go:embed lines that would match the helper's files. No line moves.
func (p *Package) hideHelper(overlay map[string][]byte) {
	rewritten := map[string][]byte{}
	// Going backward keeps the offsets of the lines that are still to come.
	for _, e := range slices.Backward(p.Embeddings) {
		if !p.seesHelper(e) {
			continue
		}
		text := rewritten[e.source]
		if text == nil {
			text = overlay[e.source]
		}
		if text == nil {
			text = p.Texts[e.source]
		}
		explicit := "//go:embed"
		for _, name := range e.Files {
			// A bracket is the only special character of a pattern that an embedded file's name may have.
			explicit += " " + strconv.Quote(strings.ReplaceAll(name, "[", "[[]"))
		}
		for _, line := range slices.Backward(e.lines) {
			text = slices.Concat(text[:line.start], []byte(explicit), text[line.end:])
		}
		rewritten[e.source] = text
	}
	maps.Copy(overlay, rewritten)
}

// Embeds reports whether the helper program was given a file that is to be generated, in a variable that embeds it.
func (p *Package) Embeds(file string) bool {
	file = p.asListed(file)
	isWritten := slices.ContainsFunc(p.Jobs, func(job *Job) bool { return slices.Contains(p.written(job), file) })
	return isWritten && slices.ContainsFunc(p.Embeddings, func(e Embedding) bool { return e.matches(file) })
}
