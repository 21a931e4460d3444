package r1

import (
	"errors"
	"math"

	"github.com/nauxflow/nauxflow/core"
)

// Two errors are not failures. They abandon the variant being made, and the whole attempt.
var (
	errSplit      = errors.New("a position was split")
	errStartAgain = errors.New("what stays known has changed")
)

// A use says why a value has to be known.
type use struct {
	// isForData says that it is to read static data or to follow it, and not only for a buffer or an object.
	isForData bool
	// values is how many different values that is worth.
	values int
}

var (
	// forSize is to allocate a virtual object, or to move elements one by one. A length that takes more
	// values is most often one that grows with the input.
	forSize = use{values: 8}
	// forBuffer is to keep the elements of a buffer or an object in variables. A loop that fills one is
	// unrolled into code that grows with the square of its length.
	forBuffer = use{values: 64}
	// forOnlyArgument is to fold a call that takes one number, such as the next letter in a cycle of cases.
	forOnlyArgument = use{values: 64}
	// forData is worth as many values as the size of the static data allows.
	forData = use{true, math.MaxInt}
)

// forIndexOf is to read an array. In profile X3 the static data includes a library's tables, so its size is no
// good bound for a counter, such as a depth of nesting, that goes on far past the end of a short array.
func (s *specializer) forIndexOf(array *core.Array) use {
	if !s.inX3 {
		return forData
	}
	return use{true, 16 + 2*array.Len()}
}

func (u use) and(other use) use {
	return use{u.isForData || other.isForData, max(u.values, other.values)}
}

// promote is for a value that has to be known, such as an index into static data. If it
// is unknown only because known values were merged, promote splits each position that
// merged them, and returns errSplit. If it comes from a recursive call that was not
// inlined, promote has that call inlined, and returns errStartAgain.
func (s *specializer) promote(v value, use use) error {
	if s.hasGivenUpAll {
		return nil
	}
	if !v.isMerged() {
		return reviveFor(v, use)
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
		h.leaf.use = h.leaf.use.and(use)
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

// reviveFor gives another chance to a leaf that took too many values for a lesser use, if that alone keeps v from
// being known. Each chance at least doubles the limit, so there are few.
func reviveFor(v value, better use) error {
	if !v.isUnknown() || !better.isForData {
		return nil
	}
	l := v.local.dormant
	if l == nil || better.values <= l.use.values {
		return nil
	}
	l.use, l.demoted, l.isDormant = better.and(use{values: 2 * l.use.values}), false, false
	return errStartAgain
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
	if on.parameter != nil && (isFirst || on.use.isForData && first != nil && !first.use.isForData) {
		callee.firstSplit, callee.cycle.isInterpreter = on, true
	}
}
