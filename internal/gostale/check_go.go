package gostale

import (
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
	// text is that of its file, and before is what stands between it and the declaration before.
	name, place, text, before string
	// node is an *ast.FuncDecl, *ast.TypeSpec or *ast.ValueSpec, and top is the declaration that holds it.
	node, top ast.Node
	file      *ast.File
	isTest    bool
}

// load reads the declarations of a package. It returns nil if the package is not there.
func (c *checker) load(place string) []*declaration {
	if all, known := c.packages[place]; known {
		return all
	}
	folder := c.folder(place)
	entries, _ := os.ReadDir(folder)
	c.packages[place] = nil
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".go") || name[0] == '_' || name[0] == '.' || place == "." && name == c.file {
			continue
		}
		text, _ := os.ReadFile(folder + "/" + name)
		file, err := parser.ParseFile(token.NewFileSet(), name, text, 0)
		if err == nil && c.directives(string(text[:file.Package-1])) != "//go:build ignore" {
			isTest := strings.HasSuffix(name, "_test.go")
			c.declare(declaration{place: place, text: string(text), file: file, isTest: isTest})
		}
	}
	return c.packages[place]
}

// declare splits a file into declarations. Each file has a FileSet to itself, so its positions count bytes from 1.
func (c *checker) declare(inFile declaration) {
	previousEnd := inFile.file.Package
	add := func(name string, node, top ast.Node) {
		d := inFile
		d.name, d.node, d.top, d.before = name, node, top, d.text[previousEnd-1:node.Pos()-1]
		c.packages[d.place] = append(c.packages[d.place], &d)
	}
	for _, top := range inFile.file.Decls {
		switch top := top.(type) {
		case *ast.FuncDecl:
			name := top.Name.Name
			if top.Recv.NumFields() > 0 {
				name = c.names(top.Recv.List[0].Type)[0].Name + "." + name
			}
			add(name, top, top)
		case *ast.GenDecl:
			for _, spec := range top.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					add(spec.Name.Name, spec, top)
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						add(name.Name, spec, top)
					}
				}
				previousEnd = spec.End()
			}
		}
		previousEnd = top.End()
	}
}

// directives returns the comments in a text that change what its code means.
func (c *checker) directives(text string) string {
	found := regexp.MustCompile(`(?m)^[ \t\x{feff}]*//(go:build|go:embed|nauxflow:).*`).FindAllString(text, -1)
	return strings.Join(regexp.MustCompile(`[!-~\pL\pN]+`).FindAllString(strings.Join(found, " "), -1), " ")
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

// tokens returns a part of a declaration, less comments and layout.
func (c *checker) tokens(d *declaration, node ast.Node) string {
	text := d.text[node.Pos()-1 : node.End()-1]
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
func (c *checker) meaning(d *declaration) string {
	words, parts := []string{d.name, c.directives(d.text[:d.file.Package-1] + "\n" + d.before)}, []ast.Node{d.node}
	if _, isValue := d.node.(*ast.ValueSpec); isValue {
		c.need("values")
		var extra string
		parts, extra = c.value(d)
		words = append(words, extra)
	}
	for _, part := range parts {
		words = append(words, c.tokens(d, part))
	}
	for _, name := range c.names(parts...) {
		if paths := c.imports(d, name); paths != nil {
			c.need("imports")
			words = append(words, paths...)
		}
		if paths := c.dotImports(d, name); paths != nil {
			c.need("dot imports")
			words = append(words, paths...)
		}
		if doc.IsPredeclared(name.Name) && c.isGlobal(d, name) && c.find(d.place, name.Name) != nil {
			words = append(words, "redefined "+name.Name)
		}
	}
	return strings.Join(words, "\n")
}

// isGlobal reports whether a name is not declared inside a function or a type.
func (c *checker) isGlobal(d *declaration, name *ast.Ident) bool {
	return name.Obj == nil || name.Obj == d.file.Scope.Lookup(name.Name)
}

// imports returns the paths that a name before a dot may stand for. A package's name is all but always in its path.
func (c *checker) imports(d *declaration, name *ast.Ident) (likely []string) {
	before, after := strings.TrimSpace(d.text[:name.Pos()-1]), strings.TrimSpace(d.text[name.End()-1:])
	if name.Obj != nil || !strings.HasPrefix(after, ".") || strings.HasSuffix(before, ".") {
		return nil
	}
	for _, spec := range d.file.Imports {
		path := strings.Trim(spec.Path.Value, "\"`")
		letters := strings.NewReplacer("-", "", "_", "", ".", "").Replace(path)
		if spec.Name.String() == name.Name || spec.Name == nil && strings.HasSuffix("/"+path, "/"+name.Name) {
			return []string{path}
		} else if spec.Name == nil && len(name.Name) > 1 && strings.Contains(letters, name.Name) {
			likely = append(likely, path)
		}
	}
	return likely
}

func (c *checker) dotImports(d *declaration, name *ast.Ident) (paths []string) {
	for _, spec := range d.file.Imports {
		if spec.Name.String() == "." && name.IsExported() && name.Obj == nil {
			paths = append(paths, spec.Path.Value)
		}
	}
	return paths
}

func (c *checker) find(place, name string) (found []*declaration) {
	for _, d := range c.load(place) {
		if d.name == name && !d.isTest {
			found = append(found, d)
		}
	}
	return found
}

// digestAll digests what was found in a package, in any order.
func (c *checker) digestAll(place string, found []string) string {
	if c.load(place) == nil {
		return ""
	}
	sort.Strings(found)
	return c.digest(found)
}

// code digests some declarations, wherever they stand in their package.
func (c *checker) code(place string, names ...string) string {
	var found []string
	for _, name := range names {
		for _, d := range c.find(place, name) {
			found = append(found, c.meaning(d))
		}
	}
	return c.digestAll(place, found)
}

// methods digests the signatures of the methods whose names, as "T.M", match a pattern.
func (c *checker) methods(place, pattern string) string {
	wanted := regexp.MustCompile("^(" + pattern + ")$")
	var found []string
	for _, d := range c.load(place) {
		if !d.isTest && wanted.MatchString(d.name) {
			found = append(found, d.name+c.tokens(d, d.node.(*ast.FuncDecl).Type))
		}
	}
	return c.digestAll(place, found)
}
