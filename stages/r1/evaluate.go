package r1

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// An ending is how the evaluation of a body stopped.
type ending uint8

const (
	returned   ending = iota // with a value
	tailCalled               // with the callee, and its arguments in specializer.args
	branched                 // on an unknown, which only a variant's own body may do
	closed                   // the residual block has its exit
)

// A cursor is a place in a source function, with the values of its locals.
type cursor struct {
	site
	block *core.Block
	slots []value
	// depth counts the source's frames that are waiting, within this variant.
	depth int
}

func (c *cursor) read(o core.Operand) value {
	if o.IsLocal() {
		return c.slots[o.Local()]
	}
	return value{known: o.Value()}
}

func (c *cursor) readAll(into []value, operands []core.Operand) []value {
	for _, o := range operands {
		into = append(into, c.read(o))
	}
	return into
}

func (c *cursor) take(arm int) *core.Arm {
	a := &c.block.Exit.Arms[arm]
	c.block, c.node = &a.Body, c.function.firstNode[&a.Body]
	return a
}

func (c *cursor) note(fate canon.Fate) { c.function.fates[c.node] |= fate }

// operandsPerStep is how many operands of one term cost a step of their own.
const operandsPerStep = 8

// step counts a term against the budget.
func (s *specializer) step(c *cursor, operands int) error {
	if s.steps += uint64(1 + operands/operandsPerStep); s.steps > s.budget.Steps || s.kept > maxKept {
		return s.overBudget(c.site)
	}
	return nil
}

// evaluate runs from the start of c's block to an exit that it cannot fold, and
// leaves c there.
func (s *specializer) evaluate(c *cursor) (value, ending, error) {
	for {
		for i := range c.block.Lets {
			let := &c.block.Lets[i]
			if err := s.step(c, len(let.Value.Args)); err != nil {
				return value{}, closed, err
			}
			v, end, err := s.let(c, let)
			if end == closed {
				return value{}, closed, err
			}
			c.slots[let.Local] = v
			c.node += 2 + len(let.Value.Args)
		}
		exit := &c.block.Exit
		if err := s.step(c, len(exit.Args)); err != nil {
			return value{}, closed, err
		}
		if exit.Kind == core.TailCall {
			s.args = c.readAll(s.args[:0], exit.Args)
			return value{}, tailCalled, nil
		}
		v := c.read(exit.Args[0])
		if exit.Kind == core.Return {
			c.note(fateOf(v))
			return v, returned, nil
		}
		arm, ok := v.arm()
		if !ok {
			return v, branched, nil
		}
		c.note(canon.Folded)
		for i, slot := range c.take(arm).Bindings {
			c.slots[slot] = v.field(i)
		}
	}
}

func fateOf(v value) canon.Fate {
	if v.isKnown() {
		return canon.Folded
	}
	return canon.Kept
}

func (s *specializer) let(c *cursor, let *core.Let) (v value, end ending, err error) {
	switch r := &let.Value; r.Kind {
	case core.Use:
		v = c.read(r.Args[0])
	case core.Project:
		v = c.read(r.Args[0]).field(int(r.Index))
	case core.Tuple, core.Construct:
		v = compound(let.Type, r.Index, c.readAll(make([]value, 0, len(r.Args)), r.Args))
	case core.Constant:
		v.known = s.constant(r.Array)
	case core.Apply:
		return s.apply(c, r)
	case core.Call:
		s.args = c.readAll(s.args[:0], r.Args)
		return s.call(site{c.function, c.node}, r.Callee, c.depth+1)
	}
	c.note(fateOf(v))
	return v, returned, nil
}

// constant returns the same value each time that a Let gives the same array, so that
// the witness holds it once.
func (s *specializer) constant(a *core.Array) core.Value {
	if _, ok := s.constants[a]; !ok {
		s.constants[a] = core.ArrayValue(a)
	}
	return s.constants[a]
}

func (s *specializer) apply(c *cursor, r *core.RValue) (value, ending, error) {
	a, b := c.read(r.Args[0]), c.read(r.Args[len(r.Args)-1])
	certain := core.NoFault
	if a.isKnown() && b.isKnown() {
		var v value
		if v.known, certain = r.Primitive.Apply(a.known, b.known); certain == core.NoFault {
			c.note(canon.Folded)
			return v, returned, nil
		}
	}
	c.note(canon.Kept)
	types := r.Primitive.Params()
	if certain == core.Bounds {
		a.known = anyValue(types[0]) // an empty array raises as well, and is smaller
	}
	args := []operand{s.build(a, types[0]), {}}[:len(types)]
	if len(args) == 2 {
		args[1] = s.build(b, types[1])
	}
	result := s.keep(&local{typ: r.Primitive.Result(), kind: core.Apply, primitive: r.Primitive, args: args})
	if certain != core.NoFault {
		s.finish(value{known: anyValue(s.current.function.Result)})
		return value{}, closed, nil
	}
	return value{local: result}, returned, nil
}

// finish ends the residual block by returning v.
func (s *specializer) finish(v value) {
	s.out.operand, s.out.exit = s.build(v, s.current.function.Result), core.Return
}

// call makes the call at a site, whose arguments are in s.args, and the tail calls
// that follow from it. The callee runs at a depth; at 0 this is a tail call of the
// variant being made. The call ends as returned or closed.
func (s *specializer) call(at site, id core.FunctionID, depth int) (value, ending, error) {
	if depth > core.MaxCallDepth {
		return value{}, closed, tooDeep(at)
	}
	for {
		callee := &s.functions[id]
		if err := s.admitArguments(at, callee); err != nil {
			return value{}, closed, err
		}
		if s.worthUnfolding(callee, depth) {
			before := s.progress
			lets := len(s.out.lets)
			c := s.enter(callee, s.args, depth)
			s.unfolded++
			v, end, err := s.evaluate(&c)
			if end != branched {
				s.leave(&c)
				callee.unfolded++
				at.function.fates[at.node] |= canon.Folded
				if end != tailCalled {
					return v, end, err
				}
				at, id = c.site, c.block.Exit.Callee
				continue
			}
			// Parameters are never assigned, so the frame still has the arguments.
			s.args = append(s.args[:0], c.slots[:len(callee.params)]...)
			s.leave(&c)
			s.progress, s.out.lets = before, s.out.lets[:lets]
			callee.undone, s.branches[string(s.key(callee, s.args))] = true, true
		}
		at.function.fates[at.node] |= canon.Kept
		return s.callVariant(callee, depth)
	}
}

// admitArguments refuses an unknown for a marked parameter, and notes which known
// arguments change from call to call, for the message if a budget runs out.
func (s *specializer) admitArguments(at site, callee *function) error {
	callee.calls++
	for i := range callee.params {
		switch p, arg := &callee.params[i], s.args[i]; {
		case !arg.isKnown() && p.marked:
			return unknownForMarked(at, p, arg.firstUnknown())
		case arg.isKnown() && arg.known != p.last:
			p.last = arg.known
			p.changes++
		}
	}
	return nil
}

func (s *specializer) worthUnfolding(callee *function, depth int) bool {
	// Paths rejoin at a marked function, unless nothing would be left of it. The
	// entry's first block is reached once, so there is nothing to share.
	if callee.marked && depth == 0 && s.out != &s.entry.body && !allKnown(s.args) {
		return false
	}
	// A call that was undone once would be again, and trying can take exponential time.
	return !callee.undone || !s.branches[string(s.key(callee, s.args))]
}

func allKnown(values []value) bool {
	for _, v := range values {
		if !v.isKnown() {
			return false
		}
	}
	return true
}

// enter takes a frame from the stack. If the stack has to grow, the frames below
// stay where they are, in the old one.
func (s *specializer) enter(f *function, args []value, depth int) cursor {
	if s.top+f.Slots > len(s.stack) {
		s.stack = make([]value, 2*(s.top+f.Slots))
	}
	slots := s.stack[s.top : s.top+f.Slots]
	s.top += f.Slots
	copy(slots, args)
	return cursor{site: site{function: f}, block: &f.Body, slots: slots, depth: depth}
}

func (s *specializer) leave(c *cursor) { s.top -= c.function.Slots }

// complete specializes the rest of the current variant's own body, from c, into out.
// It returns how deep the branches in out nest.
func (s *specializer) complete(c cursor, out *block) (height int, err error) {
	s.out = out
	v, end, err := s.evaluate(&c)
	if end == tailCalled {
		v, end, err = s.call(c.site, c.block.Exit.Callee, 0)
	}
	if end == returned {
		s.finish(v)
	}
	if end != branched {
		return 0, err
	}
	c.note(canon.Kept)
	exit, unfolded := &c.block.Exit, s.unfolded
	out.exit, out.operand, out.arms = exit.Kind, operand{local: v.local}, make([]arm, len(exit.Arms))
	for i := range out.arms {
		inner, arm := c, &out.arms[i]
		s.out, s.unfolded = &arm.body, unfolded
		for j, slot := range inner.take(i).Bindings {
			binding := &local{typ: v.local.typ.FieldsOf(uint32(i))[j], widened: v.local.widened}
			arm.bindings = append(arm.bindings, binding)
			inner.slots[slot] = s.split(binding)
		}
		h, err := s.complete(inner, &arm.body)
		if err != nil {
			return 0, err
		}
		height = max(height, h+1)
	}
	return height, nil
}
