package source

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// This file mends one place where SSA does more than Go. In
//
//	for i := range grid[k]
//
// Go does not evaluate an array whose length is a constant and whose elements are not
// wanted, so k may be out of range. SSA evaluates it, unless it is told that it is a constant.

// foldArrayRanges makes each such loop a range over the array's length.
func foldArrayRanges(checked *goinput.Checked) {
	for _, file := range checked.Files {
		for node := range ast.Preorder(file) {
			if loop, ok := node.(*ast.RangeStmt); ok && isBlank(loop.Value) {
				foldArray(checked.Info, ast.Unparen(loop.X))
			}
		}
	}
}

func isBlank(variable ast.Expr) bool {
	name, isName := variable.(*ast.Ident)
	return variable == nil || isName && name.Name == "_"
}

func foldArray(info *types.Info, ranged ast.Expr) {
	known := info.Types[ranged]
	t := known.Type.Underlying()
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem().Underlying()
	}
	array, isArray := t.(*types.Array)
	if isArray && !callsOrReceives(info, ranged) {
		known.Type, known.Value = types.Typ[types.Int], constant.MakeInt64(array.Len())
		info.Types[ranged] = known
	}
}

// callsOrReceives reports whether an expression has what keeps its length from being a constant.
func callsOrReceives(info *types.Info, expression ast.Expr) (found bool) {
	ast.Inspect(expression, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			isConversion, isConstant := info.Types[node.Fun].IsType(), info.Types[node].Value != nil
			found = found || !isConversion && !isConstant
		case *ast.UnaryExpr:
			found = found || node.Op == token.ARROW
		}
		return true
	})
	return found
}
