// Package order puts instructions in the order of the gc compiler. In
//
//	x + f()
//
// Go does not say whether x is read before or after the call. SSA goes from left to right. The
// compiler first does the steps of a statement, which are its calls and a few other operations,
// and leaves every other operand until a step or the statement needs it. steps.go has its rules.
//
// It is trusted. It is right as far as those rules are the compiler's, and a function for which they are in doubt is
// not lowered.
package order

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A gap is the place before an instruction of the SSA as it was built.
type gap struct {
	block *ssa.BasicBlock
	index int
}

func gapBefore(instruction ssa.Instruction) gap {
	return gap{instruction.Block(), slices.Index(instruction.Block().Instrs, instruction)}
}

func gapAfter(instruction ssa.Instruction) gap {
	return gap{instruction.Block(), gapBefore(instruction).index + 1}
}

// latest returns other if it comes after g on every path, and otherwise g.
func (g gap) latest(other gap) gap {
	if other.block == g.block && other.index > g.index ||
		other.block != nil && other.block != g.block && g.block.Dominates(other.block) {
		return other
	}
	return g
}

// Of returns the instructions of each block, by its index, in the compiler's order. Phis
// stay first. An operand that waits for a && or || moves to the block where that has its value.
func Of(fn *ssa.Function) [][]ssa.Instruction {
	steps := stepsOf(fn)
	moved := map[ssa.Instruction]gap{}
	waiting := map[gap][]ssa.Instruction{}
	code := make([][]ssa.Instruction, len(fn.Blocks))
	for _, block := range fn.DomPreorder() {
		for i, instruction := range block.Instrs {
			here := gap{block, i}
			code[block.Index] = append(code[block.Index], waiting[here]...)
			due := here.latest(steps.due(instruction))
			for _, operand := range instruction.Operands(nil) {
				if made, ok := (*operand).(ssa.Instruction); ok {
					due = due.latest(moved[made])
				}
			}
			if _, isPhi := instruction.(*ssa.Phi); isPhi || due == here {
				code[block.Index] = append(code[block.Index], instruction)
				continue
			}
			moved[instruction] = due
			waiting[due] = append(waiting[due], instruction)
		}
	}
	return code
}

// IsUnsure reports whether scheduled may differ from the compiler in a way that can be seen.
func IsUnsure(fn *ssa.Function) bool { return stepsOf(fn).unsure }

// due returns the gap that an instruction waits for, or the zero gap.
func (s *steps) due(instruction ssa.Instruction) gap {
	switch instruction.(type) {
	case *ssa.UnOp, *ssa.BinOp, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Index, *ssa.Lookup,
		*ssa.Convert, *ssa.TypeAssert, *ssa.SliceToArrayPointer:
	default:
		return gap{}
	}
	path := s.pathTo(s.operandPos(instruction))
	due := gapBefore(instruction)
	if last := s.lastIn(s.deadline(path), true); last != nil {
		due = due.latest(gapAfter(last))
	}
	if assignment, ok := statementOf(path).(*ast.AssignStmt); ok {
		due = due.latest(s.dueInAssignment(instruction, assignment))
	}
	return due
}

// operandPos gives an implicit load, of an embedded pointer or of a receiver, the position of its use.
func (s *steps) operandPos(instruction ssa.Instruction) token.Pos {
	load, isLoad := instruction.(*ssa.UnOp)
	if !isLoad || load.Pos().IsValid() || len(*load.Referrers()) != 1 {
		return instruction.Pos()
	}
	if element, ok := load.X.(*ssa.IndexAddr); ok {
		if statement := statementOf(s.pathTo(element.Pos())); statement == nil || hasType[*ast.RangeStmt](statement) {
			return token.NoPos // the value of a range statement
		}
	}
	switch use := (*load.Referrers())[0].(type) {
	case ssa.CallInstruction, *ssa.MakeClosure, *ssa.FieldAddr:
		return use.Pos()
	}
	return token.NoPos
}

// dueInAssignment is about what has been stored when an assignment panics. The compiler goes
// pair by pair, and does ahead of them only what an earlier pair might affect.
func (s *steps) dueInAssignment(instruction ssa.Instruction, assignment *ast.AssignStmt) gap {
	holds := func(e ast.Expr) bool { return isWithin(instruction.Pos(), e) }
	if pair := slices.IndexFunc(assignment.Lhs, holds); pair >= 0 {
		if store := storeThrough(instruction); store != nil && isWithin(store.Pos(), assignment.Lhs[pair]) {
			return gapBefore(store)
		}
		return gap{}
	}
	pair := slices.IndexFunc(assignment.Rhs, holds)
	if pair == 0 && assignment.Tok != token.ASSIGN && assignment.Tok != token.DEFINE {
		return s.dueInUpdate(instruction, assignment)
	}
	if pair < 1 || s.isAffected(assignment.Rhs[pair], assignment.Lhs[:pair]) {
		return gap{}
	}
	for _, store := range slices.Backward(s.stores) {
		if assignment.Pos() <= store.Pos() && store.Pos() < assignment.Lhs[pair].Pos() {
			if s.deadline(s.pathTo(instruction.Pos())) == assignment {
				return gapAfter(store)
			}
		}
	}
	return gap{}
}

// dueInUpdate is for y in x += y. The compiler loads x first, unless that is in a map, so a panic in x comes first.
func (s *steps) dueInUpdate(instruction ssa.Instruction, update *ast.AssignStmt) gap {
	isInTarget := func(read ssa.Instruction) bool { return isWithin(read.Pos(), update.Lhs[0]) }
	for _, read := range slices.Backward(s.reads) {
		if !isInTarget(read) {
			continue
		}
		if hasType[*ssa.UnOp](read) && s.deadline(s.pathTo(instruction.Pos())) == update {
			return gapAfter(read)
		}
		break
	}
	return gap{}
}

// storeThrough returns the store that is the only use of an address, or of a part of it.
func storeThrough(instruction ssa.Instruction) *ssa.Store {
	switch instruction.(type) {
	case *ssa.FieldAddr, *ssa.IndexAddr:
		uses := *instruction.(ssa.Value).Referrers()
		if len(uses) != 1 {
			return nil
		}
		if store, ok := uses[0].(*ssa.Store); ok {
			return store
		}
		return storeThrough(uses[0])
	}
	return nil
}
