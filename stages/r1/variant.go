package r1

import (
	"errors"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// A variant is a copy of a state of the source, for what its calls have in common.
type variant struct {
	stack    *stack
	context  uint64
	position *position
	choices  string
	// commons has one entry for each of the stack's values.
	commons []common
	// calls has those that it serves. Until the last variant is made, some may not be current.
	calls []*call

	isMade, isQueued, discarded bool
	// evaluation numbers the last making of the body.
	evaluation uint32
	variantBody

	// A variant is emitted either in place of its one call or as a function.
	reached, inlined, hasID bool
	id                      core.FunctionID
}

// A variantBody is all that making a variant again replaces.
type variantBody struct {
	// values are the stack's, in terms of params.
	values []value
	params []*local
	body   block
	// height is how deep its branches nest, and size counts its Lets.
	height, size int
	fates        []fate
	lookups      []lookup
	// refusal counts only if the residual turns out to need the variant.
	refusal error
}

func (v *variant) addParameter(t *core.Type) *local {
	param := &local{typ: t, owner: v, index: uint32(len(v.params))}
	v.params = append(v.params, param)
	return param
}

func (s *specializer) enqueue(v *variant) {
	if !v.isQueued {
		v.isQueued = true
		s.queue = append(s.queue, v)
	}
}

func (s *specializer) discardBody(v *variant) {
	s.letsOfOthers -= v.size
	v.isMade, v.variantBody = false, variantBody{}
}

// makeVariants makes the entry, and then each variant whose calls ask for more than it has.
func (s *specializer) makeVariants() error {
	s.enqueue(s.entry)
	for len(s.queue) > 0 {
		v := s.queue[0]
		s.queue, v.isQueued = s.queue[1:], false
		s.discardBody(v)
		v.calls = slices.DeleteFunc(v.calls, func(c *call) bool { return !c.isCurrent() })
		if v.discarded || len(v.calls) == 0 && v != s.entry {
			continue
		}
		err := s.makeVariant(v)
		if errors.Is(err, errSplit) {
			s.enqueue(v)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *specializer) makeVariant(v *variant) error {
	s.evaluations++
	v.evaluation = s.evaluations
	s.current, s.out, s.unfolded, s.arms, s.lets = v, &v.body, 0, 0, 0
	s.fates, v.values = s.fates[:0], make([]value, 0, len(v.commons))
	for i := range v.commons {
		v.values = append(v.values, v.valueOf(&v.commons[i], v.stack.types[i]))
	}
	if err := s.countEffort(v); err != nil {
		return err
	}
	values := v.values
	if v == s.entry {
		values = s.declareEntry()
	}
	if err := s.complete(v.stack.firstFrame(values), &v.body, 0); err != nil {
		return err
	}
	v.isMade, v.size, v.fates = true, s.lets, slices.Clone(s.fates)
	s.letsOfOthers += v.size
	// A call counts only now that the body is whole, since until then it could be undone.
	for _, c := range v.body.calls() {
		if err := s.dispatch(c); err != nil {
			return err
		}
	}
	return nil
}

// firstFrame returns the frame of the stack's callee, with its callers waiting.
func (k *stack) firstFrame(values []value) frame {
	var waiting *frame
	for _, site := range slices.Backward(k.sites) {
		live := site.liveSlots()
		slots := make([]value, site.function.Slots)
		for i, slot := range live {
			slots[slot] = values[len(values)-len(live)+i]
		}
		values = values[:len(values)-len(live)]
		waiting = &frame{block: site.block, let: site.let, slots: slots, caller: waiting, depth: depthAbove(waiting)}
	}
	slots := make([]value, k.callee.Slots)
	copy(slots, values)
	return frame{block: k.callee.body, slots: slots, caller: waiting, depth: depthAbove(waiting)}
}

// connect returns the variants that the entry reaches, and gives each call its arguments.
func (s *specializer) connect() ([]*variant, error) {
	all := []*variant{s.entry}
	for i := 0; i < len(all); i++ {
		if all[i].refusal != nil {
			return nil, all[i].refusal
		}
		for _, c := range all[i].body.calls() {
			if !c.callee.reached {
				c.callee.reached, c.callee.calls = true, nil
				all = append(all, c.callee)
			}
			c.callee.calls = append(c.callee.calls, c)
		}
		all[i].body.each(s.addArguments)
	}
	return all, nil
}

// addArguments builds each call's arguments just before the call.
func (s *specializer) addArguments(b *block) {
	build := func(c *call) {
		for i, v := range c.values {
			c.args = s.appendArguments(c.args, &c.callee.commons[i], v, c.stack.types[i])
		}
		c.values = nil
	}
	lets := b.lets
	s.out, b.lets = b, make([]*local, 0, len(lets))
	for _, let := range lets {
		if let.call != nil {
			build(let.call)
		}
		b.lets = append(b.lets, let)
	}
	if b.call != nil {
		build(b.call)
	}
}
