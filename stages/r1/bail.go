package r1

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// This file has the last remedy, which is to raise Bail. The host then runs the original from its start, so
// nothing that can be seen may have happened yet. A Bail that could follow an effect is moved to just before it.

// cutWithBails ends some blocks of a connected residual early, and reports whether it did.
func (s *specializer) cutWithBails(variants []*variant) bool {
	if cutAtObstacles(variants) {
		return true
	}
	if s.leavesBailsInPlace {
		return false
	}
	// A call may lose its effects when its callee is cut, so calls are judged last.
	m := bailMover{sites: bailSites(variants)}
	if !m.move(variants) {
		m.hasEffect = variantsWithEffects(variants)
		m.move(variants)
	}
	s.hasMovedBails = s.hasMovedBails || m.hasMoved
	return m.hasMoved
}

// checkMovedBails starts again if the moves have left no way to return. With each Bail where it arose, the
// host can tell the user of all the causes, and of the effect before them.
func (s *specializer) checkMovedBails(variants []*variant) error {
	if !s.hasMovedBails || variantsThatReturn(variants)[s.entry] {
		return nil
	}
	s.leavesBailsInPlace = true
	return errStartAgain
}

func variantsThatReturn(variants []*variant) map[*variant]bool {
	found := map[*variant]bool{}
	var returns func(b *block) bool
	returns = func(b *block) bool {
		switch {
		case slices.ContainsFunc(b.lets, func(l *local) bool { return l.call != nil && !found[l.call.callee] }):
			return false
		case b.call != nil:
			return found[b.call.callee]
		}
		return b.exit == core.Return || slices.ContainsFunc(b.arms, func(a arm) bool { return returns(&a.body) })
	}
	for work := slices.Clone(variants); len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if !found[v] && returns(&v.body) {
			found[v] = true
			for _, c := range v.callers {
				work = append(work, c.caller)
			}
		}
	}
	return found
}

func cutAtObstacles(variants []*variant) (isCut bool) {
	for _, v := range variants {
		v.body.each(func(b *block) {
			i := slices.IndexFunc(b.lets, func(l *local) bool { return l.live && l.obstacle != nil })
			if i < 0 {
				return
			}
			site := b.lets[i].siteOfWrap()
			if site.local != nil {
				site = count(generalSite)
			}
			b.cutAt(i, site)
			isCut = true
		})
	}
	return isCut
}

// generalSite is where a residual bails for a wrap whose own site is not known.
const generalSite = 0

// cutAt raises Bail in place of a Let and all that follows it.
func (b *block) cutAt(let int, site operand) {
	*b = block{lets: b.lets[:let], exit: core.Raise, fault: core.Bail, operand: site, origin: b.lets[let].origin}
}

// bailSites returns a site for each variant that may raise Bail, itself or in a callee.
func bailSites(variants []*variant) map[*variant]operand {
	sites := map[*variant]operand{}
	for _, v := range variants {
		v.body.each(func(b *block) {
			if b.bails() {
				sites[v] = b.operand
			}
		})
	}
	spreadToCallers(variants, sites)
	return sites
}

func variantsWithEffects(variants []*variant) map[*variant]bool {
	found := map[*variant]bool{}
	for _, v := range variants {
		v.body.each(func(b *block) {
			if slices.ContainsFunc(b.lets, (*local).isEffect) {
				found[v] = true
			}
		})
	}
	spreadToCallers(variants, found)
	return found
}

// spreadToCallers gives each variant that lacks an entry that of some variant which it leads to.
func spreadToCallers[T any](variants []*variant, entries map[*variant]T) {
	work := slices.DeleteFunc(slices.Clone(variants), func(v *variant) bool {
		_, has := entries[v]
		return !has
	})
	for ; len(work) > 0; work = work[1:] {
		for _, c := range work[0].callers {
			if _, has := entries[c.caller]; !has {
				entries[c.caller], work = entries[work[0]], append(work, c.caller)
			}
		}
	}
}

// isEffect reports whether a Let does something that the residual's caller may see.
func (l *local) isEffect() bool {
	if l.operation != core.OpStore {
		return l.operation == core.OpForeignEffect
	}
	target := l.args[1].local
	for target.operation == core.OpField || target.operation == core.OpElement {
		target = target.args[1].local
	}
	return target.operation != core.OpNew
}

type bailMover struct {
	sites     map[*variant]operand
	hasEffect map[*variant]bool
	hasMoved  bool
}

func (m *bailMover) move(variants []*variant) bool {
	for _, v := range variants {
		if _, mayBail := m.sites[v]; mayBail {
			m.moveIn(&v.body)
		}
	}
	return m.hasMoved
}

// moveIn cuts b before each effect that a Bail can follow. It returns a site at which b may bail.
func (m *bailMover) moveIn(b *block) (site operand, mayBail bool) {
	site, mayBail = b.operand, b.bails()
	if b.call != nil {
		site, mayBail = m.sites[b.call.callee]
	}
	for i := range b.arms {
		if inArm, armMayBail := m.moveIn(&b.arms[i].body); armMayBail {
			site, mayBail = inArm, true
		}
	}
	for i, l := range slices.Backward(b.lets) {
		switch {
		case mayBail && (l.isEffect() || l.call != nil && m.hasEffect[l.call.callee]):
			b.cutAt(i, site)
			m.hasMoved = true
		case !mayBail && l.call != nil:
			site, mayBail = m.sites[l.call.callee]
		}
	}
	return site, mayBail
}
