package r1

import "slices"

// usualVersions is how many variants a position has for different Bools, constructors and
// arrays. All further calls share one more.
const usualVersions = 8

// A position is where calls meet. It is either split, with a position for each value of a
// leaf, or has the variants that serve its calls.
type position struct {
	parent *position
	// level counts the splits above it.
	level int

	split    *leaf
	children map[string]*position

	versions []*variant
}

// A rootKey picks the position that a call starts from.
type rootKey struct {
	stack   *stack
	context uint64
}

// dispatch finds the variant that serves a call, and queues it if it has to be made again.
func (s *specializer) dispatch(c *call) error {
	key := rootKey{c.stack, c.context}
	p := s.roots[key]
	if p == nil {
		p = s.newPosition(nil, c.stack.callee)
		s.roots[key] = p
	}
	for p.split != nil {
		var err error
		p, err = s.childFor(p, c)
		if err != nil {
			return err
		}
	}

	v := s.versionFor(p, c)
	c.callee = v
	v.calls = append(v.calls, c)
	if s.merge(v, c) || !v.isMade {
		s.enqueue(v)
	}
	return s.checkVariants(c.stack.callee)
}

// newPosition splits at once on the callee's marks, and then on what has been learned of it.
func (s *specializer) newPosition(parent *position, callee *function) *position {
	p := &position{parent: parent}
	if parent != nil {
		p.level = parent.level + 1
	}
	switch {
	case p.level < len(callee.marks):
		p.split = callee.marks[p.level]
	case p.level == len(callee.marks) && callee.firstSplit != nil && !callee.firstSplit.demoted:
		p.split = callee.firstSplit
	}
	return p
}

func (s *specializer) childFor(p *position, c *call) (*position, error) {
	s.scratch = s.startKey()
	v, present := p.split.in(c.values)
	if p.split.marked {
		s.scratch = s.appendAllKnown(s.scratch, v)
	} else if present {
		s.scratch = s.appendOutermost(s.scratch, v)
	}
	child := p.children[string(s.scratch)]
	if child != nil {
		return child, nil
	}
	if p.children == nil {
		p.children = map[string]*position{}
	}
	child = s.newPosition(p, c.stack.callee)
	p.children[string(s.scratch)] = child
	return child, s.countValue(p, c.stack.callee)
}

// versionFor returns the variant of an unsplit position for a call's choices. Outside
// every loop there are only so many calls, so there the numbers among the arguments count too.
func (s *specializer) versionFor(p *position, c *call) *variant {
	callee := c.stack.callee
	inLoop := callee.repeats() ||
		slices.ContainsFunc(c.stack.sites, func(site *callSite) bool { return site.function.repeats() })
	choices := s.startKey()
	for i, v := range c.values {
		if i < len(callee.params) && !inLoop {
			choices = s.appendAllKnown(choices, v)
		} else {
			choices = s.appendChoices(choices, v, c.stack.types[i])
		}
	}
	s.scratch = choices
	i := slices.IndexFunc(p.versions, func(v *variant) bool { return v.choices == string(choices) })
	switch {
	case i >= 0:
		return p.versions[i]
	case len(p.versions) > s.mostVersions:
		return p.versions[s.mostVersions]
	}
	v := &variant{stack: c.stack, context: c.context, position: p, choices: string(choices), outerSites: c.outerSites}
	p.versions = append(p.versions, v)
	callee.variants++
	s.variants++
	return v
}

func (p *position) isSplitOn(l *leaf) bool {
	for ; p != nil; p = p.parent {
		if p.split == l {
			return true
		}
	}
	return false
}
