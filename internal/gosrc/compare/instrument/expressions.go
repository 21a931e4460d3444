package instrument

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// A hook is a call, and Go's compiler makes the calls of a statement before it evaluates the other operands.
// So a hook moves its operands ahead of their neighbours. A leeway says which operands can be moved unnoticed.
type leeway int

const (
	// nowhere is beside a call, which may write what the operand reads.
	nowhere leeway = iota
	// ifInert is beside an operand that may panic, whose panic must still come first.
	ifInert
	anywhere
)

func (r *rewriter) mayMove(e ast.Expr, room leeway) bool {
	return room == anywhere || room == ifInert && r.isInert(e)
}

// operands rewrites expressions that are evaluated together.
func (r *rewriter) operands(all []ast.Expr, room leeway) {
	for i, within := range r.leeways(all, room) {
		r.expression(all[i], within)
	}
}

func (r *rewriter) leeways(all []ast.Expr, room leeway) []leeway {
	// Each operand limits all the others.
	limits, counts := make([]leeway, len(all)), [anywhere + 1]int{}
	for i, e := range all {
		switch {
		case len(all) == 1 || r.isInert(e):
			limits[i] = anywhere
		case !r.hasCall(e):
			limits[i] = ifInert
		default:
			limits[i] = nowhere
		}
		counts[limits[i]]++
	}
	for i, own := range limits {
		counts[own]--
		limits[i] = room
		for limit := range room {
			if counts[limit] > 0 {
				limits[i] = min(limits[i], limit)
			}
		}
		counts[own]++
	}
	return limits
}

func childrenOf(parent ast.Node) (children []ast.Expr) {
	ast.Inspect(parent, func(node ast.Node) bool {
		if child, ok := node.(ast.Expr); ok && node != parent {
			children = append(children, child)
		}
		return node == parent
	})
	return children
}

func (r *rewriter) expression(e ast.Expr, room leeway) {
	switch e.(type) {
	case *ast.Ident, *ast.BasicLit:
		return
	}
	if found := r.info.Types[e]; found.Value != nil || found.IsType() {
		return
	}
	switch e := e.(type) {
	case *ast.FuncLit:
		r.function(e.Body)
		return
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			r.expression(e.X, room)
			r.expression(e.Y, room)
			return
		}
		if r.comparison(e, room) {
			return
		}
	case *ast.IndexExpr:
		if r.lookup(e, room) {
			return
		}
	case *ast.CallExpr:
		if r.search(e) || r.membership(e) {
			return
		}
		if r.isCall(e) {
			room = anywhere
		}
	}
	r.operands(childrenOf(e), room)
}

// An operand says which hook compares the values of a basic type, and how they are converted for it.
type operand struct {
	hook string
	// own is the type itself, if it is narrower than wide. An untyped constant must be converted to that first.
	own, wide string
}

// operandsByKind lacks uintptr, since an address is not the same from run to run.
var operandsByKind = map[types.BasicKind]operand{
	types.Int: {"Signed", "", "Int64"}, types.Int64: {"Signed", "", "Int64"},
	types.Int8: {"Signed", "Int8", "Int64"}, types.Int16: {"Signed", "Int16", "Int64"},
	types.Int32: {"Signed", "Int32", "Int64"},
	types.Uint:  {"Unsigned", "", "Uint64"}, types.Uint64: {"Unsigned", "", "Uint64"},
	types.Uint8: {"Unsigned", "Uint8", "Uint64"}, types.Uint16: {"Unsigned", "Uint16", "Uint64"},
	types.Uint32:  {"Unsigned", "Uint32", "Uint64"},
	types.Float32: {"Float", "Float32", "Float64"}, types.Float64: {"Float", "", "Float64"},
	types.String: {"Text", "", "String"},
}

func (r *rewriter) operandOf(e ast.Expr) operand { return operandOfType(r.info.Types[e].Type) }

func operandOfType(t types.Type) operand {
	if t == nil {
		return operand{}
	}
	basic, _ := t.Underlying().(*types.Basic)
	if basic == nil {
		return operand{}
	}
	return operandsByKind[basic.Kind()]
}

func (r *rewriter) widen(e ast.Expr, as operand, room leeway) {
	r.hook(e.Pos(), "%s(", as.wide)
	closing := ")"
	if as.own != "" {
		r.hook(e.Pos(), "%s(", as.own)
		closing = "))"
	}
	r.expression(e, room)
	r.insert(e.End(), closing)
}

var tests = map[token.Token]string{
	token.EQL: "IsEqual", token.NEQ: "IsNotEqual", token.LSS: "IsBelow", token.LEQ: "IsAtMost",
	token.GTR: "IsAbove", token.GEQ: "IsAtLeast",
}

// comparison puts a hook in the place of a comparison, if it can. Like those below, it reports whether it has.
func (r *rewriter) comparison(e *ast.BinaryExpr, room leeway) bool {
	if tests[e.Op] == "" {
		return false
	}
	as := r.operandOf(e.X)
	_, isPlainBool := r.info.Types[e].Type.(*types.Basic)
	if as.hook == "" || as != r.operandOf(e.Y) || !isPlainBool || !r.mayMove(e, room) {
		return false
	}
	rooms := r.leeways([]ast.Expr{e.X, e.Y}, anywhere)
	r.hook(e.Pos(), "%s(%d, %s.%s,", as.hook, r.newSite(), hooks, tests[e.Op])
	r.widen(e.X, as, rooms[0])
	r.insert(e.OpPos, ",")
	r.copied += len(e.Op.String())
	r.widen(e.Y, as, rooms[1])
	r.insert(e.End(), ")")
	return true
}

// passOn rewrites an operand so that it passes through a hook, whose other arguments come first.
func (r *rewriter) passOn(e ast.Expr, format string, args ...any) {
	r.hook(e.Pos(), format, args...)
	r.expression(e, anywhere)
	r.insert(e.End(), ")")
}

// lookup adds a hook to the key of a map.
func (r *rewriter) lookup(e *ast.IndexExpr, room leeway) bool {
	table := r.info.TypeOf(e.X)
	if table == nil || !isMap(table) || !r.hasGenerics {
		return false
	}
	keyType, hook := table.Underlying().(*types.Map).Key(), "LookUpInteger"
	key := operandOfType(keyType)
	if key.hook == "Text" {
		hook = "LookUpText"
	}
	// An untyped key would take its default type from the hook.
	_, isOperation := ast.Unparen(e.Index).(*ast.BinaryExpr)
	isDefault := keyType == types.Typ[types.String] || keyType == types.Typ[types.Int] && !isOperation
	mayBeUntyped := isOperation || r.isConstant(e.Index)
	rooms := r.leeways([]ast.Expr{e.X, e.Index}, room)
	if key.hook == "" || key.hook == "Float" || mayBeUntyped && !isDefault || !r.mayMove(e.Index, rooms[1]) {
		return false
	}
	r.expression(e.X, rooms[0])
	if key.hook != "Text" && r.isConstant(e.Index) {
		hook += "[int]"
	}
	r.passOn(e.Index, "%s(%d,", hook, r.newSite())
	return true
}

func isMap(t types.Type) bool {
	_, ok := t.Underlying().(*types.Map)
	return ok
}

// callee returns the package and the name of the function that a call with two arguments calls.
func (r *rewriter) callee(call *ast.CallExpr) (path, name string) {
	function := typeutil.StaticCallee(r.info, call)
	if function == nil || function.Pkg() == nil || function.Signature().Recv() != nil {
		return "", ""
	}
	if len(call.Args) != 2 || r.hasCall(call.Args[1]) || !r.hasGenerics {
		return "", ""
	}
	return function.Pkg().Path(), function.Name()
}

// search adds hooks to a call such as strings.HasPrefix(s, prefix).
func (r *rewriter) search(call *ast.CallExpr) bool {
	path, name := r.callee(call)
	if path != "strings" && path != "bytes" || name == "Repeat" || name == "Join" || name == "Map" {
		return false
	}
	text, sought := r.info.TypeOf(call.Args[0]), r.info.TypeOf(call.Args[1])
	character := operandOfType(sought).own
	switch {
	case !isText(text):
		return false
	case isText(sought):
		r.passOn(call.Args[0], "FirstText(")
		r.passOn(call.Args[1], "Sought(%d,", r.newSite())
	case character == "Uint8" || character == "Int32":
		r.passOn(call.Args[0], "FirstText(")
		r.passOn(call.Args[1], "SoughtRune[%s.%s](%d,", hooks, character, r.newSite())
	default:
		return false
	}
	return true
}

func isText(t types.Type) bool {
	isBytes := t != nil && types.Identical(t.Underlying(), types.NewSlice(types.Typ[types.Byte]))
	return isBytes || operandOfType(t).hook == "Text"
}

// membership adds a hook to a call such as slices.Contains(list, s). The list is evaluated twice.
func (r *rewriter) membership(call *ast.CallExpr) bool {
	path, name := r.callee(call)
	if path != "slices" || !slices.Contains([]string{"Contains", "Index", "BinarySearch"}, name) {
		return false
	}
	list, sought := call.Args[0], call.Args[1]
	listText := r.source[r.file.Offset(list.Pos()):r.file.Offset(list.End())]
	if r.operandOf(sought).hook != "Text" || r.hasCall(list) || bytes.ContainsRune(listText, '\n') {
		return false
	}
	r.passOn(sought, "Among(%d, %s,", r.newSite(), listText)
	return true
}

func (r *rewriter) isConstant(e ast.Expr) bool { return r.info.Types[e].Value != nil }

// isCall reports whether a call is of something that may write: no conversion, and not len or the like.
func (r *rewriter) isCall(call *ast.CallExpr) bool {
	function := r.info.Types[call.Fun]
	name, _ := ast.Unparen(call.Fun).(*ast.Ident)
	isQuery := function.IsBuiltin() && name != nil && slices.Contains([]string{"len", "cap", "min", "max"}, name.Name)
	return !function.IsType() && !isQuery
}

func (r *rewriter) hasCall(root ast.Node) bool {
	for node := range ast.Preorder(root) {
		switch node := node.(type) {
		case *ast.CallExpr:
			if r.isCall(node) {
				return true
			}
		case *ast.UnaryExpr:
			if node.Op == token.ARROW {
				return true
			}
		}
	}
	return false
}

// isInert reports whether an expression can neither write nor panic.
func (r *rewriter) isInert(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident, *ast.BasicLit, *ast.FuncLit:
		return true
	case *ast.ParenExpr:
		return r.isInert(e.X)
	case *ast.UnaryExpr:
		return e.Op != token.ARROW && r.isInert(e.X)
	case *ast.BinaryExpr:
		dividesOrShifts := slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR}, e.Op)
		mayPanic := dividesOrShifts && !r.isConstant(e.Y)
		comparesInterfaces := tests[e.Op] != "" && r.operandOf(e.X).hook == ""
		return !mayPanic && !comparesInterfaces && r.isInert(e.X) && r.isInert(e.Y)
	case *ast.CallExpr:
		isSimple := len(e.Args) == 1 && !r.isCall(e) && r.operandOf(e).hook != ""
		return r.isConstant(e) || isSimple && r.isInert(e.Args[0])
	case *ast.SelectorExpr:
		qualifier, _ := e.X.(*ast.Ident)
		_, isImported := r.info.Uses[qualifier].(*types.PkgName)
		return isImported
	}
	return r.isConstant(e) || r.info.Types[e].IsType()
}
