package golower

import (
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// This file keeps out the programs that rest on an order which Go leaves open. In
//
//	x + f()
//
// the language does not say whether x is read before or after the call. SSA reads it
// before, and the compiler mostly after. That matters if f writes x; and if an operand may
// panic, it matters whether f has by then written to the caller's memory. Such an operand bails.

// callersMemory stands for all the memory that the caller can see.
var callersMemory = &place{}

func (b *builder) noteRead(p *place) {
	reads := b.routine.reads
	if reads[b.at] == nil {
		reads[b.at] = map[*place]bool{}
	}
	learn(b.lowering, reads[b.at], p)
}

// noteMayPanic counts as a read, since the caller sees what was written before a panic.
func (b *builder) noteMayPanic() { b.noteRead(callersMemory) }

func (b *builder) noteWrite(p *place) { learn(b.lowering, b.routine.writes, p) }

// checkOrder is for a call that writes some memory. It marks the earlier operands of its
// statement that read that memory in no defined order, and the next pass bails at them.
func (b *builder) checkOrder(writes func(*place) bool) {
	if writes(callersMemory) {
		b.checkPanics()
	}
	call, isCall := b.at.(*ssa.Call)
	if !isCall || b.routine.function.Syntax() == nil {
		return
	}
	for earlier, places := range b.routine.reads {
		if _, isCall := earlier.(*ssa.Call); isCall || !precedes(earlier, call) {
			continue
		}
		for p := range places {
			if writes(p) && isUnordered(earlier, call) {
				learn(b.lowering, b.routine.unordered, earlier)
			}
		}
	}
}

func precedes(first, second ssa.Instruction) bool {
	if first.Block() != second.Block() {
		return first.Block().Dominates(second.Block())
	}
	code := first.Block().Instrs
	return slices.Index(code, first) < slices.Index(code, second)
}

// isUnordered reports whether the compiler may put off an instruction until after a call
// that follows it in SSA. It must be done by the end of the innermost call, operand of &&
// or ||, or statement that it is part of.
func isUnordered(earlier ssa.Instruction, call *ssa.Call) bool {
	statement, deadline := enclosing(call.Parent(), positionOf(earlier))
	callsStatement, callsOwn := enclosing(call.Parent(), call.Pos())
	return statement != nil && statement == callsStatement && deadline != callsOwn && contains(deadline, call.Pos())
}

// positionOf gives an implicit operation the position of what uses it.
func positionOf(instruction ssa.Instruction) token.Pos {
	v, isValue := instruction.(ssa.Value)
	if instruction.Pos().IsValid() || !isValue {
		return instruction.Pos()
	}
	for _, user := range *v.Referrers() {
		if _, isPhi := user.(*ssa.Phi); !isPhi {
			return positionOf(user)
		}
	}
	return token.NoPos
}

func contains(node ast.Node, pos token.Pos) bool { return node.Pos() <= pos && pos < node.End() }

// enclosing returns the innermost statement around a position, and the innermost node by
// whose end an operation there is done.
func enclosing(function *ssa.Function, pos token.Pos) (statement, deadline ast.Node) {
	ast.Inspect(function.Syntax(), func(node ast.Node) bool {
		if node == nil || !contains(node, pos) {
			return false
		}
		switch node := node.(type) {
		case ast.Stmt, *ast.ValueSpec:
			statement, deadline = node, node
		case *ast.CallExpr:
			if callAt(function, node.Lparen) != nil {
				deadline = node
			}
		case *ast.BinaryExpr:
			if node.Op == token.LAND || node.Op == token.LOR {
				deadline = node.Y
				if pos < node.OpPos {
					deadline = node.X
				}
			}
		}
		return true
	})
	return statement, deadline
}

// callAt returns the call that has an opening parenthesis. For a conversion, that is nil.
func callAt(function *ssa.Function, lparen token.Pos) *ssa.Call {
	for _, block := range function.Blocks {
		for _, instruction := range block.Instrs {
			if call, isCall := instruction.(*ssa.Call); isCall && call.Pos() == lparen {
				return call
			}
		}
	}
	return nil
}

// checkOrderPastBails is checkOrder for the writes of a callee that come after a Bail, which the
// lowering never gets to. It looks in the Go for a store through an argument that is the caller's memory.
func (b *builder) checkOrderPastBails(function *ssa.Function, args []value) {
	for i, param := range function.Params {
		if !slices.ContainsFunc(args[len(function.FreeVars)+i].variants, isCallersMemory) {
			continue
		}
		if _, known := b.draft.storesThrough[param]; !known {
			b.draft.storesThrough[param] = isStoredThrough(param, map[ssa.Value]bool{})
		}
		if b.draft.storesThrough[param] {
			b.checkOrder(func(p *place) bool { return p == callersMemory })
		}
	}
}

func isCallersMemory(v *variant) bool {
	switch kind := v.kind.(type) {
	case hostPointerKind:
		return kind.origin.isCallers()
	case hostSliceKind:
		return kind.origin.isCallers()
	case viewKind:
		return kind.origin.isCallers()
	case hostMapKind:
		return true
	}
	return false
}

// isStoredThrough follows a reference to the addresses that are made of it, and into the functions
// that are called with it by name. It does not follow one that is stored and loaded again.
func isStoredThrough(reference ssa.Value, seen map[ssa.Value]bool) bool {
	if seen[reference] || !isReference(reference.Type()) {
		return false
	}
	seen[reference] = true
	return slices.ContainsFunc(*reference.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.Store:
			return use.Addr == reference
		case *ssa.MapUpdate:
			return use.Map == reference
		case *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Slice, *ssa.UnOp, *ssa.Phi, *ssa.ChangeType:
			return isStoredThrough(use.(ssa.Value), seen)
		case ssa.CallInstruction:
			return isStoredThroughBy(use.Common(), reference, seen)
		}
		return false
	})
}

func isStoredThroughBy(call *ssa.CallCommon, reference ssa.Value, seen map[ssa.Value]bool) bool {
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		writes := slices.Contains([]string{"append", "clear", "copy", "delete"}, builtin.Name())
		return writes && call.Args[0] == reference
	}
	callee := call.StaticCallee()
	if callee == nil || !hasBody(callee) {
		return false
	}
	for i, arg := range call.Args {
		if arg == reference && isStoredThrough(callee.Params[i], seen) {
			return true
		}
	}
	return false
}
