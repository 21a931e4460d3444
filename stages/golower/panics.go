package golower

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
)

// This file is for a statement that both writes the caller's memory and may panic, where
// the compiler does the two in another order than SSA.
//
//	out[0], grid[i][0] = 5, 6    The compiler finds each address just before it stores there.
//	out[0], out[1] = 5, 10/x     It may divide, or shift, after the earlier store.
//	m.method(write(out))         It may find that m is nil before it evaluates the arguments.
//
// The first is always so, and the lowering does the same. In the others, what would panic bails.

// pairOf returns the assignment of several values that an instruction is part of, and which
// of its targets or values holds the instruction. The assignment is nil if there is none.
func pairOf(instruction ssa.Instruction) (*ast.AssignStmt, int) {
	function, pos := instruction.Parent(), positionOf(instruction)
	if function.Syntax() == nil {
		return nil, 0
	}
	statement, _ := enclosing(function, pos)
	assignment, ok := statement.(*ast.AssignStmt)
	if !ok || len(assignment.Lhs) < 2 {
		return nil, 0
	}
	holdsIt := func(part ast.Expr) bool { return contains(part, pos) }
	return assignment, max(slices.IndexFunc(assignment.Lhs, holdsIt), slices.IndexFunc(assignment.Rhs, holdsIt))
}

// lateAddresses returns the instructions, in order, that find the address of a store which
// is part of an assignment of several values. Nothing else uses them.
func lateAddresses(store *ssa.Store) (late []ssa.Instruction) {
	for address := store.Addr; ; {
		var whole ssa.Value
		switch address := address.(type) {
		case *ssa.FieldAddr:
			whole = address.X
		case *ssa.IndexAddr:
			whole = address.X
		default:
			return late
		}
		instruction := address.(ssa.Instruction)
		if len(*address.Referrers()) > 1 || !inOneAssignment(instruction, store) {
			return late
		}
		late, address = slices.Insert(late, 0, instruction), whole
	}
}

func inOneAssignment(first, second ssa.Instruction) bool {
	firsts, _ := pairOf(first)
	if firsts == nil {
		return false
	}
	seconds, _ := pairOf(second)
	return firsts == seconds
}

// checkPanics is for a write to the caller's memory, which is about to be lowered.
func (b *builder) checkPanics() {
	switch write := b.at.(type) {
	case *ssa.Store:
		b.markLaterOperators(write)
	case *ssa.Call:
		b.requireReceivers(write)
	}
}

// markLaterOperators marks the operators that belong to the later pairs of a store's
// assignment. The next pass guards them.
func (b *builder) markLaterOperators(store *ssa.Store) {
	assignment, pair := pairOf(store)
	if assignment == nil {
		return
	}
	for earlier := range b.routine.reads {
		operator, isOperator := earlier.(*ssa.BinOp)
		if !isOperator {
			continue
		}
		operatorsAssignment, operatorsPair := pairOf(operator)
		if operatorsAssignment == assignment && operatorsPair > pair {
			learn(b.lowering, b.routine.guarded, operator)
		}
	}
}

// guard bails where an operator with this right operand would panic.
func (b *builder) guard(operator *ssa.BinOp, right core.Operand) {
	bail := func() { b.bail("a panic in an assignment that may or may not have written its earlier values") }
	switch operator.Op {
	case token.QUO, token.REM:
		b.require(b.not(b.same(right, integer(0))), bail)
	case token.SHL, token.SHR:
		b.require(b.apply(core.I64CmpGe, right, integer(0)), bail)
	}
}

// requireReceivers bails if a call is among the arguments of a method of a nil interface.
func (b *builder) requireReceivers(call *ssa.Call) {
	function := call.Parent()
	if function.Syntax() == nil {
		return
	}
	for node := range ast.Preorder(function.Syntax()) {
		around, isCall := node.(*ast.CallExpr)
		if !isCall || call.Pos() <= around.Lparen || call.Pos() > around.Rparen {
			continue
		}
		outer := callAt(function, around.Lparen)
		if outer != nil && outer.Call.IsInvoke() {
			b.require(b.not(b.isNil(b.valueOf(outer.Call.Value))), func() {
				b.bail("a method of a nil interface, whose arguments may or may not have been evaluated")
			})
		}
	}
}
