package r1

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// This file leaves to the original a path that is a large and mere copy of it, where no call around that path alone
// can be kept. A library often picks among algorithms at its start, and only some of those specialize.

// unprofitableSite is where a residual bails by choice. It may if the source offers to keep the whole entry.
const unprofitableSite = 1

// cutMereCopy has one arm of a connected residual raise Bail, and reports whether there was any to cut.
func (s *specializer) cutMereCopy(variants []*variant) bool {
	if s.entryChoice == nil {
		return false
	}
	total := weightWithout(s.entry, nil)
	for _, b := range slices.Backward(earlyArms(s.entry, variantsWithEffects(variants))) {
		rest := weightWithout(s.entry, b)
		own := total.minus(rest)
		isCopy := own.branches > leastBranchesCut && own.decided < own.branches
		if isCopy && rest.decided > mostDecided*max(rest.branches, leastBranchesLeft) {
			*b = block{exit: core.Raise, fault: core.Bail, operand: count(unprofitableSite), origin: b.origin}
			return true
		}
	}
	return false
}

const (
	leastBranchesCut = 100
	// leastBranchesLeft keeps a function from counting as specialized for the sake of a few checks of its arguments.
	leastBranchesLeft = 16
)

// earlyArms returns the first few arms that a call comes to before any loop and any effect, outer before inner.
func earlyArms(entry *variant, hasEffect map[*variant]bool) (arms []*block) {
	const mostArms = 24
	for work := []*block{&entry.body}; len(work) > 0 && len(arms) < mostArms; work = work[1:] {
		b, isEarly := work[0], true
		for _, l := range b.lets {
			if isEarly && l.call != nil && len(l.call.callee.callers) == 1 {
				work = append(work, &l.call.callee.body)
			}
			isEarly = isEarly && !l.isEffect() && (l.call == nil || !hasEffect[l.call.callee])
		}
		if !isEarly {
			continue
		}
		if b.exit == core.TailCall && len(b.call.callee.callers) == 1 {
			work = append(work, &b.call.callee.body)
		}
		for i := range b.arms {
			arms, work = append(arms, &b.arms[i].body), append(work, &b.arms[i].body)
		}
	}
	return arms
}

// weightWithout weighs the variants that the entry reaches other than through one block.
func weightWithout(entry *variant, skipped *block) (total weight) {
	var skippedCalls []*call
	if skipped != nil {
		skippedCalls = skipped.calls()
	}
	seen := map[*variant]bool{entry: true}
	for work := []*variant{entry}; len(work) > 0; work = work[1:] {
		total = total.plus(work[0].weight)
		for _, c := range work[0].body.calls() {
			if !seen[c.callee] && !slices.Contains(skippedCalls, c) {
				seen[c.callee], work = true, append(work, c.callee)
			}
		}
	}
	return total
}
