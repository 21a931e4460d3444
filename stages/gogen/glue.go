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
	copies := map[ast.Decl][]glueUse{}
	for use := range p.glueUses {
		declaration := g.declared(use.name)
		switch {
		case declaration == nil:
			return "", errors.New("the glue does not declare " + gofile.Placeholder + use.name)
		case use.directive == "":
			g.reach(declaration)
		default:
			copies[declaration] = append(copies[declaration], use)
		}
	}
	callsOriginal := false
	eachPlaceholder(g.entry, func(word *ast.Ident) { callsOriginal = callsOriginal || word.Name == glueOriginal })
	if err := p.printCopies(g, copies, name); err != nil {
		return "", err
	}
	signature, err := p.printReached(g, name, comment)
	if err == nil && callsOriginal && g.declarations[glueOriginal] == nil {
		_, err = p.printOriginal(source, p.prefix+"original", "")
	}
	return signature, err
}

// printCopies prints a function of the glue once for each line that it is called from, with the directives of that.
// So the top of a stack, and a profile's sample, are at the original's line too.
func (p *program) printCopies(g *glue, copies map[ast.Decl][]glueUse, entryName string) error {
	for _, declaration := range g.parsed.Decls {
		function, _ := declaration.(*ast.FuncDecl)
		if copies[declaration] == nil || function == nil {
			continue
		}
		nameless := *function
		nameless.Name = &ast.Ident{NamePos: function.Name.NamePos}
		eachPlaceholder(&nameless, func(word *ast.Ident) { g.reach(g.declarations[word.Name]) })
		byName := func(a, b glueUse) int { return strings.Compare(p.glueNames[a], p.glueNames[b]) }
		for _, use := range slices.SortedFunc(slices.Values(copies[declaration]), byName) {
			nameless.Name.Name = p.glueNames[use]
			text, err := p.formatted(g, &nameless, entryName)
			if err != nil {
				return err
			}
			placed := fmt.Appendf(nil, "\n%s\n%s\n", p.startDirective(), gofile.AtOneLine(text, use.directive))
			p.placedGlue = append(p.placedGlue, placed)
		}
	}
	return nil
}

// formatted returns a declaration as the file has it, with a name for the entry.
func (p *program) formatted(g *glue, declaration ast.Node, entryName string) ([]byte, error) {
	if err := p.keepGosWords(declaration); err != nil {
		return nil, err
	}
	// The names are worked out from the syntax, so that is renamed only once they all are, and only for a moment.
	renamed := map[*ast.Ident]string{}
	eachPlaceholder(declaration, func(word *ast.Ident) {
		if word.Name == g.entry.Name.Name {
			renamed[word] = entryName
		} else {
			renamed[word] = p.renamed(word.Name, g)
		}
	})
	for word, name := range renamed {
		defer func(placeholder string) { word.Name = placeholder }(word.Name)
		word.Name = name
	}
	var text bytes.Buffer
	if err := format.Node(&text, g.positions, declaration); err != nil {
		return nil, fmt.Errorf("printing the glue: %w", err)
	}
	return text.Bytes(), nil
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
	for _, declaration := range g.parsed.Decls {
		if !g.reached[declaration] {
			continue
		}
		text, err := p.formatted(g, declaration, name)
		if err != nil {
			return "", err
		}
		p.glue.WriteString("\n")
		if declaration == g.entry {
			p.glue.WriteString(comment)
		}
		p.glue.Write(append(text, '\n'))
	}
	signature, err := p.formatted(g, g.entry.Type, name)
	return strings.TrimPrefix(string(signature), "func"), err
}

// keepGosWords makes sure that each of Go's own words in a declaration means what it does in Go.
// A name of the user's is never taken for one, since it is still under its placeholder.
func (f *file) keepGosWords(declaration ast.Node) error {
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

// declared returns the declaration of a name that is given less its placeholder, or nil. g may be nil.
func (g *glue) declared(name string) ast.Decl {
	if g == nil {
		return nil
	}
	return g.declarations[gofile.Placeholder+name]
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
	name := strings.TrimPrefix(placeholder, gofile.Placeholder)
	if strings.HasPrefix(placeholder, gofile.Shared) {
		return p.function.prefix + name
	}
	if counted := countedName.FindStringSubmatch(name); counted != nil {
		return p.glueName(glueUse{name: name}, counted[1])
	}
	return p.prefix + name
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
