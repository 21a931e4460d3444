package gobuilds

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/used"
)

// This file looks for code that gives another result where a word (an int, a uint or a uintptr) has 32 bits.

var wide = anyOf("amd64", "arm64", "loong64", "mips64", "mips64le", "ppc64", "ppc64le", "riscv64", "s390x", "wasm")

// IsOnly32Bit reports whether a set has no build for a 64-bit machine.
func (s Set) IsOnly32Bit() bool { return s.Within(wide.Not()) }

// anyIntSize, in the comment of an entry, is the user's promise that no word needs more than 32 bits.
const anyIntSize = "//nauxflow:anyintsize"

// PromisesAnyIntSize reports whether an entry has that comment.
func (s *Source) PromisesAnyIntSize(entry string) bool {
	isPromise := func(comment *ast.Comment) bool { return strings.TrimSpace(comment.Text) == anyIntSize }
	for _, f := range s.filesOf(s.loaded.Program.Target().Types.Path()) {
		for _, function := range f.functions() {
			if f.isBuilt && nameOf(function) == entry && function.Doc != nil {
				return slices.ContainsFunc(function.Doc.List, isPromise)
			}
		}
	}
	return false
}

// A wordTest looks at one node, given those that enclose it.
type wordTest func(node ast.Node, enclosing []ast.Node, info *types.Info) bool

func (n *needs) addWordSize(depends wordTest) {
	for declared := range n.own() {
		if dependsAnywhere(declared, depends) {
			n.add(wide, "%s computes with a 64-bit int", declared.Name)
			return
		}
	}
}

func dependsAnywhere(declared used.Declaration, depends wordTest) (found bool) {
	inspect(declared, func(node ast.Node, enclosing []ast.Node) bool {
		found = found || showsWordSize(node, declared.Info) || depends(node, enclosing, declared.Info)
		return !found
	})
	return found
}

// sizeConstants are, or tell, the size of a word.
var sizeConstants = strings.Fields(`math.MaxInt math.MinInt math.MaxUint math/bits.UintSize strconv.IntSize
	unsafe.Sizeof unsafe.Alignof unsafe.Offsetof`)

// showsWordSize reports whether a node has another value for that reason alone, as ^uint(0) does.
func showsWordSize(node ast.Node, info *types.Info) bool {
	switch node := node.(type) {
	case *ast.Ident:
		object := info.Uses[node]
		if object == nil || object.Pkg() == nil {
			return false
		}
		path, name := object.Pkg().Path(), object.Name()
		_, isFunction := object.(*types.Func)
		// Of those that take a uint, only these two give the same for any size.
		isOfBits := path == "math/bits" && isFunction && name != "Len" && name != "OnesCount"
		takesWord := isOfBits && hasWord(object.Type(), true)
		return takesWord || slices.Contains(sizeConstants, path+"."+name)
	case *ast.UnaryExpr:
		return node.Op == token.XOR && isUnsignedWord(info.TypeOf(node))
	}
	return false
}

// mayDependOnWordSize is false only for what cannot overflow a word, nor cut a number down to one.
func (s *Source) mayDependOnWordSize(node ast.Node, enclosing []ast.Node, info *types.Info) bool {
	if expression, ok := node.(ast.Expr); ok && info.Types[expression].Value != nil {
		return false
	}
	switch node := node.(type) {
	case *ast.UnaryExpr:
		return node.Op == token.SUB && mayBeWord(info.TypeOf(node))
	case *ast.IncDecStmt:
		return mayBeWord(info.TypeOf(node.X)) && !isStepOfLoop(node, enclosing[len(enclosing)-1])
	case *ast.CallExpr:
		return info.Types[node.Fun].IsType() && mayCut(info.TypeOf(node.Args[0]), info.TypeOf(node))
	case *ast.Ident:
		function, ok := info.Uses[node].(*types.Func)
		return ok && function.Pkg() != nil && s.computesWithWords(function)
	}
	switch operator, left, right := operationOf(node); operator {
	case token.ADD, token.SUB, token.MUL, token.SHL:
		return mayBeWord(info.TypeOf(left))
	case token.QUO:
		// The least int overflows if it is divided by -1.
		divisor := info.Types[right].Value
		return mayBeWord(info.TypeOf(left)) && (divisor == nil || constant.Sign(divisor) < 0)
	}
	return false
}

// wrapsAround is true of what code does that lets a word overflow on purpose, as a hash does. overflow.go follows
// the sums and the products that it lets pass.
func wrapsAround(node ast.Node, enclosing []ast.Node, info *types.Info) bool {
	if expression, ok := node.(ast.Expr); ok && info.Types[expression].Value != nil {
		return false
	}
	if call, ok := node.(*ast.CallExpr); ok && info.Types[call.Fun].IsType() {
		from, to := info.TypeOf(call.Args[0]), info.TypeOf(call)
		return has(from, types.IsUnsigned) && mayCut(from, to)
	}
	operator, left, right := operationOf(node)
	switch {
	case operator == token.ILLEGAL || !mayBeWord(info.TypeOf(left)):
		return false
	case operator != token.MUL && operator != token.SHL:
		return operator == token.SUB && isUnsignedWord(info.TypeOf(left))
	case isUnsignedWord(info.TypeOf(left)) || operator == token.SHL && info.Types[right].Value == nil:
		return true
	}
	for _, factor := range []ast.Expr{left, right} {
		// Reading digits multiplies by ten.
		if value := info.Types[factor].Value; value != nil && operator == token.MUL && value.String() == "10" {
			return false
		}
	}
	return mayBeReduced(node, enclosing)
}

// operationOf returns the parts of an expression such as x + y, or of a statement such as x += y.
func operationOf(node ast.Node) (operator token.Token, left, right ast.Expr) {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		return node.Op, node.X, node.Y
	case *ast.AssignStmt:
		if token.ADD_ASSIGN <= node.Tok && node.Tok <= token.AND_NOT_ASSIGN {
			return node.Tok - token.ADD_ASSIGN + token.ADD, node.Lhs[0], node.Rhs[0]
		}
	}
	return token.ILLEGAL, nil, nil
}

// mayBeReduced reports whether a product may go on to lose its high bits, so that nothing shows that it overflowed.
// It cannot if, through sums and products alone, it becomes an index, a length or a part of a literal.
func mayBeReduced(product ast.Node, enclosing []ast.Node) bool {
	if _, isStatement := product.(ast.Stmt); isStatement {
		return true
	}
	for _, parent := range slices.Backward(enclosing) {
		switch parent := parent.(type) {
		case *ast.ParenExpr:
		case *ast.BinaryExpr:
			if !slices.Contains([]token.Token{token.ADD, token.SUB, token.MUL}, parent.Op) {
				return parent.Op.Precedence() != token.EQL.Precedence()
			}
		case *ast.IndexExpr, *ast.SliceExpr, *ast.KeyValueExpr, *ast.CompositeLit:
			return false
		case *ast.CallExpr:
			return !slices.Contains([]string{"make", "append"}, types.ExprString(parent.Fun))
		default:
			return true
		}
	}
	return true
}

// isStepOfLoop reports whether a statement is the i++ of a loop that goes on while i < n.
func isStepOfLoop(step *ast.IncDecStmt, parent ast.Node) bool {
	loop, ok := parent.(*ast.ForStmt)
	if !ok || loop.Post != step || step.Tok != token.INC {
		return false
	}
	test, ok := loop.Cond.(*ast.BinaryExpr)
	return ok && test.Op == token.LSS && types.ExprString(test.X) == types.ExprString(step.X)
}

// countsOnly are packages in whose functions a word is only a length, an index or a count.
var countsOnly = strings.Fields(`bytes cmp errors maps math slices sort strings
	unicode unicode/utf16 unicode/utf8`)

// computesWithWords reports whether a function of the standard library takes or gives a word that may be large.
func (s *Source) computesWithWords(function *types.Func) bool {
	importPath := function.Pkg().Path()
	mayCompute := s.packages[importPath].Standard && !slices.Contains(countsOnly, importPath)
	return mayCompute && (hasWord(function.Type(), false) || fillsAnyType(function))
}

// fillsAnyType reports whether a function decodes into a value of any type, which may have a word.
func fillsAnyType(function *types.Func) bool {
	name := function.Name()
	isDecoder := strings.HasPrefix(name, "Unmarshal") || strings.HasPrefix(name, "Decode") ||
		strings.Contains(name, "scan")
	takesAny := func(param *types.Var) bool {
		return types.IsInterface(param.Type()) || function.Signature().Variadic()
	}
	return isDecoder && slices.ContainsFunc(slices.Collect(function.Signature().Params().Variables()), takesAny)
}

// hasWord reports whether a signature has a word among its parameters and results, or only a uint.
func hasWord(t types.Type, isUnsigned bool) bool {
	signature := t.(*types.Signature)
	variables := slices.AppendSeq(slices.Collect(signature.Params().Variables()), signature.Results().Variables())
	return slices.ContainsFunc(variables, func(v *types.Var) bool {
		return isUnsignedWord(v.Type()) || !isUnsigned && kindOf(v.Type()) == types.Int
	})
}

func kindOf(t types.Type) types.BasicKind {
	if basic, ok := t.Underlying().(*types.Basic); ok {
		return basic.Kind()
	}
	return types.Invalid
}

func isUnsignedWord(t types.Type) bool { return kindOf(t) == types.Uint || kindOf(t) == types.Uintptr }

func mayBeWord(t types.Type) bool {
	_, isParameter := types.Unalias(t).(*types.TypeParam)
	return isParameter || kindOf(t) == types.Int || isUnsignedWord(t)
}

// mayCut reports whether a conversion to a word can give another number if that has 32 bits.
func mayCut(from, to types.Type) bool {
	switch kindOf(from) {
	case types.Uint8, types.Uint16:
		return false
	case types.Int8, types.Int16, types.Int32, types.Int:
		return mayBeWord(to) && kindOf(to) != types.Int
	case types.Uint32, types.Uint, types.Uintptr:
		return mayBeWord(to) && !isUnsignedWord(to)
	}
	return mayBeWord(to)
}
