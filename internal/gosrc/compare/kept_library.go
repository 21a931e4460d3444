package compare

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search"
	"github.com/nauxflow/nauxflow/internal/gosrc/lazy"
)

// keptLibrary returns as much of package values as some tests need, for arguments of some kinds, and the lines
// that import what both need. All that it declares or imports has a prefix, so that it can join any package.
func keptLibrary(prefix, tests string, kinds map[reflect.Kind]bool) (imports []string, library []byte, err error) {
	paths := map[string]bool{"maps": true, "testing": true}
	var joined bytes.Buffer
	names, _ := fs.Glob(search.Sources, "values/*.go")
	for _, name := range names {
		text, _ := search.Sources.ReadFile(name)
		fset := token.NewFileSet()
		parsed, err := parser.ParseFile(fset, name, text, parser.ImportsOnly)
		if err != nil {
			return nil, nil, err
		}
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		for _, imported := range parsed.Imports {
			paths[strings.Trim(imported.Path.Value, `"`)] = true
		}
		joined.Write(text[fset.Position(parsed.End()).Offset:])
	}
	header := "package kept\n"
	for _, imported := range slices.Sorted(maps.Keys(paths)) {
		header += fmt.Sprintf("import %s %q\n", path.Base(imported), imported)
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", header+joined.String(), parser.SkipObjectResolution)
	if err != nil {
		return nil, nil, err
	}
	dropOtherKinds(file, kinds)
	addPrefix(prefix, fset, file)

	var text bytes.Buffer
	needed, mentioned := neededBy(tests, file)
	for _, declaration := range needed {
		text.WriteString("\n")
		if err := format.Node(&text, fset, declaration); err != nil {
			return nil, nil, err
		}
		text.WriteString("\n")
	}
	for _, imported := range slices.Sorted(maps.Keys(paths)) {
		if name := prefix + path.Base(imported); mentioned[name] {
			imports = append(imports, fmt.Sprintf("%s %q", name, imported))
		}
	}
	// Comments and dropped clauses have left blank lines inside declarations.
	return imports, blankInside().ReplaceAll(text.Bytes(), []byte("\n\t")), nil
}

var (
	blankInside = lazy.Pattern(`\n\n+\t`)
	identifiers = lazy.Pattern(`[\pL\pN_]+`)
	rawStrings  = lazy.Pattern("(?m)`\n[^`]*`,$")
)

// dropOtherKinds takes from the method that builds a value each clause for a kind that no argument has.
func dropOtherKinds(file *ast.File, kinds map[reflect.Kind]bool) {
	wanted := map[string]bool{"Pointer": kinds[reflect.Pointer]}
	for kind := range kinds {
		wanted[strings.ToUpper(kind.String()[:1])+kind.String()[1:]] = true
	}
	isUnwanted := func(clause ast.Stmt) bool {
		return !wanted[clause.(*ast.CaseClause).List[0].(*ast.SelectorExpr).Sel.Name]
	}
	for _, declaration := range file.Decls {
		if method, ok := declaration.(*ast.FuncDecl); ok && method.Name.Name == "fill" {
			byKind := method.Body.List[len(method.Body.List)-1].(*ast.SwitchStmt)
			byKind.Body.List = slices.DeleteFunc(byKind.Body.List, isUnwanted)
		}
	}
}

// addPrefix renames all that a file declares or imports.
func addPrefix(prefix string, fset *token.FileSet, file *ast.File) {
	// With no importer the check fails, but it still resolves every name of the file's own.
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	checked, _ := (&types.Config{Error: func(error) {}}).Check("kept", fset, []*ast.File{file}, info)
	for node := range ast.Preorder(file) {
		identifier, ok := node.(*ast.Ident)
		if !ok {
			continue
		}
		// No variable of these files has the name of an import.
		object, imported := info.ObjectOf(identifier), checked.Scope().Child(0).Lookup(identifier.Name) != nil
		if imported || object != nil && object.Parent() == checked.Scope() {
			identifier.Name = prefix + identifier.Name
		}
	}
}

// neededBy returns the declarations of a file that a text mentions, directly or not, and all the names in these.
func neededBy(text string, file *ast.File) (needed []ast.Decl, mentioned map[string]bool) {
	mentioned = map[string]bool{}
	for _, name := range identifiers().FindAllString(rawStrings().ReplaceAllString(text, ""), -1) {
		mentioned[name] = true
	}
	for before := -1; before != len(needed); {
		before, needed = len(needed), nil
		for _, declaration := range file.Decls {
			if !mentioned[nameOf(declaration)] {
				continue
			}
			needed = append(needed, declaration)
			for _, name := range namesIn(declaration) {
				mentioned[name] = true
			}
		}
	}
	return needed, mentioned
}

// nameOf returns the first name that a declaration declares, or "" for an import.
func nameOf(declaration ast.Decl) string {
	if function, ok := declaration.(*ast.FuncDecl); ok {
		return function.Name.Name
	}
	if names := gofile.NamesOf(declaration.(*ast.GenDecl).Specs[0]); len(names) > 0 {
		return names[0].Name
	}
	return ""
}
