package r1

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// A frame is a place in a source function, with the values of its locals.
type frame struct {
	block *sourceBlock
	// let is the position in the block's Lets; at their end, the frame is at the exit.
	let   int
	slots []value
	// caller waits for this frame's result, with depth-1 frames behind it.
	caller *frame
	depth  int
	// offers are those that were entered around the frame.
	offers *offer
	// waitsForPlain says that the frame's call is of a large function, and has nothing static in it.
	waitsForPlain bool

	// entered is the call that made the frame, if that can still be undone. The frames
	// that a variant starts with have none.
	entered sourceCall
	// lastOrigin is where the frame was when that was last asked.
	lastOrigin *sourcePoint
}

func (f *frame) term() *term     { return &f.block.terms[f.let] }
func (f *frame) canUndo() bool   { return f.entered.callee != nil }
func (f *frame) site() *callSite { return f.term().site }

func (f *frame) read(o core.Operand) value {
	if o.IsLocal() {
		return f.slots[o.Local()]
	}
	return value{known: o.Value()}
}

func (f *frame) readAll(into []value, operands []core.Operand) []value {
	for _, o := range operands {
		into = append(into, f.read(o))
	}
	return into
}

// bind finishes the current Let.
func (f *frame) bind(v value) {
	f.slots[f.block.Lets[f.let].Local] = v
	f.let++
}

// A run makes one block of the residual. It follows the source until that returns, raises
// or branches on an unknown.
type run struct {
	*specializer
	frame
	// height counts the residual's branches around the block.
	height int
	// firstStep is the count of steps when the run began.
	firstStep uint64
	closed    bool
	rejoin    rejoinPoint
	// lastOutput made the last frame that kept a Let and then ended in a tail call. By
	// then the block had lastOutputEnd Lets.
	lastOutput    sourceCall
	lastOutputEnd int
}

// complete specializes from a frame on, into out.
func (s *specializer) complete(from frame, out *block, height int) error {
	s.out = out
	s.current.height = max(s.current.height, height)
	r := run{specializer: s, frame: from, height: height, firstStep: s.steps}
	s.running = &r.frame
	for !r.closed {
		if err := r.step(); err != nil {
			return err
		}
		if !r.closed && r.rejoin.callee != nil && len(out.lets) > r.rejoin.lets {
			if err := r.leaveAtRejoinPoint(); err != nil {
				return err
			}
		}
	}
	out.origin = s.originOf(&r.frame)
	return nil
}

// isInevitable holds for what the entry does before any branch, which every run of the
// program does too.
func (r *run) isInevitable() bool { return r.current == r.entry && r.height == 0 }

// operandsPerStep is how many operands of one term cost a step of their own.
const operandsPerStep = 8

// step does one term, and counts it against the budget.
func (r *run) step() error {
	if r.steps-r.firstStep > longRun && !r.isInevitable() {
		r.stepsOfLongRuns++
	}
	if r.steps >= r.declaration.R0.Steps || r.hasTooManyLets() {
		if err := r.charge(r.offers, r.steps-r.firstStep); err != nil {
			return err
		}
		return r.demoteOr(r.overBudget(r.term()))
	}
	if r.let < len(r.block.Lets) {
		let := &r.block.Lets[r.let]
		r.steps += uint64(1 + len(let.Value.Args)/operandsPerStep)
		return r.doLet(let)
	}
	r.steps += uint64(1 + len(r.block.Exit.Args)/operandsPerStep)
	return r.doExit(&r.block.Exit)
}

func (r *run) doLet(let *core.Let) error {
	switch rvalue := &let.Value; rvalue.Kind {
	case core.Use:
		r.give(r.read(rvalue.Args[0]))
	case core.Project:
		r.give(r.read(rvalue.Args[0]).field(int(rvalue.Index)))
	case core.Tuple, core.Construct:
		fields := r.readAll(make([]value, 0, len(rvalue.Args)), rvalue.Args)
		r.give(compound(let.Type, outline{constructor: rvalue.Index}, fields))
	case core.Constant:
		r.give(value{known: core.ArrayValue(rvalue.Array)})
	case core.Apply:
		return r.applyPrimitive(rvalue.Primitive, r.read(rvalue.Args[0]), r.read(rvalue.Args[len(rvalue.Args)-1]))
	case core.Operate:
		r.args = r.readAll(r.args[:0], rvalue.Args)
		return r.operate(let, r.args)
	case core.Call:
		r.args = r.readAll(r.args[:0], rvalue.Args)
		waiting := r.frame
		waiting.waitsForPlain = r.functions[rvalue.Callee].isLarge && r.staticContentOf(r.args, rvalue.Args).size == 0
		return r.call(r.term(), rvalue.Callee, &waiting)
	}
	return nil
}

// give finishes the current Let, and notes its fate.
func (r *run) give(v value) {
	r.note(r.term(), fateOf(v))
	r.bind(v)
}

func fateOf(v value) canon.Fate {
	if v.isKnown() || v.isHeld() {
		return canon.Folded
	}
	return canon.Kept
}

func (r *run) doExit(exit *core.Exit) error {
	if exit.Kind == core.TailCall {
		r.args = r.readAll(r.args[:0], exit.Args)
		r.noteOutput()
		r.releaseSlots()
		return r.call(r.term(), exit.Callee, r.caller)
	}
	v := r.read(exit.Args[0])
	switch exit.Kind {
	case core.Raise:
		r.note(r.term(), canon.Kept)
		r.raise(exit.Fault, literal(v.known))
		r.out.offers = r.offers
		return nil
	case core.Return:
		r.note(r.term(), fateOf(v))
		r.doReturn(v)
		return nil
	default:
	}
	if arm, known := v.arm(); known {
		r.note(r.term(), canon.Folded)
		if !r.term().function.asksQuestions {
			r.decided++
		}
		for i, slot := range exit.Arms[arm].Bindings {
			r.slots[slot] = v.field(i)
		}
		r.block, r.let = r.block.arms[arm], 0
		return nil
	}
	if exit.Kind == core.Case {
		if err := r.promote(v, forData); err != nil {
			return err
		}
	}
	if r.canUndo() {
		return r.undo(v.local)
	}
	return r.branch(v.local)
}

func (r *run) doReturn(result value) {
	if r.caller == nil {
		r.finish(result)
		return
	}
	r.releaseSlots()
	r.frame = *r.caller
	r.bind(result)
}

// finish ends the block by returning v.
func (r *run) finish(v value) {
	r.demand = demand{offers: r.offers, isResult: true}
	r.out.operand, r.out.exit = r.build(v, r.current.stack.result), core.Return
	r.closed = true
}

func (r *run) raise(fault core.Fault, place operand) {
	r.out.exit, r.out.fault, r.out.operand = core.Raise, fault, place
	r.closed = true
}

// branch ends the block with the source's own branch, and makes each arm.
func (r *run) branch(on *local) error {
	r.note(r.term(), canon.Kept)
	exit, out, unfolded, changes := &r.block.Exit, r.out, r.unfolded, len(r.trail)
	out.exit, out.operand, out.arms = exit.Kind, operand{local: on}, make([]arm, len(exit.Arms))
	r.closed = true
	for i := range out.arms {
		if err := r.checkBranching(r.height + 1); err != nil {
			return err
		}
		inner, arm := r.frame, &out.arms[i]
		inner.block, inner.let = r.block.arms[i], 0
		r.out, r.unfolded = &arm.body, unfolded
		for j, slot := range exit.Arms[i].Bindings {
			binding := &local{typ: on.typ.FieldsOf(uint32(i))[j], demoted: on.demoted}
			arm.bindings = append(arm.bindings, binding)
			inner.slots[slot] = r.split(binding)
		}
		if err := r.complete(inner, &arm.body, r.height+1); err != nil {
			return err
		}
		r.rollBack(changes)
	}
	return nil
}
