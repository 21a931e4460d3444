package gogen

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// glue is one file of the Go that the lowering wrote around an embedded program. Package gofile describes it.
type glue struct {
	positions *token.FileSet
	parsed    *ast.File
	entry     *ast.FuncDecl
	// declarations and imports go by the names that they have in the glue.
	declarations map[string]ast.Decl
	imports      map[string]string
	reached      map[ast.Decl]bool
}

const (
	glueEntry    = gofile.Placeholder + "entry"
	glueOriginal = gofile.Placeholder + "original"
	glueFailed   = gofile.Placeholder + "failed"
)

// printGlue prints what of the glue is needed, with its entry under this name. It returns
// the entry's signature.
func (p *program) printGlue(source []byte, name, comment string) (string, error) {
	g := p.firstGlue
	if !p.mayRaise(core.Bail) {
		dropFallBack(g.entry)
	}
	if p.wanted.Unicode != "" && !p.wanted.NoOriginal {
		callOriginalIf(fmt.Sprintf("%s.Version != %q", p.useInGlue("unicode"), p.wanted.Unicode), g.entry)
	}
	for _, foreign := range p.foreignNames {
		declaration := g.declarations[gofile.Placeholder+foreign]
		if declaration == nil {
			return "", errors.New("the glue does not declare " + gofile.Placeholder + foreign)
		}
		g.reach(declaration)
	}
	callsOriginal := false
	eachPlaceholder(g.entry, func(word *ast.Ident) { callsOriginal = callsOriginal || word.Name == glueOriginal })
	signature, err := p.printReached(g, name, comment)
	if err == nil && callsOriginal && g.declarations[glueOriginal] == nil {
		_, err = p.printOriginal(source, p.prefix+"original", "")
	}
	return signature, err
}

// printOriginal prints the function that calls the original, under this name, and returns its signature.
func (p *program) printOriginal(source []byte, name, comment string) (string, error) {
	_, second := gofile.SplitGlue(source)
	g, err := readGlue(second, glueOriginal)
	if err != nil {
		return "", err
	}
	return p.printReached(g, name, comment)
}

// printReached prints a file's entry under this name, and all else that is reached. It returns the signature.
func (p *program) printReached(g *glue, name, comment string) (string, error) {
	g.reach(g.entry)
	for declared, declaration := range g.declarations {
		if strings.HasPrefix(declared, gofile.Shared) && g.reached[declaration] {
			g.reached[declaration], p.sharedGlue[declared] = !p.sharedGlue[declared], true
		}
	}
	entryName := g.entry.Name.Name
	for _, declaration := range g.parsed.Decls {
		if !g.reached[declaration] {
			continue
		}
		if err := p.keepGosWords(declaration); err != nil {
			return "", err
		}
		eachPlaceholder(declaration, func(word *ast.Ident) {
			if word.Name == entryName {
				word.Name = name
			} else {
				word.Name = p.renamed(word.Name, g)
			}
		})
		p.glue.WriteString("\n")
		if declaration == g.entry {
			p.glue.WriteString(comment)
		}
		if err := format.Node(&p.glue, g.positions, declaration); err != nil {
			return "", fmt.Errorf("printing the glue: %w", err)
		}
		p.glue.WriteString("\n")
	}
	var signature bytes.Buffer
	err := format.Node(&signature, g.positions, g.entry.Type)
	return strings.TrimPrefix(signature.String(), "func"), err
}

// keepGosWords makes sure that each of Go's own words in a declaration means what it does in Go.
// A name of the user's is never taken for one, since it is still under its placeholder.
func (f *file) keepGosWords(declaration ast.Decl) error {
	// The names of fields, methods and parameters are not looked up in the package.
	isMember := map[ast.Expr]bool{}
	for node := range ast.Preorder(declaration) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			isMember[node.Sel] = true
		case *ast.KeyValueExpr:
			isMember[node.Key] = true
		case *ast.Field:
			for _, name := range node.Names {
				isMember[name] = true
			}
		case *ast.Ident:
			if isMember[node] {
				continue
			}
			if node.Name == "any" && f.isDeclared("any") {
				node.Name = "interface{}"
			}
			if err := f.checkNotHidden(node.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

// callOriginalIf starts an entry with a test, under which it only calls the original.
func callOriginalIf(condition string, entry *ast.FuncDecl) {
	call := &ast.CallExpr{Fun: ast.NewIdent(glueOriginal)}
	for _, field := range entry.Type.Params.List {
		for _, name := range field.Names {
			call.Args = append(call.Args, ast.NewIdent(name.Name))
		}
		if _, isVariadic := field.Type.(*ast.Ellipsis); isVariadic {
			call.Ellipsis = entry.Body.Lbrace
		}
	}
	statements := []ast.Stmt{&ast.ReturnStmt{Results: []ast.Expr{call}}}
	if entry.Type.Results.NumFields() == 0 {
		statements = []ast.Stmt{&ast.ExprStmt{X: call}, &ast.ReturnStmt{}}
	}
	test := &ast.IfStmt{Cond: ast.NewIdent(condition), Body: &ast.BlockStmt{List: statements}}
	entry.Body.List = slices.Insert(entry.Body.List, 0, ast.Stmt(test))
}

// dropFallBack removes from an entry its `if nauxflow_failed`, and the variable that the statement
// before sets. What is left needs no original, and is often small enough for Go to inline.
func dropFallBack(entry *ast.FuncDecl) {
	statements := entry.Body.List
	for i := 1; i < len(statements); i++ {
		call, isAssignment := statements[i-1].(*ast.AssignStmt)
		test, isIf := statements[i].(*ast.IfStmt)
		if isAssignment && isIf && types.ExprString(test.Cond) == glueFailed {
			call.Lhs[len(call.Lhs)-1] = ast.NewIdent("_")
			if len(call.Lhs) == 1 {
				call.Tok = token.ASSIGN
			}
			entry.Body.List = slices.Delete(statements, i, i+1)
			return
		}
	}
}

// readGlue parses one file of the glue, which is there for the function of this name.
func readGlue(source []byte, entry string) (*glue, error) {
	positions := token.NewFileSet()
	parsed, err := parser.ParseFile(positions, "glue", source, parser.SkipObjectResolution)
	if err != nil {
		return nil, fmt.Errorf("reading the glue: %w", err)
	}
	g := &glue{
		positions: positions, parsed: parsed,
		declarations: map[string]ast.Decl{}, imports: map[string]string{}, reached: map[ast.Decl]bool{},
	}
	for _, spec := range parsed.Imports {
		g.imports[spec.Name.String()], _ = strconv.Unquote(spec.Path.Value) // the parser has checked it
	}
	for _, declaration := range parsed.Decls {
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			g.declarations[declaration.Name.Name] = declaration
		case *ast.GenDecl:
			for _, spec := range declaration.Specs {
				for _, name := range gofile.NamesOf(spec) {
					g.declarations[name.Name] = declaration
				}
			}
		}
	}
	g.entry, _ = g.declarations[entry].(*ast.FuncDecl)
	if g.entry == nil {
		return nil, errors.New("the glue has no func " + entry)
	}
	return g, nil
}

// reach marks a declaration, and all that it mentions.
func (g *glue) reach(declaration ast.Decl) {
	if declaration == nil || g.reached[declaration] {
		return
	}
	g.reached[declaration] = true
	eachPlaceholder(declaration, func(identifier *ast.Ident) { g.reach(g.declarations[identifier.Name]) })
}

func eachPlaceholder(node ast.Node, visit func(*ast.Ident)) {
	for node := range ast.Preorder(node) {
		if identifier, ok := node.(*ast.Ident); ok && strings.HasPrefix(identifier.Name, gofile.Placeholder) {
			visit(identifier)
		}
	}
}

// renamed returns what the file calls a placeholder.
func (p *program) renamed(placeholder string, g *glue) string {
	if importPath, isImport := g.imports[placeholder]; isImport {
		return p.useInGlue(importPath)
	}
	if name, isUsers := strings.CutPrefix(placeholder, gofile.Users); isUsers {
		return name
	}
	if name, isLocal := strings.CutPrefix(placeholder, gofile.Local); isLocal {
		name = "nx" + camelCase(name)
		for p.isDeclared(name) {
			name = "nx" + name
		}
		return name
	}
	prefix := p.prefix
	if strings.HasPrefix(placeholder, gofile.Shared) {
		prefix = p.function.prefix
	}
	return prefix + strings.TrimPrefix(placeholder, gofile.Placeholder)
}

// useInGlue records an import, under a name that none of the user's parameters hides.
func (f *file) useInGlue(importPath string) string {
	for number := 1; ; number++ {
		name := numbered("nx_"+strings.ToLower(camelCase(path.Base(importPath))), number)
		if !f.isDeclared(name) && (f.glueImports[name] == "" || f.glueImports[name] == importPath) {
			f.glueImports[name] = importPath
			return name
		}
	}
}
