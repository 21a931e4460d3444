package golower

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/constancy"
)

// This file looks past each Bail. There the lowering stops, but the original goes on, and
// if it then writes something static, later calls of the generated function would work from
// a stale value. So a Bail from which such a write can be reached counts as that write.

func (l *lowering) markHiddenWrites() {
	if !slices.ContainsFunc(l.draft.bails, func(bail *bailSite) bool { return bail.at != nil }) {
		return
	}
	statics := l.describeStatics()
	if len(statics.Parameters)+len(statics.Promised) == 0 {
		return // what is shown constant is written by no code at all
	}
	writes := l.constancy.FindWrites(statics)
	for _, bail := range l.draft.bails {
		if bail.at == nil || bail.writesStatic {
			continue
		}
		search := &writeSearch{
			lowering: l, writes: writes, seen: map[ssa.Instruction]bool{}, left: map[*ssa.Function]bool{},
		}
		if write := search.onwardFrom(bail.at, true); write != nil {
			bail.writesStatic = true
			bail.reason += ", after which the original may write to a static value or a frozen variable (" +
				l.position(write.Pos()).String() + ")"
		}
	}
}

// A writeSearch follows control from a Bail.
type writeSearch struct {
	*lowering
	writes constancy.Writes
	seen   map[ssa.Instruction]bool
	// left has the functions whose callers have been searched.
	left map[*ssa.Function]bool
}

// onwardFrom returns a write that can follow an instruction of a lowered function, in it
// or in its callers, or nil.
func (s *writeSearch) onwardFrom(at ssa.Instruction, included bool) ssa.Instruction {
	function := at.Parent()
	rest := at.Block().Instrs[slices.Index(at.Block().Instrs, at):]
	if !included {
		rest = rest[1:]
	}
	code := slices.Clone(rest)
	reached := map[*ssa.BasicBlock]bool{}
	for pending := slices.Clone(at.Block().Succs); len(pending) > 0; pending = pending[1:] {
		if block := pending[0]; !reached[block] {
			reached[block] = true
			code, pending = append(code, block.Instrs...), append(pending, block.Succs...)
		}
	}
	if write := s.among(code); write != nil || s.left[function] {
		return write
	}
	if function.Recover == nil && !slices.ContainsFunc(code, s.mayReturn) {
		return nil
	}
	s.left[function] = true
	for _, call := range s.routines[function].calls {
		if write := s.onwardFrom(call, false); write != nil {
			return write
		}
	}
	return nil
}

func (*writeSearch) mayReturn(instruction ssa.Instruction) bool {
	_, ok := instruction.(*ssa.Return)
	return ok
}

// among returns a write that is in some code or in what it calls, or nil.
func (s *writeSearch) among(code []ssa.Instruction) ssa.Instruction {
	for _, instruction := range code {
		if s.seen[instruction] {
			continue
		}
		s.seen[instruction] = true
		if s.writes.At[instruction] || s.writes.Unknown {
			return instruction
		}
		for _, callee := range s.writes.Callees[instruction] {
			for _, block := range callee.Blocks {
				write := s.among(block.Instrs)
				switch {
				case write == nil:
					continue
				case s.isStandard(callee) || write.Pos() == token.NoPos:
					return instruction // whose line says more
				}
				return write
			}
		}
	}
	return nil
}
