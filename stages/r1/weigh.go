package r1

import "slices"

// This file decides whether a residual of profile X3 is worth its size. A processor predicts only so many
// branches, and Go compiles only so much code in good time. Past that, the loop over the static data is better
// left as it was: R1 keeps the call that holds it. All of this counts terms, so it is the same on any machine.

const (
	// mostBranches and mostOperations bound any residual.
	mostBranches, mostOperations = 16_000, 250_000

	// A scan is a residual that one call can pass most of. Its branches are all in use at once, so it may have
	// fewer: some in any case, and more for each branch of the source that is decided for each that is left.
	branchesOfAnyScan, branchesForEachDecided, mostDecided = 250, 1000, 4
)

// A weight measures some of the residual.
type weight struct {
	operations, branches int
	// decided counts the branches of the source, outside its helpers, that were folded.
	decided int
}

func (w weight) plus(other weight) weight {
	return weight{w.operations + other.operations, w.branches + other.branches, w.decided + other.decided}
}

func (w weight) minus(other weight) weight {
	return w.plus(weight{-other.operations, -other.branches, -other.decided})
}

// load is the weight as one number, which is 1 at the limit.
func (w weight) load() float64 {
	return max(float64(w.branches)/mostBranches, float64(w.operations)/mostOperations)
}

// isMereCopy reports whether some code is large, and yet makes most of the decisions that its source does.
func (w weight) isMereCopy() bool {
	const allowed = 100 // so that code just past that size needs to have decided less
	return w.branches > branchesOfAnyScan && 2*w.decided < 3*(w.branches-allowed)
}

// weighSoFar is for each variant that is made.
func (s *specializer) weighSoFar() error {
	if s.inX3 && !s.hasLookedForScan && s.weight.branches > branchesOfAnyScan+branchesForEachDecided*(1+mostDecided) {
		s.hasLookedForScan = true
		if scale := s.newScale(); s.isTooLongToScan(scale.total) && s.lighten(scale) {
			return errStartAgain
		}
	}
	if !s.inX3 || s.weight.load() <= 1+s.excusedLoad {
		return nil
	}
	// The count includes variants that nothing calls any longer.
	scale := s.newScale()
	if scale.total.load() > 1 && s.lighten(scale) {
		return errStartAgain
	}
	s.excusedLoad = s.weight.load() - 0.75 // so that the next look comes a quarter of the limit later
	return nil
}

// weighWhole is for a residual that is connected.
func (s *specializer) weighWhole(variants []*variant) error {
	scale := s.newScale()
	for _, o := range slices.Backward(scale.offers) {
		if o.canKeep && o.choice.key.Call != wholeEntry && scale.within[o].isMereCopy() {
			o.choice.mustKeep = true
			return errStartAgain
		}
	}
	isTooLarge := s.isTooLongToScan(scale.total) || isMostlyCalls(variants, scale.total) || hasLoopToCut(variants)
	addsNothing := s.onlyPassesOn(scale.total) || s.onlyUsesRealData(variants, scale.total) ||
		s.onlyAddsOverhead(variants, scale.total)
	if isTooLarge && s.lighten(scale) || s.keepChases(variants) || addsNothing && s.keepEntry() {
		return errStartAgain
	}
	return nil
}

func (s *specializer) isTooLongToScan(total weight) bool {
	branches, decided := total.branches, min(total.decided, mostDecided*total.branches)
	return branches > 0 && branches > branchesOfAnyScan+branchesForEachDecided*decided/branches &&
		2*(pathMeasure{}).ofVariant(s.entry) > branches
}

// lighten gives up what most of the residual comes from, and reports whether anything was left to give up.
func (s *specializer) lighten(scale *scale) bool {
	if o := scale.innermostHeavyOffer(); o != nil {
		o.choice.mustKeep = true
		return true
	}
	return s.keepEntry() || s.demoteBusiestLeaf(nil)
}

// A scale shares out the weight of the variants that the entry reaches among the offers around them.
type scale struct {
	total weight
	// firstCall has the first call that was found of each variant.
	firstCall map[*variant]*call
	// within has the weight that is within each offer, and offers has them outer before inner.
	within map[*offer]weight
	offers []*offer
	// resolved remembers what resolve gave for the links that stand for a variant's frames.
	resolved map[*offer]*offer
}

func (s *specializer) newScale() *scale {
	sc := &scale{firstCall: map[*variant]*call{}, within: map[*offer]weight{}, resolved: map[*offer]*offer{}}
	for work := []*variant{s.entry}; len(work) > 0; work = work[1:] {
		v := work[0]
		sc.total = sc.total.plus(v.weight)
		if c := sc.firstCall[v]; c != nil {
			sc.add(sc.resolve(c.offers[0]), v.weight)
		}
		for _, c := range v.body.calls() {
			if c.callee != nil && sc.firstCall[c.callee] == nil {
				sc.firstCall[c.callee], work = c, append(work, c.callee)
			}
		}
	}
	for _, o := range slices.Backward(sc.offers) {
		if outer := sc.resolve(o.outer); outer != nil {
			sc.within[outer] = sc.within[outer].plus(sc.within[o])
		}
	}
	return sc
}

// resolve returns the first offer of a chain, or nil. It goes on through the first call of each variant.
func (sc *scale) resolve(link *offer) *offer {
	if link == nil || link.choice != nil {
		return link
	}
	found, isKnown := sc.resolved[link]
	if c := sc.firstCall[link.variant]; !isKnown && c != nil {
		found = sc.resolve(c.offers[link.frame])
		sc.resolved[link] = found
	}
	return found
}

func (sc *scale) add(o *offer, w weight) {
	if o == nil {
		return
	}
	if _, isListed := sc.within[o]; !isListed {
		sc.add(sc.resolve(o.outer), weight{})
		sc.offers = append(sc.offers, o)
	}
	sc.within[o] = sc.within[o].plus(w)
}

// innermostHeavyOffer returns one that can be kept and that holds over half of the residual, or nil.
func (sc *scale) innermostHeavyOffer() *offer {
	for _, o := range slices.Backward(sc.offers) {
		if o.canKeep && 2*sc.within[o].load() > sc.total.load() {
			return o
		}
	}
	return nil
}

// A pathMeasure has the most branches on any path through each variant. It goes round no loop.
type pathMeasure map[*variant]int

func (m pathMeasure) ofVariant(v *variant) int {
	if _, isMet := m[v]; !isMet && v != nil {
		m[v] = 0
		m[v] = min(m.ofBlock(&v.body), mostBranches)
	}
	return m[v]
}

func (m pathMeasure) ofBlock(b *block) (branches int) {
	for i := range b.arms {
		branches = max(branches, 1+m.ofBlock(&b.arms[i].body))
	}
	if b.call != nil {
		branches = m.ofVariant(b.call.callee)
	}
	for _, l := range b.lets {
		if l.call != nil {
			branches += m.ofVariant(l.call.callee)
		}
	}
	return branches
}
