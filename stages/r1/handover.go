package r1

import "slices"

// This file has what a residual call does with virtual objects. It hands over those that only its own
// values lead to. One that a caller outside its stack can reach too must be published, so such callers
// had better be inlined.

// sharers returns how many of the frames that wait for a call must be inlined, so that no virtual
// object is shared with the rest. Element i is the answer if the first i are inlined in any case.
// The result is nil if nothing is shared.
func (r *run) sharers(c sourceCall) (needed []int) {
	if !r.inX3 {
		return nil
	}
	walk, level := r.newMark(), 0
	enter := func(o *object) bool {
		if o.visit(walk) {
			o.number = level
			return true
		}
		if o.number < level {
			needed = append(needed, make([]int, level+1-len(needed))...)
			needed[o.number] = level
		}
		return false
	}
	for _, arg := range c.args {
		r.eachObject(arg, enter)
	}
	for f := c.waiting; f != nil; f = f.caller {
		level++
		r.eachObjectOf(f, enter)
	}
	for i := 1; i < len(needed); i++ {
		needed[i] = max(needed[i], needed[i-1])
	}
	return needed
}

// eachObjectOf is eachObject for the live slots of a frame that waits.
func (s *specializer) eachObjectOf(waiting *frame, enter func(*object) bool) {
	for _, slot := range waiting.site().liveSlots() {
		s.eachObject(waiting.slots[slot], enter)
	}
}

// handOver publishes the objects that a call shares with the frames from outside on, and gives the
// call a copy of the others, which nothing will change.
func (r *run) handOver(c *call, outside *frame) {
	if !anyHasObject(c.values) {
		return
	}
	ofCallers := r.newMark()
	for f := outside; f != nil; f = f.caller {
		r.eachObjectOf(f, func(o *object) bool { return o.visit(ofCallers) })
	}
	var shared []*object
	ofCall := r.newMark()
	for _, v := range c.values {
		r.eachObject(v, func(o *object) bool {
			if o.visited == ofCallers {
				shared = append(shared, o)
			}
			return o.visit(ofCall)
		})
	}
	r.demand = demand{offers: c.offers[0]}
	for _, o := range shared {
		c.published = append(c.published, r.publish(o))
	}

	copying := r.newMark()
	for i, v := range c.values {
		c.values[i] = r.copyOf(v, copying)
	}
}

// copyOf returns v with a copy of each virtual object, and with the local of each published one.
func (s *specializer) copyOf(v value, walk mark) value {
	if !v.hasObject() {
		return v
	}
	if !v.isObject() {
		fields := make([]value, len(v.parts.fields))
		for i, field := range v.parts.fields {
			fields[i] = s.copyOf(field, walk)
		}
		if v.isReference() {
			return s.reference(v.parts.glue, fields, v.parts.madeIn)
		}
		return withParts(v.parts.outline, fields)
	}
	o := v.parts.object
	if !o.isVirtual() {
		return value{local: o.published}
	}
	if o.visit(walk) {
		o.copy = newObject(v.parts.glue, v.parts.length)
		o.copy.cells = slices.Clone(o.cells)
		for i, c := range o.cells {
			o.copy.cells[i].value = s.copyOf(c.value, walk)
		}
	}
	return o.copy.reference
}

// showsPublished reports whether an argument leads to an object that was published for this call. The
// checker has to see that object passed, even if the callee has no use for it.
func (s *specializer) showsPublished(c *call, argument value) bool {
	return len(c.published) > 0 &&
		s.finds(argument, func(v value) bool { return v.isUnknown() && slices.Contains(c.published, v.local) })
}
