package r1

import (
	"errors"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// This file gets rid of what a residual of profile X3 cannot do, or had better not: build a wrap that has
// no real form, or raise Bail. Only a whole residual shows which of those are needed, so the remedies come
// last. From the best to the worst, they are:
//
//  1. Split the position that merged the wrap or its site.
//  2. Inline the call whose result the wrap is.
//  3. Keep an offer around the wrap's making or its use, or around the Bail.
//  4. Raise Bail in place of building the wrap (bail.go).

// A blockedLet is a live Let that has an obstacle.
type blockedLet struct {
	*local
	variant *variant
}

func blockedLets(variants []*variant) (blocked []blockedLet) {
	for _, v := range variants {
		v.body.each(func(b *block) {
			for _, l := range b.lets {
				if l.live && l.obstacle != nil {
					blocked = append(blocked, blockedLet{l, v})
				}
			}
		})
	}
	return blocked
}

// siteOfWrap is for a Let that builds one.
func (l *local) siteOfWrap() operand { return l.args[1] }

// remedy takes the variants of a connected residual. It returns errSplit if some have to be made again,
// and errStartAgain if all have.
func (s *specializer) remedy(variants []*variant) error {
	const mostRounds = 200
	if s.isOutdated {
		return errStartAgain
	}
	blocked := blockedLets(variants)
	s.roundsOfSplits++
	if s.roundsOfSplits <= mostRounds {
		if err := s.splitAround(blocked); err != nil {
			return err
		}
	}

	k, inlined, changed := keeper{map[frameOfVariant]bool{}}, map[*callSite]bool{}, false
	for _, l := range blocked {
		var sites []*callSite
		if l.obstacle.isResult {
			sites = s.sitesToInline(l.variant)
		}
		// To inline a recursion takes a copy for each level, so there a kept call is the lesser evil.
		isRecursive := slices.ContainsFunc(sites, func(site *callSite) bool { return site.recursive })
		switch {
		case (sites == nil || isRecursive) && k.keepInnermost(l.obstacle.madeIn):
		case sites != nil:
			for _, site := range sites {
				inlined[site] = true
			}
		case !k.keepInnermost(l.obstacle.offers):
			continue
		}
		changed = true
	}
	for site := range inlined {
		site.promoted = true
	}
	for _, v := range variants {
		v.body.each(func(b *block) {
			changed = b.bails() && k.keepInnermost(b.offers) || changed
		})
	}
	// The host finds no routes into static data that is very large, and most calls would need one.
	const mostStaticToBailOn = 200_000
	if changed || len(blocked) > 0 && s.staticSize > mostStaticToBailOn && s.keepEntry() {
		return errStartAgain
	}
	return nil
}

func (b *block) bails() bool { return b.exit == core.Raise && b.fault == core.Bail }

// splitAround splits the positions whose merging is to blame for an obstacle, and returns errSplit if there were any.
func (s *specializer) splitAround(blocked []blockedLet) (outcome error) {
	for _, l := range blocked {
		var err error
		if h := l.obstacle.hole; h != nil && h.canSplit() {
			h.leaf.use = forData
			err = s.dispatchAgain(s.splitPosition(h.variant.position, h.leaf))
		} else if site := l.siteOfWrap().local; site != nil {
			err = s.promote(value{local: site}, forData)
		}
		if errors.Is(err, errSplit) {
			outcome = err
		} else if err != nil {
			return err
		}
	}
	return outcome
}

func (h *hole) canSplit() bool {
	p := h.variant.position
	return !h.leaf.demoted && p.split == nil && !p.isSplitOn(h.leaf)
}

// sitesToInline returns the sites that wait for what a variant returns, and that might yet be inlined.
func (s *specializer) sitesToInline(returning *variant) (sites []*callSite) {
	seen := map[*variant]bool{returning: true}
	for work := []*variant{returning}; len(work) > 0 && !s.inliningStopped; work = work[1:] {
		for _, c := range work[0].callers {
			switch {
			case c.site == nil && !seen[c.caller]:
				seen[c.caller], work = true, append(work, c.caller)
			case c.site != nil && !c.site.promoted && !c.site.demoted:
				sites = append(sites, c.site)
			}
		}
	}
	return sites
}
