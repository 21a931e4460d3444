package gobuilds

import (
	"go/ast"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/version"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/used"
)

// A Source is a loaded package, with what is known so far of its files and of those that it imports.
type Source struct {
	loaded   *load.Package
	packages map[string]goinput.Package
	goarch   string
	// oldestGo is the least version that can build the package.
	oldestGo string
	files    map[string]*file
}

// A file is a Go file of any build. Its syntax is not the one that was type-checked.
type file struct {
	goinput.File
	isBuilt bool
	syntax  *ast.File
	builds  Set
}

// NewSource prepares a package for [Source.Examine].
func NewSource(loaded *load.Package) *Source {
	request := loaded.Request()
	s := &Source{
		loaded: loaded, goarch: request.GOARCH, oldestGo: request.Packages[len(request.Packages)-1].GoVersion,
		packages: map[string]goinput.Package{}, files: map[string]*file{},
	}
	for _, source := range request.Packages {
		s.packages[source.Path] = source
	}
	return s
}

// filesOf returns a package's files that are in some build other than a test's.
func (s *Source) filesOf(importPath string) []*file {
	source := s.packages[importPath]
	var files []*file
	for i, given := range slices.Concat(source.Files, source.Unbuilt) {
		if strings.HasSuffix(given.Name, "_test.go") {
			continue
		}
		if s.files[given.Name] == nil {
			s.files[given.Name] = s.read(given, i < len(source.Files))
		}
		if read := s.files[given.Name]; !read.builds.IsEmpty() {
			files = append(files, read)
		}
	}
	return files
}

// buildsOf returns the builds that have the file of a declaration.
func (s *Source) buildsOf(declared used.Declaration) Set {
	if s.files[declared.File] == nil {
		s.filesOf(declared.Package)
	}
	return s.files[declared.File].builds
}

func (s *Source) read(given goinput.File, isBuilt bool) *file {
	f, positions := &file{File: given, isBuilt: isBuilt}, token.NewFileSet()
	// A file of another build may have syntax errors. What can be read of it counts.
	f.syntax, _ = parser.ParseFile(positions, given.Name, given.Text, parser.ParseComments|parser.SkipObjectResolution)
	if strings.HasPrefix(path.Base(given.Name), "_cgo_") {
		// cgo wrote this file, and a line directive says from which.
		from := positions.Position(f.syntax.Package).Filename
		if text, err := os.ReadFile(from); err == nil && filepath.IsAbs(from) {
			f.builds = s.read(goinput.File{Name: filepath.Base(from), Text: text}, true).builds
		}
		f.builds = f.builds.And(tag("cgo"))
		return f
	}
	f.builds = OfName(given.Name).And(s.ofHeader(f.syntax))
	if slices.ContainsFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` }) {
		f.builds = f.builds.And(tag("cgo"))
	}
	return f
}

// OfName returns the builds that a file's name allows, by an ending such as _linux_amd64.go.
func OfName(name string) Set {
	stem, _, _ := strings.Cut(path.Base(filepath.ToSlash(name)), ".")
	words, set := strings.Split(stem, "_")[1:], Set{}
	for _, known := range [][]string{machines, systems} {
		if last := len(words) - 1; last >= 0 && slices.Contains(known, words[last]) {
			words, set = words[:last], tag(words[last]).And(set)
		}
	}
	return set
}

// ofHeader returns the builds that a file's //go:build line allows, or else its // +build lines.
func (s *Source) ofHeader(syntax *ast.File) Set {
	var older Set
	for _, group := range syntax.Comments {
		for _, comment := range group.List {
			expression, err := constraint.Parse(comment.Text)
			switch {
			case err != nil || comment.Pos() > syntax.Package:
			case constraint.IsGoBuild(comment.Text):
				return s.ofExpression(expression)
			case group != syntax.Doc:
				older = older.And(s.ofExpression(expression))
			}
		}
	}
	return older
}

func (s *Source) ofExpression(expression constraint.Expr) Set {
	switch expression := expression.(type) {
	case *constraint.NotExpr:
		return s.ofExpression(expression.X).Not()
	case *constraint.AndExpr:
		return s.ofExpression(expression.X).And(s.ofExpression(expression.Y))
	case *constraint.OrExpr:
		return s.ofExpression(expression.X).Or(s.ofExpression(expression.Y))
	}
	switch name := expression.String(); {
	case name == "ignore":
		return none
	case version.IsValid(name) && version.Compare(name, version.Lang(s.oldestGo)) <= 0:
		return Set{}
	default:
		return tag(name)
	}
}

// functions returns the file's functions and methods.
func (f *file) functions() (all []*ast.FuncDecl) {
	for _, declaration := range f.syntax.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			all = append(all, function)
		}
	}
	return all
}

// nameOf names a function as used.Declaration does.
func nameOf(function *ast.FuncDecl) string {
	return strings.TrimPrefix(gofile.ReceiverOf(function)+"."+function.Name.Name, ".")
}
