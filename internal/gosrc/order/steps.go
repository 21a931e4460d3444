package order

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// This file finds the expressions that the gc compiler evaluates where they stand, into a
// temporary variable. See order.go.

// steps describes one function.
type steps struct {
	syntax ast.Node
	// list has the operations that other operands wait for.
	list []step
	// settled has the expressions that wait for nothing outside them: the steps, and those that are copied.
	settled map[ast.Node]bool
	// stores and reads have the instructions that write and read memory, other than calls.
	stores, reads []ssa.Instruction
	unsure        bool
}

type step struct {
	node        ast.Node
	instruction ssa.Instruction
}

func stepsOf(fn *ssa.Function) *steps {
	s := &steps{syntax: fn.Syntax(), settled: map[ast.Node]bool{}}
	var code []ssa.Instruction
	for _, block := range fn.DomPreorder() {
		code = append(code, block.Instrs...)
	}
	for _, instruction := range code {
		switch instruction.(type) {
		case *ssa.Store, *ssa.MapUpdate:
			s.stores = append(s.stores, instruction)
		case *ssa.UnOp, *ssa.Lookup, *ssa.Index:
			s.reads = append(s.reads, instruction)
		}
		if node := s.nodeAt(instruction.Pos()); node != nil && isStep(instruction, node) {
			s.list, s.settled[node] = append(s.list, step{node, instruction}), true
		}
	}
	for _, instruction := range code {
		s.settleOperands(instruction)
	}
	s.unsure = s.unsure || slices.ContainsFunc(code, s.isBackwards) || slices.ContainsFunc(s.list, s.mayCheckNilFirst)
	return s
}

func isStep(instruction ssa.Instruction, node ast.Node) bool {
	switch instruction := instruction.(type) {
	case *ssa.Call, *ssa.MakeSlice, *ssa.MakeMap, *ssa.MakeChan:
		return hasType[*ast.CallExpr](node)
	case *ssa.Slice:
		return hasType[*ast.SliceExpr](node) || hasType[*ast.CallExpr](node)
	case *ssa.Phi:
		return instruction.Comment == "&&" || instruction.Comment == "||"
	case *ssa.UnOp:
		return instruction.Op == token.ARROW && hasType[*ast.UnaryExpr](node)
	case *ssa.MapUpdate:
		return hasType[*ast.KeyValueExpr](node)
	case *ssa.Convert:
		return hasType[*types.Slice](instruction.Type().Underlying())
	case *ssa.TypeAssert:
		return hasType[*ast.TypeAssertExpr](node) && !isPointerShaped(instruction.AssertedType)
	case *ssa.Lookup:
		key, isConverted := instruction.Index.(*ssa.Convert)
		return isConverted && hasType[*types.Slice](key.X.Type().Underlying()) &&
			isWithin(key.Pos(), node) && len(*key.Referrers()) == 1
	}
	return false
}

// settleOperands notes the operands that the compiler copies, mostly to pass their address to the runtime.
func (s *steps) settleOperands(instruction ssa.Instruction) {
	switch instruction := instruction.(type) {
	case *ssa.MakeInterface:
		if !isPassedByValue(instruction.X.Type()) {
			s.settle(instruction.X, false)
		}
	case *ssa.BinOp:
		if isComposite(instruction.X.Type()) {
			s.settle(instruction.X, false)
			s.settle(instruction.Y, false)
		}
	case *ssa.Lookup:
		s.settleKey(instruction.Index)
	case *ssa.MapUpdate:
		s.settleKey(instruction.Key)
		s.settleMapAppend(statementOf(s.pathTo(instruction.Pos())), instruction.Key.Type())
	case *ssa.Slice:
		if e, ok := s.nodeAt(instruction.Pos()).(*ast.SliceExpr); ok {
			s.settleUnlessNames(e.Low, e.High)
		}
	}
}

// isBackwards finds where SSA evaluates the index of a string or of an array value too soon.
func (s *steps) isBackwards(instruction ssa.Instruction) bool {
	if !hasType[*ssa.Index](instruction) {
		return false
	}
	e, ok := s.nodeAt(instruction.Pos()).(*ast.IndexExpr)
	return ok && s.holdsSettled(e.X) && s.holdsSettled(e.Index)
}

// mayCheckNilFirst finds a method call on a variable that holds nil or one type. If the compiler sees that, it
// asserts the type, which panics before the steps among the arguments.
func (s *steps) mayCheckNilFirst(call step) bool {
	invoke, isCall := call.instruction.(*ssa.Call)
	if !isCall || !invoke.Call.IsInvoke() || !hasType[*ssa.Phi](invoke.Call.Value) {
		return false
	}
	mayBeNil, held := false, []types.Type{}
	for _, edge := range invoke.Call.Value.(*ssa.Phi).Edges {
		switch edge := edge.(type) {
		case *ssa.MakeInterface:
			held = append(held, edge.X.Type())
		case *ssa.Const:
			mayBeNil = true
		default:
			return false
		}
	}
	isOther := func(t types.Type) bool { return isPointerShaped(t) || !types.Identical(t, held[0]) }
	last := s.lastIn(call.node, true)
	return mayBeNil && !slices.ContainsFunc(held, isOther) && hasType[*ssa.Call](last) && last.Pos() > invoke.Pos()
}

func (s *steps) holdsSettled(e ast.Expr) bool {
	for node := range ast.Preorder(e) {
		if s.settled[node] {
			return true
		}
	}
	return false
}

// settle notes that a value is copied, if it is not a variable or if variables are copied too.
func (s *steps) settle(v ssa.Value, variablesToo bool) {
	path := s.pathTo(v.Pos())
	if len(path) < 2 || !hasType[ssa.Instruction](v) {
		return
	}
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL && !variablesToo && !hasType[*ast.CompositeLit](path[0]) {
		return
	}
	parent := path[1]
	for i := 2; isTransparent(parent); i++ {
		parent = path[i]
	}
	mayConvert := false
	switch parent := parent.(type) {
	case *ast.AssignStmt:
		mayConvert = parent.Tok != token.DEFINE
	case *ast.ValueSpec:
		mayConvert = parent.Type != nil
	default:
		s.settled[path[0]] = true
	}
	// A value that is given a name may be copied here, or only where the name is used.
	if mayConvert && !s.settled[path[0]] && !hasType[*ast.Ident](path[0]) {
		last := s.lastIn(parent, true)
		s.unsure = s.unsure || last != nil && last.Pos() >= path[0].End()
	}
}

// isTransparent reports whether a node has no instruction of its own.
func isTransparent(node ast.Node) bool {
	operator, ok := node.(*ast.UnaryExpr)
	return ok && operator.Op == token.AND || hasType[*ast.ParenExpr](node)
}

func (s *steps) settleKey(key ssa.Value) {
	if isFast := isFastKey(key.Type()); !isFast || isComposite(key.Type()) {
		s.settle(key, isFast)
	}
}

// settleMapAppend is for m[k] = append(m[k], ...), where m and k are evaluated once.
func (s *steps) settleMapAppend(statement ast.Node, key types.Type) {
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok || len(assignment.Lhs) != 1 {
		return
	}
	left, isIndex := assignment.Lhs[0].(*ast.IndexExpr)
	call, isCall := assignment.Rhs[0].(*ast.CallExpr)
	if isIndex && isCall && types.ExprString(call.Fun) == "append" && len(call.Args) > 0 &&
		types.ExprString(call.Args[0]) == types.ExprString(left) && s.lastIn(left, false) == nil {
		right := call.Args[0].(*ast.IndexExpr)
		s.settleUnlessNames(left.X, left.Index, right.X, right.Index)
		isConverted := !slices.Contains([]string{"string", "uint32", "uint64"}, types.Unalias(key).String())
		if isFastKey(key) && isConverted {
			s.settled[left.Index], s.settled[right.Index] = true, true
		}
	}
}

func (s *steps) settleUnlessNames(list ...ast.Expr) {
	for _, e := range list {
		if e != nil && !hasType[*ast.Ident](ast.Unparen(e)) {
			s.settled[e] = true
		}
	}
}

// isAffected reports whether an expression, outside its steps, reads memory or names one of some targets.
func (s *steps) isAffected(e ast.Expr, targets []ast.Expr) bool {
	affected := false
	ast.Inspect(e, func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok {
			isNamed := func(target ast.Expr) bool { return types.ExprString(target) == name.Name }
			affected = affected || slices.ContainsFunc(targets, isNamed)
		}
		return !s.settled[node]
	})
	return affected || slices.ContainsFunc(s.reads, func(read ssa.Instruction) bool {
		if operator, ok := read.(*ssa.UnOp); ok && operator.Op != token.MUL {
			return false
		}
		return isWithin(read.Pos(), e) && !s.settled[s.deadline(s.pathTo(read.Pos()))]
	})
}

// deadline returns the innermost node of a path by whose end an operand is evaluated.
func (s *steps) deadline(path []ast.Node) ast.Node {
	for i, node := range path[:max(len(path)-1, 0)] {
		if s.settled[node] {
			return node
		}
		switch parent := path[i+1].(type) {
		case *ast.AssignStmt, *ast.ReturnStmt, *ast.ValueSpec, *ast.SendStmt:
			return parent
		case *ast.BinaryExpr:
			if parent.Op == token.LAND || parent.Op == token.LOR {
				return node
			}
		case ast.Stmt:
			if hasType[ast.Stmt](node) && !hasType[*ast.DeferStmt](node) && !hasType[*ast.GoStmt](node) {
				return nil
			}
			return node
		}
	}
	return nil
}

// lastIn returns the last step within a node, or nil.
func (s *steps) lastIn(node ast.Node, butItself bool) ssa.Instruction {
	var last step
	for _, next := range s.list {
		if node == nil || !isWithin(next.instruction.Pos(), node) || butItself && next.node == node {
			continue
		}
		if last.node == nil || next.node.End() > last.node.End() ||
			next.node.End() == last.node.End() && next.node.Pos() < last.node.Pos() {
			last = next
		}
	}
	return last.instruction
}

// pathTo lists the nodes around a position, from the inside out. A selector stands for its name.
func (s *steps) pathTo(pos token.Pos) []ast.Node {
	if s.syntax == nil || !pos.IsValid() {
		return nil
	}
	var path []ast.Node
	ast.Inspect(s.syntax, func(node ast.Node) bool {
		if node == nil || !isWithin(pos, node) {
			return false
		}
		path = append(path, node)
		selector, ok := node.(*ast.SelectorExpr)
		return !ok || pos != selector.Sel.Pos()
	})
	slices.Reverse(path)
	return path
}

func (s *steps) nodeAt(pos token.Pos) ast.Node {
	if path := s.pathTo(pos); len(path) > 0 {
		return path[0]
	}
	return nil
}

func statementOf(path []ast.Node) ast.Node {
	if i := slices.IndexFunc(path, func(node ast.Node) bool { return hasType[ast.Stmt](node) }); i >= 0 {
		return path[i]
	}
	return nil
}

func isWithin(pos token.Pos, node ast.Node) bool { return node.Pos() <= pos && pos < node.End() }

func hasType[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

var wordSizes = types.SizesFor("gc", "amd64")

func isComposite(t types.Type) bool {
	return hasType[*types.Struct](t.Underlying()) || hasType[*types.Array](t.Underlying())
}

// soleComponent looks through structs of one field and arrays of one element.
func soleComponent(t types.Type) types.Type {
	if record, ok := t.Underlying().(*types.Struct); ok && record.NumFields() == 1 {
		return soleComponent(record.Field(0).Type())
	}
	if array, ok := t.Underlying().(*types.Array); ok && array.Len() == 1 {
		return soleComponent(array.Elem())
	}
	return t.Underlying()
}

func isPointerShaped(t types.Type) bool {
	switch t := soleComponent(t).(type) {
	case *types.Pointer, *types.Map, *types.Chan, *types.Signature:
		return true
	case *types.Basic:
		return t.Kind() == types.UnsafePointer
	}
	return false
}

// isPassedByValue reports whether the runtime makes an interface of a value without its address.
func isPassedByValue(t types.Type) bool {
	switch sole := soleComponent(t).(type) {
	case *types.Slice:
		return true
	case *types.Basic:
		return sole.Info()&types.IsComplex == 0 && sole.Info()&types.IsUntyped == 0 && wordSizes.Sizeof(sole) > 1
	}
	return false
}

// isFastKey reports whether the runtime takes a map's key by value, as a string or an unsigned integer.
func isFastKey(t types.Type) bool {
	size := wordSizes.Sizeof(t)
	if basic, ok := soleComponent(t).(*types.Basic); ok && basic.Info()&types.IsInteger == 0 {
		return basic.Info()&types.IsString != 0
	}
	return size == 4 || size == 8
}
