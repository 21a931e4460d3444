package r1

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// connect returns the variants that the entry reaches, and gives each call its arguments.
func (s *specializer) connect() ([]*variant, error) {
	all := []*variant{s.entry}
	for i := 0; i < len(all); i++ {
		if all[i].refusal != nil {
			return nil, all[i].refusal
		}
		for _, c := range all[i].body.calls() {
			if !c.callee.reached {
				c.callee.reached = true
				all = append(all, c.callee)
			}
			c.callee.callers = append(c.callee.callers, c)
		}
		all[i].body.each(s.addArguments)
	}
	return all, nil
}

// disconnect takes back what connect and markLive have done.
func disconnect(variants []*variant) {
	for _, v := range variants {
		v.reached, v.callers = false, nil
		for _, param := range v.params {
			param.live, param.required = false, false
		}
		v.body.each(func(b *block) {
			b.lets = slices.DeleteFunc(b.lets, func(l *local) bool { return l.isForArgument })
			for _, l := range b.lets {
				l.live = false
			}
		})
	}
}

// addArguments builds each call's arguments just before the call.
func (s *specializer) addArguments(b *block) {
	lets := b.lets
	s.out, b.lets = b, make([]*local, 0, len(lets))
	for _, let := range lets {
		if let.call != nil {
			s.buildArguments(let.call)
		}
		b.lets = append(b.lets, let)
	}
	if b.call != nil {
		s.buildArguments(b.call)
	}
}

func (s *specializer) buildArguments(c *call) {
	first := len(s.out.lets)
	c.args, c.losesKnowledge = nil, len(c.published) > 0
	walk := s.newMark()
	for i, v := range c.values {
		s.passArguments(c, &c.callee.commons[i], v, c.stack.types[i], walk)
	}
	for _, l := range s.out.lets[first:] {
		l.isForArgument, l.origin = true, c.origin
	}
	s.rollBack(0)
	if !s.inX3 {
		c.values = nil // no remedy will need them again
	}
}

// passArguments gives a call an operand for each hole in a common, given the value that it has there.
func (s *specializer) passArguments(c *call, shared *common, v value, t *core.Type, walk mark) {
	switch {
	case shared.hole != nil && shared.hole.sameAs == nil:
		if s.inX3 {
			s.demand = demand{offers: c.offers[0], hole: shared.hole}
			c.losesKnowledge = c.losesKnowledge || !v.isUnknown()
			shared.hole.param.required = shared.hole.param.required || s.showsPublished(c, v)
		}
		c.args = append(c.args, s.build(v, t))
	case shared.object != nil && shared.object.meet(walk, v.parts.object):
		o := v.parts.object
		c.losesKnowledge = c.losesKnowledge || len(o.cells) != len(shared.object.cells)
		for i := range shared.object.cells {
			listed := &shared.object.cells[i]
			s.passArguments(c, &listed.common, listed.in(o), listed.path.cellType(), walk)
		}
	}
	for i := range shared.fields {
		s.passArguments(c, &shared.fields[i], shared.fieldIn(v, i), shared.fieldType(t, i), walk)
	}
}
