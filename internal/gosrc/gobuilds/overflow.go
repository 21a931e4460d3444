package gobuilds

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/used"
)

// This file follows the sums and products of words in the code that makes a static value. Nearly all of them are
// small. One that is not either ends up in the value, where it can be seen, or is first divided, compared or
// printed.

type overflowSearch struct {
	// large has the variables, fields and functions that may hold or give such a number.
	large map[types.Object]bool
	// kept has each type that such a number may have, with the declaration that makes it.
	kept map[types.BasicKind]string
	// hiddenBy names a declaration that divides, compares or prints one.
	hiddenBy string
	declared used.Declaration
}

// addOverflows asks for 64 bits if a word may have overflowed 32.
func (n *needs) addOverflows(job *load.Job) {
	s := &overflowSearch{large: map[types.Object]bool{}, kept: map[types.BasicKind]string{}}
	for before := -1; before != len(s.large); {
		before = len(s.large)
		for s.declared = range n.own() {
			inspect(s.declared, s.visit)
		}
	}
	name := s.hiddenBy
	if name == "" {
		name = n.findRecorded(job, s.kept, needs64Bits)
	}
	if name != "" {
		n.add(wide, "%s computes with a 64-bit int", name)
	}
}

func needs64Bits(v goinput.Value) bool {
	if has(v.Type, types.IsFloat) {
		return math.Abs(v.Float()) > math.MaxInt32
	}
	return v.Int() != int64(int32(v.Int()))
}

func (s *overflowSearch) visit(node ast.Node, enclosing []ast.Node) bool {
	info := s.declared.Info
	if x, ok := node.(ast.Expr); ok && s.mayBeLarge(x) && info.TypeOf(x) != nil {
		s.keep(info.TypeOf(x))
	}
	switch operator, left, right := operationOf(node); {
	case operator == token.QUO || operator == token.REM || operator == token.SHR:
		if s.mayBeLarge(left) && !isMidpoint(left, enclosing) {
			s.hiddenBy = s.declared.Name
		}
	case slices.Contains(comparisons, operator):
		// What is compared with a length is a position.
		if !isLength(left) && !isLength(right) && (s.mayBeLarge(left) || s.mayBeLarge(right)) {
			s.hiddenBy = s.declared.Name
		}
	case s.grows(operator, left, right):
		if _, isStatement := node.(ast.Stmt); isStatement {
			s.mark(s.holderOf(left))
			s.keep(info.TypeOf(left))
		}
	}
	if choice, ok := node.(*ast.SwitchStmt); ok && choice.Tag != nil && s.mayBeLarge(choice.Tag) {
		s.hiddenBy = s.declared.Name
	}
	s.propagate(node)
	return true
}

var comparisons = []token.Token{token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ}

func (s *overflowSearch) keep(t types.Type) {
	if has(t, types.IsInteger|types.IsFloat) {
		s.kept[kindOf(t)] = s.declared.Name
	}
}

// propagate marks all that a node gives a large number to.
func (s *overflowSearch) propagate(node ast.Node) {
	give := func(to types.Object, from ...ast.Expr) {
		if slices.ContainsFunc(from, s.mayBeLarge) {
			s.mark(to)
		}
	}
	switch node := node.(type) {
	case *ast.AssignStmt:
		for i, target := range node.Lhs {
			give(s.holderOf(target), node.Rhs[min(i, len(node.Rhs)-1)])
		}
	case *ast.ValueSpec:
		for _, name := range node.Names {
			give(s.holderOf(name), node.Values...)
		}
	case *ast.KeyValueExpr:
		give(s.holderOf(node.Key), node.Value)
	case *ast.RangeStmt:
		give(s.holderOf(node.Value), node.X)
	case *ast.ReturnStmt:
		give(s.declared.Object, node.Results...)
		if function, ok := s.declared.Object.(*types.Func); ok {
			for result := range function.Signature().Results().Variables() {
				if s.large[result] {
					s.mark(function)
				}
			}
		}
	case *ast.CallExpr:
		callee := typeutil.StaticCallee(s.declared.Info, node)
		for i := 0; callee != nil && i < len(node.Args); i++ {
			params := callee.Signature().Params()
			if params.Len() > 0 {
				give(params.At(min(i, params.Len()-1)), node.Args[i])
			}
			if isPrinter(callee) && s.mayBeLarge(node.Args[i]) {
				s.hiddenBy = s.declared.Name
			}
		}
	}
}

func (s *overflowSearch) mark(holder types.Object) {
	if holder != nil {
		s.large[holder] = true
	}
}

func isPrinter(function *types.Func) bool {
	isPrefix := func(prefix string) bool { return strings.HasPrefix(function.FullName(), prefix) }
	return slices.ContainsFunc([]string{"strconv.Itoa", "strconv.Format", "strconv.Append", "fmt.Sprint"}, isPrefix)
}

// holderOf returns the variable, the field or the function that an expression is, or is an element of, or else nil.
func (s *overflowSearch) holderOf(x ast.Expr) types.Object {
	switch x := ast.Unparen(x).(type) {
	case *ast.Ident:
		return s.declared.Info.ObjectOf(x)
	case *ast.SelectorExpr:
		return s.holderOf(x.Sel)
	case *ast.IndexExpr:
		return s.holderOf(x.X)
	case *ast.StarExpr:
		return s.holderOf(x.X)
	}
	return nil
}

func (s *overflowSearch) mayBeLarge(x ast.Expr) bool {
	info := s.declared.Info
	if info.Types[x].Value != nil {
		return false
	}
	switch x := ast.Unparen(x).(type) {
	case *ast.BinaryExpr:
		isNumber := has(info.TypeOf(x), types.IsNumeric)
		return isNumber && (s.grows(x.Op, x.X, x.Y) || s.mayBeLarge(x.X) || s.mayBeLarge(x.Y))
	case *ast.UnaryExpr:
		return s.mayBeLarge(x.X)
	case *ast.CallExpr:
		if info.Types[x.Fun].IsType() {
			// The low 32 bits are the same for any size.
			return s.mayBeLarge(x.Args[0]) && !slices.Contains(narrowKinds, kindOf(info.TypeOf(x)))
		}
		passesOn := slices.Contains([]string{"append", "min", "max"}, types.ExprString(x.Fun))
		return s.large[s.holderOf(x.Fun)] || passesOn && slices.ContainsFunc(x.Args, s.mayBeLarge)
	}
	return s.large[s.holderOf(x)]
}

var narrowKinds = []types.BasicKind{types.Int8, types.Uint8, types.Int16, types.Uint16, types.Int32, types.Uint32}

// grows reports whether an operation can make a large word of small ones.
func (s *overflowSearch) grows(operator token.Token, left, right ast.Expr) bool {
	switch operator {
	case token.MUL, token.SHL:
		return mayBeWord(s.declared.Info.TypeOf(left))
	case token.ADD, token.SUB:
		return mayBeWord(s.declared.Info.TypeOf(left)) && !s.isStep(left) && !s.isStep(right)
	}
	return false
}

// isStep reports whether a term is what a position or a count goes up by: a small constant, or a length.
func (s *overflowSearch) isStep(x ast.Expr) bool {
	if value := s.declared.Info.Types[x].Value; value != nil {
		n, isExact := constant.Int64Val(constant.ToInt(value))
		return isExact && n == int64(int16(n))
	}
	return isLength(x)
}

func isLength(x ast.Expr) bool {
	call, ok := ast.Unparen(x).(*ast.CallExpr)
	return ok && types.ExprString(call.Fun) == "len"
}

// isMidpoint reports whether a division is the (low+high)/2 of a binary search.
func isMidpoint(dividend ast.Expr, enclosing []ast.Node) bool {
	sum, ok := ast.Unparen(dividend).(*ast.BinaryExpr)
	isSearch := func(node ast.Node) bool {
		loop, ok := node.(*ast.ForStmt)
		if !ok {
			return false
		}
		test, ok := loop.Cond.(*ast.BinaryExpr)
		if !ok {
			return false
		}
		ends := []string{types.ExprString(test.X), types.ExprString(test.Y)}
		return slices.Contains(ends, types.ExprString(sum.X)) && slices.Contains(ends, types.ExprString(sum.Y))
	}
	return ok && slices.ContainsFunc(enclosing, isSearch)
}
