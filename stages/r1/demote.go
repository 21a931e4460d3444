package r1

import "github.com/nauxflow/nauxflow/core"

// This file has what keeps the residual in proportion to the static data. Each remedy
// gives something up for good and starts again, so there are finitely many attempts.

// Limits that are scaled to the size of the static data.
func (s *specializer) mostValues() int           { return min(64+8*s.staticSize, 50_000) }
func (s *specializer) mostFunctionVariants() int { return 4096 + 32*s.staticSize }
func (s *specializer) mostRecursiveCopies() int  { return min(64+s.staticSize, 4096) }

// mostCopies bounds the different stacks of callers that one function is inlined in.
const mostCopies = 64

// A splitTally counts the positions that splitting on a leaf has made for a function.
type splitTally struct {
	leaf      *leaf
	function  *function
	positions int
	// effort is that of the variants under those positions.
	effort int
}

// countValue is for a split position that has gained a child.
func (s *specializer) countValue(p *position, callee *function) error {
	if p.split.marked {
		return nil
	}
	if len(p.children) > min(p.split.use.values, s.mostValues()) {
		// If a better first split has been found since, this leaf gets another chance under it.
		first := callee.firstSplit
		isOutdated := p.level == len(callee.marks) && first != nil && first != p.split && !first.demoted
		p.split.demoted = !isOutdated
		p.split.isDormant = s.inX3 && !isOutdated && p.split.use.values < s.mostValues()
		return errStartAgain
	}
	if s.tallyOf[p.split] == nil {
		s.tallyOf[p.split] = &splitTally{leaf: p.split, function: callee}
		s.tallies = append(s.tallies, s.tallyOf[p.split])
	}
	s.tallyOf[p.split].positions++
	return nil
}

// giveUpRunawayIndex is for an index that is certain to be out of range. If the current variant is one of many
// for the indexes of an object, then a loop was unrolled which only the object's end could stop.
func (s *specializer) giveUpRunawayIndex() error {
	for p := s.current.position; p != nil; p = p.parent {
		if p.split != nil && !p.split.marked && !p.split.use.isForData && len(p.children) > forSize.values {
			p.split.demoted, p.split.isDormant = true, true
			return errStartAgain
		}
	}
	return nil
}

// demoteIndexes gives up the leaves that have had many values, none of which led to static data.
func (s *specializer) demoteIndexes() (demoted bool) {
	for _, tally := range s.tallies {
		if !tally.leaf.use.isForData && tally.positions > forSize.values {
			tally.leaf.demoted, demoted = true, true
		}
	}
	return demoted
}

// checkVariants is for a function that may have gained a variant.
func (s *specializer) checkVariants(f *function) error {
	if uint64(s.variants) > s.declaration.Proof.Variants {
		return s.demoteOr(s.tooManyVariants())
	}
	if f.variants <= s.mostFunctionVariants() || len(f.marks) > 0 {
		return nil
	}
	// If neither remedy is left, the budget decides.
	if s.demoteBusiestLeaf(f) || s.shareContext(f) {
		return errStartAgain
	}
	return nil
}

// demoteOr is for a budget that is used up. It returns the refusal only if there is
// nothing left to give up.
func (s *specializer) demoteOr(refusal error) error {
	const mostBudgets = 4 // spent over all attempts
	if s.stepsOfEarlierAttempts > mostBudgets*s.declaration.R0.Steps {
		return s.keepOfferOr(refusal)
	}
	mostCopied := s.busiest(func(f *function) uint64 { return uint64(f.variants) })
	if s.losePatience() || s.demoteBusiestLeaf(nil) || s.shareContext(mostCopied) || s.stopInlining() {
		return errStartAgain
	}
	return s.keepOfferOr(refusal)
}

// keepOfferOr has the last remedies of profile X3: to leave a call to the host, then the entry, or else to give up all.
func (s *specializer) keepOfferOr(refusal error) error {
	const mostBudgets = 12
	if s.stepsOfEarlierAttempts <= mostBudgets*s.declaration.R0.Steps && s.keepCostliestOffer() {
		return errStartAgain
	}
	if s.keepEntry() {
		return errStartAgain
	}
	if s.inX3 && !s.hasGivenUpAll {
		s.hasGivenUpAll, s.inliningStopped, s.mostVersions = true, true, 1
		s.demoteAllLeaves()
		return errStartAgain
	}
	return refusal
}

// stopInlining is the remedy if any caller was inlined, and could have been left as a call.
func (s *specializer) stopInlining() bool {
	if !s.hasInlined || s.inliningStopped {
		return false
	}
	s.inliningStopped = true
	return true
}

// losePatience is the remedy if long runs under unknown branches took most of the steps.
func (s *specializer) losePatience() bool {
	budget := s.declaration.R0.Steps
	lower := min(budget/256, longRun)
	if s.patience <= lower || s.stepsOfLongRuns < budget/4 {
		return false
	}
	s.patience = lower
	return true
}

// longRun is how many steps make a run long.
const longRun = 2000

// demoteBusiestLeaf gives up the leaf that has made the most positions, for one function
// or, if that is nil, for any.
func (s *specializer) demoteBusiestLeaf(f *function) bool {
	var busiest *splitTally
	for _, tally := range s.tallies {
		if (f == nil || tally.function == f) && (busiest == nil || tally.positions > busiest.positions) {
			busiest = tally
		}
	}
	if busiest != nil {
		busiest.leaf.demoted = true
	}
	return busiest != nil
}

func (s *specializer) shareContext(f *function) bool {
	if f.sharesContext || len(f.marks) > 0 || f.variants < 2 {
		return false
	}
	f.sharesContext = true
	return true
}

// admitStack reports whether a callee may be inlined in a stack of callers, and counts
// the stack if it is new.
func (s *specializer) admitStack(k *stack, sharesObjects bool) (bool, error) {
	if k.site == nil || s.admitted[k] {
		return true, nil
	}
	copies := s.copies[k.callee]
	if repeated := k.repeatedSite(); repeated != nil {
		copies.recursive++
		if copies.recursive > s.mostRecursiveCopies() || k.followsInput(repeated) {
			repeated.demoted = true
			return false, errStartAgain
		}
	} else {
		copies.plain++
		limit := mostCopies
		// A call would put a buffer's elements back in memory, and may be unable to give the result of a promoted site.
		if sharesObjects || k.callee.Result.HasBuffer() || k.callee.inX3 && k.site.promoted {
			limit += s.mostRecursiveCopies()
		}
		if copies.plain > limit {
			return false, nil
		}
	}
	if k.sites == nil {
		k.fillIn()
	}
	s.steps += uint64(len(k.types) / 8)
	s.copies[k.callee], s.admitted[k], s.hasInlined = copies, true, true
	return true, nil
}

// copyCounts counts the stacks of one callee, apart by whether a site repeats in them.
type copyCounts struct {
	plain, recursive int
}

// checkBranching is for each arm that the current variant gains. Where a callee returns in
// several arms, the rest of its caller is copied into each, and that can multiply.
func (s *specializer) checkBranching(height int) error {
	const mostCopiedArms = 4096
	s.arms++
	sites := s.current.stack.sites
	if len(sites) == 0 || height <= core.MaxDepth && s.arms <= mostCopiedArms+2*s.current.stack.callee.blocks {
		return nil
	}
	sites[len(sites)/2].demoted = true
	return errStartAgain
}
