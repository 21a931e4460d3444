package gostale

import (
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"regexp"
	"sort"
	"strings"
)

// A declaration is a function, a method "T.M", a type, a constant or a variable, in a file of any build.
type declaration struct {
	name string
	// parts are its syntax, and extra is what else gives it its meaning.
	parts             []ast.Node
	extra             string
	file              *ast.File
	text              string
	isTest, generated bool
}

// load reads the declarations of a package. It returns nil if the package is not there.
func (c *checker) load(place string) []*declaration {
	if all, known := c.packages[place]; known {
		return all
	}
	folder := c.folder(place)
	entries, _ := os.ReadDir(folder)
	var all []*declaration
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || name[0] == '_' || name[0] == '.' || place == "." && name == c.file {
			continue
		}
		text, _ := os.ReadFile(folder + "/" + name)
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments)
		if err != nil || c.directives(file, "//go:build", 0, file.Package) == "//go:build ignore" {
			continue
		}
		isTest, generated := strings.HasSuffix(name, "_test.go"), c.isGenerated(folder+"/"+name)
		for _, d := range c.declare(file) {
			d.file, d.text, d.isTest, d.generated = file, string(text), isTest, generated
			all = append(all, d)
		}
	}
	if c.packages == nil {
		c.packages = map[string][]*declaration{}
	}
	c.packages[place] = all
	return all
}

func (c *checker) directives(file *ast.File, prefix string, from, to token.Pos) string {
	var words []string
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if from <= comment.Pos() && comment.Pos() < to && strings.HasPrefix(comment.Text, prefix) {
				words = append(words, strings.Fields(comment.Text)...)
			}
		}
	}
	return strings.Join(words, " ")
}

// declare splits a file into declarations. One in a group does not depend on its neighbours, unless Go says so.
func (c *checker) declare(file *ast.File) (all []*declaration) {
	previousEnd := file.Package
	for _, top := range file.Decls {
		switch top := top.(type) {
		case *ast.FuncDecl:
			name := top.Name.Name
			if top.Recv != nil && len(top.Recv.List) > 0 {
				name = c.names(top.Recv.List[0].Type)[0].Name + "." + name
			}
			all = append(all, &declaration{name: name, parts: []ast.Node{top}})
		case *ast.GenDecl:
			var valued *ast.ValueSpec
			for position, spec := range top.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					all = append(all, &declaration{name: spec.Name.Name, parts: []ast.Node{spec}})
				case *ast.ValueSpec:
					if valued == nil || top.Tok == token.VAR || spec.Values != nil {
						valued = spec
					}
					for i, name := range spec.Names {
						d := c.declareValue(valued, i, position)
						d.name = name.Name
						d.extra += top.Tok.String() + c.directives(file, "//go:embed", previousEnd, spec.Pos())
						all = append(all, d)
					}
				}
				previousEnd = spec.End()
			}
		}
	}
	return all
}

// declareValue takes the type and one value of a constant or a variable, at some position in its group.
func (c *checker) declareValue(spec *ast.ValueSpec, i, position int) *declaration {
	d := &declaration{}
	if spec.Type != nil {
		d.parts, d.extra = append(d.parts, spec.Type), "typed "
	}
	if len(spec.Values) == 1 && len(spec.Names) > 1 {
		d.parts, d.extra = append(d.parts, spec.Values[0]), d.extra+fmt.Sprint("result ", i)
	} else if i < len(spec.Values) {
		d.parts = append(d.parts, spec.Values[i])
	}
	for _, name := range c.names(d.parts...) {
		if name.Name == "iota" {
			d.extra += fmt.Sprint("iota ", position)
		}
	}
	return d
}

func (c *checker) names(nodes ...ast.Node) (names []*ast.Ident) {
	for _, root := range nodes {
		ast.Inspect(root, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok {
				names = append(names, name)
			}
			return true
		})
	}
	return names
}

// isGlobal reports whether a name is not declared inside a function or a type.
func (c *checker) isGlobal(d *declaration, name *ast.Ident) bool {
	return name.Obj == nil || name.Obj == d.file.Scope.Lookup(name.Name)
}

// tokens returns a part of a declaration, less comments and layout.
func (c *checker) tokens(d *declaration, node ast.Node) string {
	text := d.text[node.Pos()-d.file.FileStart : node.End()-d.file.FileStart]
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	var words []string
	for _, kind, word := s.Scan(); kind != token.EOF; _, kind, word = s.Scan() {
		closes := kind == token.RPAREN || kind == token.RBRACE || kind == token.RBRACK
		if last := len(words) - 1; closes && (words[last] == "," || words[last] == ";") {
			words = words[:last]
		}
		if !kind.IsLiteral() {
			word = kind.String()
		} else if kind == token.INT || kind == token.FLOAT || kind == token.IMAG {
			word = strings.ToLower(word)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// meaning returns a declaration's tokens, its builds, the imports that it uses, and the words of Go that are redefined.
func (c *checker) meaning(place string, d *declaration) string {
	words := []string{d.name, d.extra, c.directives(d.file, "//go:build", 0, d.file.Package)}
	for _, part := range d.parts {
		words = append(words, c.tokens(d, part))
	}
	for _, name := range c.names(d.parts...) {
		if c.isGlobal(d, name) {
			words = append(words, c.imports(d, name)...)
			if doc.IsPredeclared(name.Name) && c.find(place, name.Name) != nil {
				words = append(words, "redefined "+name.Name)
			}
		}
	}
	return strings.Join(words, "\n")
}

var inImportPath = regexp.MustCompile(`[^a-z0-9]`)

// imports returns the paths that a name may come from. A package's name is all but always in its path.
func (c *checker) imports(d *declaration, name *ast.Ident) []string {
	after := d.text[name.End()-d.file.FileStart:]
	before := d.text[:name.Pos()-d.file.FileStart]
	qualifies := strings.HasPrefix(strings.TrimSpace(after), ".") && !strings.HasSuffix(strings.TrimSpace(before), ".")
	var dotted, likely []string
	for _, spec := range d.file.Imports {
		path := strings.Trim(spec.Path.Value, "\"`")
		alias := ""
		if spec.Name != nil {
			alias = spec.Name.Name
		}
		switch {
		case alias == "." && name.IsExported():
			dotted = append(dotted, path)
		case !qualifies || name.Obj != nil:
		case alias == name.Name, alias == "" && strings.HasSuffix("/"+path, "/"+name.Name):
			return []string{path}
		case alias == "" && len(name.Name) > 1 && strings.Contains(inImportPath.ReplaceAllString(path, ""), name.Name):
			likely = append(likely, path)
		}
	}
	return append(dotted, likely...)
}

func (c *checker) find(place, name string) (found []*declaration) {
	for _, d := range c.load(place) {
		if d.name == name && !d.isTest {
			found = append(found, d)
		}
	}
	return found
}

// digestSet digests what was found in a package, in any order.
func (c *checker) digestSet(place string, found map[string]bool) string {
	if c.load(place) == nil {
		return ""
	}
	var sorted []string
	for text := range found {
		sorted = append(sorted, text)
	}
	sort.Strings(sorted)
	return c.digest(sorted)
}

// code digests some declarations, wherever they stand in their package.
func (c *checker) code(place string, names ...string) string {
	found := map[string]bool{}
	for _, name := range names {
		for _, d := range c.find(place, name) {
			found[c.meaning(place, d)] = true
		}
	}
	return c.digestSet(place, found)
}

// variableType digests what decides the type of a variable that is read at run time.
func (c *checker) variableType(place, name string) string {
	found := map[string]bool{}
	for _, d := range c.find(place, name) {
		if strings.HasPrefix(d.extra, "typed") {
			found[d.extra+c.tokens(d, d.parts[0])] = true
		} else if literal, ok := d.parts[0].(*ast.BasicLit); ok {
			found[d.extra+literal.Kind.String()] = true
		} else {
			found[c.meaning(place, d)] = true
		}
	}
	return c.digestSet(place, found)
}

// methods digests the signatures of the methods whose names, as "T.M", match a pattern.
func (c *checker) methods(place, pattern string) string {
	wanted, found := regexp.MustCompile("^("+pattern+")$"), map[string]bool{}
	for _, d := range c.load(place) {
		if !d.isTest && wanted.MatchString(d.name) {
			found[d.name+c.tokens(d, d.parts[0].(*ast.FuncDecl).Type)] = true
		}
	}
	return c.digestSet(place, found)
}
