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
	// Once the residual is connected, callers has those that the entry reaches.
	calls, callers []*call
	// objects has those of its commons, and some that have escaped.
	objects []*commonObject
	// outerSites are those of its first call.
	outerSites []*callSite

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
	// height is how deep its branches nest.
	height  int
	weight  weight
	fates   []fate
	lookups []lookup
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
	s.weight = s.weight.minus(v.weight)
	v.isMade, v.variantBody = false, variantBody{}
}

// makeVariants makes what is queued, and then each variant whose calls ask for more than it has.
func (s *specializer) makeVariants() error {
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
	s.current, s.out, s.unfolded, s.arms, s.lets, s.decided = v, &v.body, 0, 0, 0, 0
	s.fates, v.values = s.fates[:0], make([]value, 0, len(v.commons))
	s.trail, s.lastCall = s.trail[:0], nil
	if len(v.calls) > 0 {
		s.lastCall = v.calls[0].at
	}
	walk := s.newMark()
	for i := range v.commons {
		v.values = append(v.values, s.valueOf(v, &v.commons[i], v.stack.types[i], walk))
	}
	if err := s.countEffort(v); err != nil {
		return err
	}
	values := v.values
	if v == s.entry {
		values = s.declareEntry()
	}
	first, firstStep := v.stack.firstFrame(values), s.steps
	if s.inX3 {
		f := &first
		for _, chain := range offersAround(v) {
			f.offers, f = chain, f.caller
		}
	}
	if err := s.complete(first, &v.body, 0); err != nil {
		return err
	}
	s.rollBack(0) // the claim describes the objects as the variant gets them
	if err := s.charge(first.offers, s.steps-firstStep); err != nil {
		return err
	}
	v.isMade, v.weight, v.fates = true, weight{s.lets, s.arms / 2, s.decided}, slices.Clone(s.fates)
	s.weight = s.weight.plus(v.weight)
	// A call counts only now that the body is whole, since until then it could be undone.
	for _, c := range v.body.calls() {
		if err := s.dispatch(c); err != nil {
			return err
		}
	}
	return s.weighSoFar()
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
