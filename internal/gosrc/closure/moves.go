package closure

import (
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// This file lists what, besides its names, makes a literal mean something else in the generated file, or not compile.

// checkMove requires that the literal has none of those things.
func (c *copier) checkMove() {
	info := c.home.Info
	for node := range ast.Preorder(c.literal) {
		switch node := node.(type) {
		case *ast.TypeSpec:
			// A copy of a declaration makes another type.
			c.require(node.Assign.IsValid())
		case *ast.CompositeLit:
			c.checkFields(node)
		case *ast.ForStmt:
			if start, isAssignment := node.Init.(*ast.AssignStmt); isAssignment && start.Tok == token.DEFINE {
				c.checkLoopVariables(start.Lhs...)
			}
		case *ast.RangeStmt:
			c.checkRange(node)
		case *ast.CallExpr:
			callee, _ := ast.Unparen(node.Fun).(*ast.Ident)
			if info.Uses[callee] == types.Universe.Lookup("new") && !info.Types[node.Args[0]].IsType() {
				c.require(c.copyHas("go1.26"))
			}
		}
		if len(c.function.TypeArgs()) > 0 {
			c.checkInstance(node)
		}
	}
}

// checkFields requires that a struct with no keys is one whose fields the generated file can set.
func (c *copier) checkFields(composite *ast.CompositeLit) {
	t := c.argumentFor(c.home.Info.TypeOf(composite)).Underlying()
	if pointer, isPointer := t.(*types.Pointer); isPointer {
		t = c.argumentFor(pointer.Elem()).Underlying()
	}
	fields, isStruct := t.(*types.Struct)
	for i, element := range composite.Elts {
		if _, hasKey := element.(*ast.KeyValueExpr); isStruct && !hasKey {
			c.member(fields.Field(i))
		}
	}
}

// hasVersion reports whether a version of the language is some release or a later one. An empty one is the latest.
func hasVersion(language, release string) bool {
	return language == "" || version.Compare(language, release) >= 0
}

// copyHas reports whether the generated file is sure to have the language of a release.
func (c *copier) copyHas(release string) bool {
	target := c.program.Target().Types
	return c.namer.IsOwn(target) && hasVersion(target.GoVersion(), release)
}

func (c *copier) originalHas(release string) bool {
	at := c.literal.Pos()
	holdsLiteral := func(file *ast.File) bool { return file.FileStart <= at && at < file.FileEnd }
	return hasVersion(c.home.Info.FileVersions[c.home.Files[slices.IndexFunc(c.home.Files, holdsLiteral)]], release)
}

func (c *copier) checkRange(loop *ast.RangeStmt) {
	switch ranged := c.argumentFor(c.home.Info.TypeOf(loop.X)).Underlying().(type) {
	case *types.Signature:
		c.require(c.copyHas("go1.23"))
	case *types.Basic:
		c.require(ranged.Info()&types.IsString != 0 || c.copyHas("go1.22"))
	}
	if loop.Tok == token.DEFINE {
		c.checkLoopVariables(loop.Key, loop.Value)
	}
}

// checkLoopVariables requires that nothing can tell whether each round of a loop has its own variables, unless
// both the original and the copy are sure to give it them.
func (c *copier) checkLoopVariables(variables ...ast.Expr) {
	if c.originalHas("go1.22") && c.copyHas("go1.22") {
		return
	}
	for _, variable := range variables {
		c.require(variable == nil || !hasAddress(c.function, variable.Pos()))
	}
}

// hasAddress reports whether a function, or a literal in it, captures or takes the address of one of its variables.
func hasAddress(function *ssa.Function, declaredAt token.Pos) bool {
	for _, block := range function.Blocks {
		for _, instruction := range block.Instrs {
			variable, isVariable := instruction.(*ssa.Alloc)
			if isVariable && variable.Heap && variable.Pos() == declaredAt {
				return true
			}
		}
	}
	hasIt := func(inner *ssa.Function) bool { return hasAddress(inner, declaredAt) }
	return slices.ContainsFunc(function.AnonFuncs, hasIt)
}

// checkInstance looks at a node of a generic function. With a type in the place of a type parameter, more is known
// when it is compiled: some values become constants, which have rules of their own, and some assertions impossible.
func (c *copier) checkInstance(node ast.Node) {
	info := c.home.Info
	isParameter := func(x ast.Expr) bool { return c.argumentFor(info.TypeOf(x)) != info.TypeOf(x) }
	switch node := node.(type) {
	case *ast.CallExpr:
		if len(node.Args) == 1 && info.Types[node.Fun].IsType() {
			c.require(!isParameter(node.Fun) || info.Types[node.Args[0]].Value == nil)
		} else if len(node.Args) == 1 && info.Types[node.Fun].IsBuiltin() && info.Types[node].Value == nil {
			_, isLength := info.TypeOf(node).(*types.Basic)
			c.require(!isLength || !isSized(c.argumentFor(info.TypeOf(node.Args[0]))))
			c.require(!types.Identical(info.TypeOf(node), types.Typ[types.Uintptr])) // as unsafe.Sizeof gives
		}
	case *ast.RangeStmt:
		c.require(!isParameter(node.X) || !isSized(c.argumentFor(info.TypeOf(node.X))))
	case *ast.TypeAssertExpr:
		c.require(node.Type == nil || !c.mentionsParameter(node.Type) || isEmptyInterface(info.TypeOf(node.X)))
	case *ast.CaseClause:
		for _, value := range node.List {
			c.require(!info.Types[value].IsType() || !c.mentionsParameter(value))
		}
	}
}

// isSized reports whether a type is an array or a pointer to one, whose length is a constant.
func isSized(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Array, *types.Pointer:
		return true
	}
	return false
}

func isEmptyInterface(t types.Type) bool {
	methods, isInterface := t.Underlying().(*types.Interface)
	return isInterface && methods.Empty()
}

// mentionsParameter reports whether a type is written with a type parameter, or with a local name that may hide one.
func (c *copier) mentionsParameter(t ast.Expr) bool {
	for node := range ast.Preorder(t) {
		word, _ := node.(*ast.Ident)
		if name, isType := c.home.Info.Uses[word].(*types.TypeName); isType && !c.namer.CanRefer(name) {
			return true
		}
	}
	return false
}
