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

// glue is the Go that the lowering wrote around an embedded program. Package gofile describes it.
type glue struct {
	// declarations and imports go by the names that they have in the glue.
	declarations map[string]ast.Decl
	imports      map[string]string
	reached      map[ast.Decl]bool
}

const (
	glueEntry  = gofile.Placeholder + "entry"
	glueFailed = gofile.Placeholder + "failed"
)

// printGlue prints what of the glue is needed, with its entry under this name. It returns
// the entry's signature.
func (p *program) printGlue(source []byte, name, comment string) (string, error) {
	positions := token.NewFileSet()
	parsed, err := parser.ParseFile(positions, "glue", source, parser.SkipObjectResolution)
	if err != nil {
		return "", fmt.Errorf("reading the glue: %w", err)
	}
	g := indexGlue(parsed)
	entry, ok := g.declarations[glueEntry].(*ast.FuncDecl)
	if !ok {
		return "", errors.New("the glue has no func " + glueEntry)
	}
	if !p.mayRaise(core.Bail) {
		dropFallBack(entry)
	}
	g.reach(entry)
	for _, foreign := range p.foreignNames {
		declaration := g.declarations[gofile.Placeholder+foreign]
		if declaration == nil {
			return "", errors.New("the glue does not declare " + gofile.Placeholder + foreign)
		}
		g.reach(declaration)
	}

	for _, declaration := range parsed.Decls {
		if !g.reached[declaration] {
			continue
		}
		p.rename(declaration, g, name)
		p.glue.WriteString("\n")
		if declaration == entry {
			p.glue.WriteString(comment)
		}
		if err := format.Node(&p.glue, positions, declaration); err != nil {
			return "", fmt.Errorf("printing the glue: %w", err)
		}
		p.glue.WriteString("\n")
	}
	var signature bytes.Buffer
	err = format.Node(&signature, positions, entry.Type)
	return strings.TrimPrefix(signature.String(), "func"), err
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

func indexGlue(parsed *ast.File) *glue {
	g := &glue{declarations: map[string]ast.Decl{}, imports: map[string]string{}, reached: map[ast.Decl]bool{}}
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
	return g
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

func (p *program) rename(declaration ast.Decl, g *glue, entryName string) {
	eachPlaceholder(declaration, func(identifier *ast.Ident) {
		importPath, isImport := g.imports[identifier.Name]
		switch {
		case isImport:
			identifier.Name = p.useInGlue(importPath)
		case identifier.Name == glueEntry:
			identifier.Name = entryName
		default:
			identifier.Name = p.prefix + strings.TrimPrefix(identifier.Name, gofile.Placeholder)
		}
	})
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
