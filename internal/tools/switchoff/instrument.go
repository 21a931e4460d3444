package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A change is one way to break the code.
type change struct {
	// site numbers the condition or the call. A condition is held at value, and a call
	// is as if under a condition that is held at false.
	site  int
	value bool
	// name does not depend on line numbers, so that a list can keep it.
	name, function, place string
}

func (c change) isListedAs(entry string) bool {
	return entry == c.name || entry == c.function+": *"
}

// An insertion is text to put into a file. It has no newline, so lines keep their numbers.
type insertion struct {
	offset int
	text   string
}

type instrumenter struct {
	positions *token.FileSet
	changes   []change
	sites     int
	// uses counts the sites that have each name.
	uses map[string]int

	// These are of the current file and function.
	source     []byte
	insertions []insertion
	function   string
}

// instrument returns the changes to some files, and, by path, the
// sources that let an environment variable choose among them.
func instrument(paths []string) ([]change, map[string][]byte, error) {
	in := &instrumenter{positions: token.NewFileSet(), uses: map[string]int{}}
	sources, packageNames := map[string][]byte{}, map[string]string{}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			return nil, nil, err
		}
		file, err := parser.ParseFile(in.positions, path, source, parser.SkipObjectResolution)
		if err != nil {
			return nil, nil, err
		}
		sources[path] = in.file(file, source)
		packageNames[filepath.Dir(path)] = file.Name.Name
	}
	for folder, name := range packageNames {
		sources[filepath.Join(folder, "switchoff_hook.go")] = fmt.Appendf(nil, hookFormat, name, in.sites)
	}
	return in.changes, sources, nil
}

func (in *instrumenter) file(file *ast.File, source []byte) []byte {
	in.source, in.insertions = source, nil
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			in.function = functionName(d)
			in.visit(d)
		case *ast.GenDecl:
			if d.Tok == token.VAR {
				in.function = "var"
				in.visit(d)
			}
		}
	}
	slices.SortStableFunc(in.insertions, func(a, b insertion) int { return cmp.Compare(a.offset, b.offset) })
	var result []byte
	copied := 0
	for _, insertion := range in.insertions {
		result = append(result, source[copied:insertion.offset]...)
		result = append(result, insertion.text...)
		copied = insertion.offset
	}
	return append(result, source[copied:]...)
}

func functionName(d *ast.FuncDecl) string {
	if d.Recv == nil {
		return d.Name.Name
	}
	return strings.TrimPrefix(types.ExprString(d.Recv.List[0].Type), "*") + "." + d.Name.Name
}

// visit adds the sites in one declaration. It goes from the outside in, so an
// expression is known to be a Boolean by the time that it is reached.
func (in *instrumenter) visit(declaration ast.Decl) {
	isBoolean := map[ast.Node]bool{}
	for node := range ast.Preorder(declaration) {
		for _, e := range booleansIn(node) {
			isBoolean[e] = true
		}
		for _, call := range callStatementsIn(node) {
			in.addCall(call)
		}
		e, isExpression := node.(ast.Expr)
		if isExpression && (isBoolean[e] || isComparison(e)) && operandsOf(e) == nil {
			in.addCondition(e)
		}
	}
}

// operandsOf returns the operands of &&, || or !.
func operandsOf(node ast.Node) []ast.Expr {
	if e, ok := node.(*ast.BinaryExpr); ok && (e.Op == token.LAND || e.Op == token.LOR) {
		return []ast.Expr{e.X, e.Y}
	}
	if e, ok := node.(*ast.UnaryExpr); ok && e.Op == token.NOT {
		return []ast.Expr{e.X}
	}
	return nil
}

func isComparison(e ast.Expr) bool {
	binary, ok := e.(*ast.BinaryExpr)
	return ok && binary.Op.Precedence() == token.EQL.Precedence()
}

// booleansIn returns the expressions that a node's syntax shows to be Booleans.
func booleansIn(node ast.Node) []ast.Expr {
	var found []ast.Expr
	switch n := node.(type) {
	case *ast.IfStmt:
		found = []ast.Expr{n.Cond}
	case *ast.ForStmt:
		found = []ast.Expr{n.Cond}
	case *ast.SwitchStmt:
		if n.Tag == nil {
			for _, clause := range n.Body.List {
				found = append(found, clause.(*ast.CaseClause).List...)
			}
		}
	case *ast.FuncDecl:
		found = returnedBooleans(n.Type, n.Body)
	case *ast.FuncLit:
		found = returnedBooleans(n.Type, n.Body)
	default:
		found = operandsOf(node)
	}
	for i := range found {
		found[i] = ast.Unparen(found[i])
	}
	return found
}

// returnedBooleans returns what a function with one result, a bool, returns.
func returnedBooleans(signature *ast.FuncType, body *ast.BlockStmt) []ast.Expr {
	if body == nil || signature.Results.NumFields() != 1 || types.ExprString(signature.Results.List[0].Type) != "bool" {
		return nil
	}
	var found []ast.Expr
	ast.Inspect(body, func(node ast.Node) bool {
		if statement, ok := node.(*ast.ReturnStmt); ok {
			found = append(found, statement.Results...)
		}
		_, isNested := node.(*ast.FuncLit)
		return !isNested
	})
	return found
}

// callStatementsIn returns the calls, other than of panic, that are statements of a block or a case.
func callStatementsIn(node ast.Node) []*ast.CallExpr {
	var statements []ast.Stmt
	switch n := node.(type) {
	case *ast.BlockStmt:
		statements = n.List
	case *ast.CaseClause:
		statements = n.Body
	}
	var calls []*ast.CallExpr
	for _, statement := range statements {
		expression, ok := statement.(*ast.ExprStmt)
		if !ok {
			continue
		}
		if call, ok := expression.X.(*ast.CallExpr); ok && types.ExprString(call.Fun) != "panic" {
			calls = append(calls, call)
		}
	}
	return calls
}

func (in *instrumenter) addCondition(e ast.Expr) {
	c := in.newSite(e)
	in.surround(e, fmt.Sprintf("switchoffHook(%d, ", c.site), ")")
	for _, value := range []bool{true, false} {
		if types.ExprString(e) == fmt.Sprint(value) {
			continue
		}
		held := c
		held.value, held.name = value, fmt.Sprintf("%s -> %t", c.name, value)
		in.changes = append(in.changes, held)
	}
}

func (in *instrumenter) addCall(call *ast.CallExpr) {
	c := in.newSite(call)
	in.surround(call, fmt.Sprintf("if switchoffHook(%d, true) { ", c.site), " }")
	c.name += " -> skipped"
	in.changes = append(in.changes, c)
}

// newSite numbers an expression, and names it by its function and the start of its text.
func (in *instrumenter) newSite(e ast.Expr) change {
	const longest = 70
	start, end := in.positions.Position(e.Pos()), in.positions.Position(e.End())
	text := []rune(strings.Join(strings.Fields(string(in.source[start.Offset:end.Offset])), " "))
	if len(text) > longest {
		text = append(text[:longest], '.', '.', '.')
	}
	name := in.function + ": " + string(text)
	in.uses[name]++
	if in.uses[name] > 1 {
		name = fmt.Sprintf("%s #%d", name, in.uses[name])
	}
	in.sites++
	folder, file := filepath.Split(start.Filename)
	place := fmt.Sprintf("%s/%s:%d", filepath.Base(folder), file, start.Line)
	return change{site: in.sites, name: name, function: in.function, place: place}
}

func (in *instrumenter) surround(e ast.Expr, before, after string) {
	in.insertions = append(in.insertions,
		insertion{in.positions.Position(e.Pos()).Offset, before},
		insertion{in.positions.Position(e.End()).Offset, after})
}
