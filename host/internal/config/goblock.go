package config

import (
	"crypto/sha256"
	"fmt"
	"go/doc"
	"go/token"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// A GoBlock says where `nauxflow generate` writes a specialization. All the keys of a
// for_each share one.
type GoBlock struct {
	// Title is the specialization's name, and Keyed says that it has for_each.
	Title string
	Keyed bool
	// File is resolved against the pipeline file's folder. Package is empty if it is left
	// to the folder.
	File, Func, Package string
	// Doc is the package's doc comment, as plain text.
	Doc string
	// Test keeps the comparison with the original function, for a Go source.
	Test bool
	// NoLines leaves out the line directives that a function from a Go source has.
	NoLines bool
	// Varies says that File depends on a variable.
	Varies bool

	loader     *loader
	block      *hcl.Block
	attributes hcl.Attributes
}

// Place returns where an attribute is set. If it is not set, that is the block.
func (g *GoBlock) Place(attribute string) diag.Place {
	return g.loader.place(g.rangeOf(attribute))
}

func (g *GoBlock) rangeOf(attribute string) hcl.Range {
	if a := g.attributes[attribute]; a != nil {
		return a.Expr.Range()
	}
	return g.block.DefRange
}

var goSchema = &hcl.BodySchema{Attributes: attributes([]string{"file", "func"}, "package", "doc", "test", "lines")}

// goBlock reads a specialization's go block. It returns nil if there is none.
func (l *loader) goBlock(title string, specialization *hcl.BodyContent) *GoBlock {
	blocks := specialization.Blocks.OfType("go")
	if len(blocks) == 0 {
		return nil
	}
	content := l.body(blocks[0].Body, goSchema)
	for _, attribute := range goSchema.Attributes {
		l.refuseEach(content.Attributes[attribute.Name])
	}
	g := &GoBlock{
		Title:   title,
		Keyed:   specialization.Attributes["for_each"] != nil,
		File:    l.resolve(l.requiredText(content, "file", scope{})),
		Func:    l.requiredText(content, "func", scope{}),
		Package: l.text(content, "package", scope{}),
		Doc:     l.text(content, "doc", scope{}),
		Test:    l.flag(content, "test", scope{}),
		loader:  l, block: blocks[0], attributes: content.Attributes,
	}
	g.NoLines = content.Attributes["lines"] != nil && !l.flag(content, "lines", scope{})
	g.Varies = l.usesVariable(content.Attributes["file"].Expr)
	l.checkGoNames(g)
	l.checkGoPaths(g)
	l.goBlocks = append(l.goBlocks, g)
	return g
}

func (l *loader) refuseEach(attribute *hcl.Attribute) {
	if attribute == nil {
		return
	}
	for _, reference := range attribute.Expr.Variables() {
		if reference.RootName() == "each" {
			l.fail(reference.SourceRange(), diag.New("UnknownName", "a go block cannot refer to each").
				Try("name one file and one func: with for_each, that function takes the key"))
		}
	}
}

func (l *loader) checkGoNames(g *GoBlock) {
	base := filepath.Base(g.File)
	if !strings.HasSuffix(base, ".go") || strings.HasPrefix(base, ".") || strings.HasPrefix(base, "_") {
		l.fail(g.rangeOf("file"), diag.New("BadName", "Go would not compile a file named %.80q", base).
			Try("end the name with .go, and do not start it with . or _"))
	}
	if strings.HasSuffix(base, "_test.go") {
		l.fail(g.rangeOf("file"), diag.New("BadName", "only tests could call what is in %.80q", base).
			Try("end the name with _gen.go"))
	}
	special := g.Func == "_" || g.Func == "init" || g.Func == "main" || doc.IsPredeclared(g.Func)
	if !token.IsIdentifier(g.Func) || special {
		l.fail(g.rangeOf("func"), diag.New("BadName", "%.80q cannot name a generated Go function", g.Func).
			Try("use letters and digits, such as Price, and no name that Go gives a meaning"))
	}
	if g.Package == "_" || g.Package != "" && !token.IsIdentifier(g.Package) {
		l.fail(g.rangeOf("package"), diag.New("BadName", "%.80q cannot name a Go package", g.Package).
			Try("use lower-case letters and digits, such as pricing"))
	}
}

// checkGoPaths refuses a file that would take the place of an earlier block's, or of one of its companions. Blocks may
// name the very same file. Go refuses names that differ only in case, which some systems take for one file.
func (l *loader) checkGoPaths(g *GoBlock) {
	path, _ := filepath.Abs(g.File)
	for _, earlier := range l.goBlocks {
		earlierPath, _ := filepath.Abs(earlier.File)
		if path == earlierPath {
			continue
		}
		for _, written := range gofile.WithCompanions(folder.RealPath(path)) {
			isSame := func(other string) bool { return strings.EqualFold(written, other) }
			if slices.ContainsFunc(gofile.WithCompanions(folder.RealPath(earlierPath)), isSame) {
				l.fail(g.rangeOf("file"), diag.New("GoFileTaken", "%s and %s would both write %s",
					earlier.Title, g.Title, filepath.Base(written)).
					Try("choose another name: beside NAME.go, generate also writes NAME_other.go and tests"))
				return
			}
		}
	}
}

// folderForKey returns the name of a key's bundle. The generated Go takes any string as a
// key, so one that cannot name a folder is escaped, and a digest keeps it apart from others.
func folderForKey(key string) string {
	if folder.CheckName("the key", key) == nil {
		return key
	}
	digest := sha256.Sum256([]byte(key))
	return fmt.Sprintf("key-%.100s-%x", url.QueryEscape(key), digest[:8])
}
