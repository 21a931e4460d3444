package r1

import "errors"

// Two errors are not failures. They abandon the variant being made, and the whole attempt.
var (
	errSplit      = errors.New("a position was split")
	errStartAgain = errors.New("what stays known has changed")
)

// A use says why a value has to be known.
type use uint8

const (
	forData   use = iota // to read static data, or to follow it
	forBuffer            // to keep a buffer's elements in variables
)

// promote is for a value that has to be known, such as an index into static data. If it
// is unknown only because known values were merged, promote splits each position that
// merged them, and returns errSplit. If it comes from a recursive call that was not
// inlined, promote has that call inlined, and returns errStartAgain.
func (s *specializer) promote(v value, use use) error {
	if !v.isMerged() || s.hasGivenUpAll {
		return nil
	}
	holes, sites := originsOf(v.local)
	for _, site := range sites {
		site.promoted = true
	}
	if len(sites) > 0 {
		return errStartAgain
	}
	var orphans []*call
	for _, h := range holes {
		p := h.variant.position
		h.leaf.guidesData = h.leaf.guidesData || use == forData
		if p.split == nil && !p.isSplitOn(h.leaf) {
			preferSplit(p, h.leaf)
			orphans = append(orphans, s.splitPosition(p, h.leaf)...)
		}
		// A variant that only handed the value on is made again, if anything still calls it.
		s.discardBody(h.variant)
		s.enqueue(h.variant)
	}
	return s.dispatchAgain(orphans)
}

// dispatchAgain is for the calls of positions that were split. If all goes well, it returns errSplit.
func (s *specializer) dispatchAgain(orphans []*call) error {
	for _, c := range orphans {
		if !c.isCurrent() {
			continue
		}
		if err := s.dispatch(c); err != nil {
			return err
		}
	}
	return errSplit
}

// originsOf returns the holes and the calls that a merged local is computed from. It
// takes the trail with it, since all the locals on the way are about to be made again.
func originsOf(start *local) (holes []*hole, sites []*callSite) {
	for work := []*local{start}; len(work) > 0; {
		l := work[len(work)-1]
		work = work[:len(work)-1]
		if l == nil || !l.merged {
			continue
		}
		l.merged = false
		switch {
		case l.hole != nil:
			holes = append(holes, l.hole)
			work = append(work, l.hole.sources...)
			l.hole.sources = nil
		case l.call != nil:
			sites = append(sites, l.call.site)
		default:
			for _, arg := range l.args {
				work = append(work, arg.local)
			}
		}
	}
	return holes, sites
}

// splitPosition discards a position's variants, and returns the calls that they served.
func (s *specializer) splitPosition(p *position, on *leaf) (orphans []*call) {
	callee := p.versions[0].stack.callee
	for _, v := range p.versions {
		s.discardBody(v)
		v.discarded = true
		orphans = append(orphans, v.calls...)
	}
	callee.variants -= len(p.versions)
	s.variants -= len(p.versions)
	p.split, p.versions = on, nil
	return orphans
}

// preferSplit is for a position that is about to be split. It may have the function's other positions split
// on that leaf from the start. Where a function is in its static data tells most about the rest, so that goes first.
func preferSplit(p *position, on *leaf) {
	callee := p.versions[0].stack.callee
	first := callee.firstSplit
	isFirst := p.level == len(callee.marks) && (first == nil || first.demoted)
	if on.parameter != nil && (isFirst || on.guidesData && first != nil && !first.guidesData) {
		callee.firstSplit, callee.cycle.isInterpreter = on, true
	}
}
