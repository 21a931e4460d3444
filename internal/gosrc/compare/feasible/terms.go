package feasible

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// A term says how a value was computed. Two values with the same term are equal.
type term struct {
	operator operator
	operands [3]*term
	// detail tells apart the operations of which nothing is known but that they are pure.
	detail string
	number int64
	// variable, by itself, stands for what that held at the last label, or else at the function's start.
	variable *types.Var
	// unknownAt is where a value arose of which nothing is known.
	unknownAt ast.Node
	size      int
}

type operator uint8

const (
	pure operator = iota
	number
	length
	sum
	not
	less
	equal
	choice
)

// largestTerm is enough for a rune that is decoded from a string.
const largestTerm = 64

// terms keeps one of each term, so that they can be compared by address.
type terms struct {
	*Finder
	all       map[term]*term
	isAliased map[*types.Var]bool
}

func newTerms(f *Finder) *terms {
	return &terms{Finder: f, all: map[term]*term{}, isAliased: map[*types.Var]bool{}}
}

func (ts *terms) unique(t term) *term {
	t.size = 1
	for _, operand := range t.operands {
		if operand != nil {
			t.size += operand.size
		}
	}
	if ts.all[t] == nil {
		ts.all[t] = &t
	}
	return ts.all[t]
}

func (ts *terms) unknown(at ast.Node) *term { return ts.unique(term{unknownAt: at}) }

// bounded returns a term, or its stand-in if it is too large.
func (ts *terms) bounded(t, standIn term) *term {
	if made := ts.unique(t); made.size <= largestTerm {
		return made
	}
	return ts.unique(standIn)
}

// variableOf returns the local variable that an expression names, or nil.
func (ts *terms) variableOf(x ast.Expr) *types.Var {
	name, _ := ast.Unparen(x).(*ast.Ident)
	variable, ok := ts.info.ObjectOf(name).(*types.Var)
	// The blank identifier is in no scope.
	if ok && variable.Kind() != types.PackageVar && variable.Parent() != nil {
		return variable
	}
	return nil
}

func (ts *terms) valueOf(variable *types.Var, known *facts) *term {
	if value := known.values[variable]; value != nil {
		return value
	}
	return ts.unique(term{variable: variable})
}

func (ts *terms) isBuiltin(call *ast.CallExpr, name string) bool {
	builtin, ok := typeutil.Callee(ts.info, call).(*types.Builtin)
	return ok && builtin.Name() == name
}

// basicOf returns the type of an expression if it is a number, a string or a bool, and else the invalid type.
func (ts *terms) basicOf(x ast.Expr) *types.Basic {
	if t := ts.info.TypeOf(x); t != nil {
		if basic, ok := t.Underlying().(*types.Basic); ok {
			return basic
		}
	}
	return types.Typ[types.Invalid]
}

// isPlain reports whether an expression has a value that nothing else can change, and that Go never rounds.
func (ts *terms) isPlain(x ast.Expr) bool {
	return ts.basicOf(x).Info()&(types.IsInteger|types.IsString|types.IsBoolean) != 0
}

func (ts *terms) isString(x ast.Expr) bool { return ts.basicOf(x).Info()&types.IsString != 0 }

func (ts *terms) fitsInt64(x ast.Expr) bool {
	basic := ts.basicOf(x)
	return basic.Info()&(types.IsInteger|types.IsUnsigned) == types.IsInteger || basic.Kind() == types.Uint8
}

// of returns the term of an expression, and nil for none.
func (ts *terms) of(x ast.Expr, known *facts) *term {
	if x == nil {
		return nil
	}
	if value := ts.info.Types[x].Value; value != nil && ts.fitsInt64(x) {
		n, _ := constant.Int64Val(constant.ToInt(value))
		return ts.unique(term{operator: number, number: n})
	}
	if variable := ts.variableOf(x); variable != nil && !ts.isAliased[variable] {
		return ts.valueOf(variable, known)
	}
	apply := func(o operator, detail string, operands ...ast.Expr) *term {
		t := term{operator: o, detail: detail}
		for i, operand := range operands {
			t.operands[i] = ts.of(operand, known)
		}
		return ts.bounded(t, term{unknownAt: x})
	}
	switch x := ast.Unparen(x).(type) {
	case *ast.UnaryExpr:
		if x.Op == token.NOT {
			return apply(not, "", x.X)
		}
	case *ast.BinaryExpr:
		if ts.isPlain(x.X) && ts.isPlain(x.Y) {
			return ts.binary(x, apply)
		}
	case *ast.IndexExpr:
		if ts.isString(x.X) {
			return apply(pure, "index", x.X, x.Index)
		}
	case *ast.SliceExpr:
		if ts.isString(x.X) {
			return apply(pure, "slice", x.X, x.Low, x.High)
		}
	case *ast.CallExpr:
		if ts.isBuiltin(x, "len") && ts.hasFixedLength(x.Args[0]) {
			return apply(length, "", x.Args[0])
		}
		if callee := typeutil.Callee(ts.info, x); callee != nil && ts.isNilTest[callee] && len(x.Args) == 1 {
			return apply(pure, callee.Name(), x.Args[0])
		}
		if ts.info.Types[x.Fun].IsType() && ts.basicOf(x).Kind() == types.Int64 && ts.fitsInt64(x.Args[0]) {
			return ts.of(x.Args[0], known)
		}
	}
	return ts.unknown(x)
}

func (ts *terms) hasFixedLength(x ast.Expr) bool {
	t := ts.info.TypeOf(x)
	if t == nil {
		return false
	}
	_, isSlice := t.Underlying().(*types.Slice)
	return isSlice || ts.isString(x)
}

func (ts *terms) binary(x *ast.BinaryExpr, apply func(operator, string, ...ast.Expr) *term) *term {
	negated := func(t *term) *term { return ts.unique(term{operator: not, operands: [3]*term{t}}) }
	if ts.fitsInt64(x.X) {
		switch x.Op {
		case token.EQL:
			return apply(equal, "", x.X, x.Y)
		case token.NEQ:
			return negated(apply(equal, "", x.X, x.Y))
		case token.LSS:
			return apply(less, "", x.X, x.Y)
		case token.GTR:
			return apply(less, "", x.Y, x.X)
		case token.GEQ:
			return negated(apply(less, "", x.X, x.Y))
		case token.LEQ:
			return negated(apply(less, "", x.Y, x.X))
		}
	}
	if x.Op == token.ADD && ts.basicOf(x).Kind() == types.Int64 {
		return apply(sum, "", x.X, x.Y)
	}
	return apply(pure, ts.basicOf(x.X).Name()+x.Op.String(), x.X, x.Y)
}

// resultOf returns the term of one of the several results of an expression, which goes to target.
func (ts *terms) resultOf(x ast.Expr, index int, target ast.Expr, known *facts) *term {
	if call, ok := x.(*ast.CallExpr); ok {
		callee := typeutil.StaticCallee(ts.info, call)
		if callee != nil && callee.FullName() == "unicode/utf8.DecodeRuneInString" {
			decoded := term{detail: fmt.Sprint("decode ", index), operands: [3]*term{ts.of(call.Args[0], known)}}
			return ts.bounded(decoded, term{unknownAt: target})
		}
	}
	return ts.unknown(target)
}
