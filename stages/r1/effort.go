package r1

// This file stops variants from multiplying across functions, which the limits for one
// position or one function (demote.go) do not see.

// mostEffort bounds the making of variants, and so the time and the memory of one attempt.
func (s *specializer) mostEffort() int { return min(100_000+100*s.staticSize, 2_500_000) }

// effortOfVariant is what making a variant counts for, beside one for each of its parameters.
const effortOfVariant = 10

// countEffort is for each making of a variant. When there have been too many, it gives up
// whatever has multiplied them most.
func (s *specializer) countEffort(v *variant) error {
	if len(v.stack.callee.marks) > 0 {
		return nil
	}
	effort := effortOfVariant + len(v.params)
	s.effort += effort
	for p := v.position; p != nil; p = p.parent {
		if tally := s.tallyOf[p.split]; tally != nil {
			tally.effort += effort
		}
	}
	if s.effort <= s.mostEffort() {
		return nil
	}
	if s.demoteCostlyLeaves() || s.allowFewerCopies() {
		return errStartAgain
	}
	return nil // the budgets decide
}

// demoteCostlyLeaves gives up the leaves that have the most values, among those whose
// splits have led to a good part of the effort.
func (s *specializer) demoteCostlyLeaves() (demoted bool) {
	const fewValues, goodPart = 16, 50
	isCostly := func(t *splitTally) bool { return t.positions > fewValues && t.effort > s.effort/goodPart }
	most := 0
	for _, tally := range s.tallies {
		if isCostly(tally) {
			most = max(most, tally.positions)
		}
	}
	for _, tally := range s.tallies {
		if isCostly(tally) && tally.positions > most/2 {
			tally.leaf.demoted, demoted = true, true
		}
	}
	return demoted
}

// allowFewerCopies gives up, one at a time, what copies code with no regard to the static data.
func (s *specializer) allowFewerCopies() bool {
	if s.mostVersions > 1 {
		s.mostVersions = 1
		return true
	}
	return s.stopInlining() || s.demoteAllLeaves()
}

func (s *specializer) demoteAllLeaves() (changed bool) {
	for _, tally := range s.tallies {
		tally.leaf.demoted, changed = true, true
	}
	for i := range s.functions {
		changed = s.shareContext(&s.functions[i]) || changed
	}
	return changed
}
