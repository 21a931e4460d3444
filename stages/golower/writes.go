package golower

import (
	"cmp"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// What is static must never change. The lowered code bails at a store through a static reference, but it cannot
// see what real code does. So if an analysis of the whole entry finds that anything may write static memory, no real
// code is given a way to: that memory has no real form, and no function that leads to the write is called for real.

type staticWrites struct {
	// first is one of the instructions that may write, or nil if there is none.
	first ssa.Instruction
	at    map[ssa.Instruction]bool
	// under has the functions from which such an instruction can be reached.
	under map[*ssa.Function]bool
	// anywhere says that there was too much code to follow.
	anywhere bool
}

func (j *job) findWrites() staticWrites {
	statics := j.describeStatics()
	leadsOn := func(i int) bool { return gotype.Holds(j.entry.Params[i].Type(), gotype.IsReference) }
	if len(statics.Promised) == 0 && !slices.ContainsFunc(statics.Parameters, leadsOn) {
		return staticWrites{} // what is shown constant is written by no code at all
	}
	found := j.Constancy.FindWrites(statics)
	if found.Unknown {
		return staticWrites{first: j.entry.Blocks[0].Instrs[0], anywhere: true}
	}
	writes := staticWrites{at: found.At, under: map[*ssa.Function]bool{}}
	callers := map[*ssa.Function][]*ssa.Function{}
	for call, callees := range found.Callees {
		for _, callee := range callees {
			callers[callee] = append(callers[callee], call.Parent())
		}
	}
	var mark func(*ssa.Function)
	mark = func(function *ssa.Function) {
		if !writes.under[function] {
			writes.under[function] = true
			for _, caller := range callers[function] {
				mark(caller)
			}
		}
	}
	// The user's package is the last to be parsed, so the last position is the likeliest to be theirs.
	byPosition := func(a, b ssa.Instruction) int { return cmp.Compare(a.Pos(), b.Pos()) }
	for _, write := range slices.SortedFunc(maps.Keys(found.At), byPosition) {
		writes.first = write
		mark(write.Parent())
	}
	return writes
}

func (w staticWrites) canFollow(function *ssa.Function) bool { return w.anywhere || w.under[function] }

// siteOfWrite is where the memory of a static parameter or a frozen variable bails, if it is needed as a real
// value though something may write it. It is not there otherwise.
func (l *lowering) siteOfWrite(variable *types.Var) (number int64, isThere bool) {
	isShownConstant := variable.Kind() == types.PackageVar && l.Constancy.WhyNotConstant(variable) == nil
	if l.writes.first == nil || isShownConstant {
		return 0, false
	}
	at := origin{pos: cmp.Or(l.writes.first.Pos(), l.entry.Pos())}
	return l.numberOf(site{at, "a write to a static value or a frozen variable, or code that may make one", true}), true
}
