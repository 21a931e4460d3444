package golower

import (
	"cmp"
	"go/types"
	"maps"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/constancy"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// What is static must never change. The lowered code bails at a store through a static reference, but it cannot
// see what real code does. So if an analysis of the whole entry finds that anything may write static memory, no real
// code is given a way to: that memory has no real form, and if a variable leads to it, no function that leads to the
// write is called for real. Where that will not do, nothing is folded at all, and every call goes to the original.

type staticWrites struct {
	// first is one of the instructions that may write, or nil if there is none.
	first ssa.Instruction
	// inOwnStore says that one is a store in the source package, which its author can see and change.
	inOwnStore bool
	at         map[ssa.Instruction]bool
	// under has the functions from which such an instruction can be reached, and anywhere says that there was too
	// much code to follow. Those, and the calls in at, matter only if code can find static memory by a variable's name.
	under    map[*ssa.Function]bool
	anywhere bool
}

func (j *job) findWrites() staticWrites {
	statics := j.describeStatics()
	hasNames := len(statics.Promised) > 0
	leadsOn := func(i int) bool { return gotype.Holds(j.entry.Params[i].Type(), gotype.IsReference) }
	if !hasNames && !slices.ContainsFunc(statics.Parameters, leadsOn) {
		return staticWrites{} // what is shown constant is written by no code at all
	}
	found := j.Constancy.FindWrites(statics)
	if found.Unknown {
		return staticWrites{first: j.entry.Blocks[0].Instrs[0], anywhere: hasNames}
	}
	writes := staticWrites{at: found.At}
	// The user's package is the last to be parsed, so the last position is the likeliest to be theirs.
	byPosition := func(a, b ssa.Instruction) int { return cmp.Compare(a.Pos(), b.Pos()) }
	for _, write := range slices.SortedFunc(maps.Keys(found.At), byPosition) {
		writes.first = write
		writes.inOwnStore = writes.inOwnStore || !isCall(write) && j.isOwn(write.Parent())
	}
	if hasNames {
		writes.under = functionsAbove(found)
	} else {
		maps.DeleteFunc(writes.at, func(write ssa.Instruction, _ bool) bool { return isCall(write) })
	}
	return writes
}

func functionsAbove(found constancy.Writes) map[*ssa.Function]bool {
	callers := map[*ssa.Function][]*ssa.Function{}
	for call, callees := range found.Callees {
		for _, callee := range callees {
			callers[callee] = append(callers[callee], call.Parent())
		}
	}
	above := map[*ssa.Function]bool{}
	var mark func(*ssa.Function)
	mark = func(function *ssa.Function) {
		if !above[function] {
			above[function] = true
			for _, caller := range callers[function] {
				mark(caller)
			}
		}
	}
	for write := range found.At {
		mark(write.Parent())
	}
	return above
}

// isCall is false for a built-in function.
func isCall(instruction ssa.Instruction) bool {
	call, ok := instruction.(ssa.CallInstruction)
	if !ok {
		return false
	}
	_, isBuiltin := call.Common().Value.(*ssa.Builtin)
	return !isBuiltin
}

func (j *job) isOwn(function *ssa.Function) bool {
	return cmp.Or(function.Origin(), function).Package() == j.SSA.Package(j.Target().Types)
}

// offerOriginal lets the specializer give up an entry that may write what is static. The original then has one value
// for all calls, as it has in the user's hands, so whatever it writes there is seen by the next.
func (b *builder) offerOriginal() {
	if b.writes.first == nil || b.writes.inOwnStore || b.wanted.StandAlone || b.wanted.Replaces {
		return
	}
	const number = math.MaxInt32 // any other offer has that of a function
	b.when(b.operateAs(core.Bool, core.OpKeep, integer(number), truth(true)), func() value {
		reason := "code that may write to a static value or a frozen variable, and that cannot all be specialized"
		at := origin{pos: cmp.Or(b.writes.first.Pos(), b.entry.Pos())}
		return b.raise(core.Bail, b.numberOf(site{origin: at, reason: reason, isWhole: true}))
	})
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
	const reason = "a write to a static value or a frozen variable, or code that may make one"
	return l.numberOf(site{origin: at, reason: reason, writesStatic: true}), true
}
