package r1

import (
	"cmp"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

const (
	// mostLetsInARun keeps residual functions small: the Go compiler's time is worse than
	// quadratic in a function's size.
	mostLetsInARun = 1000
	// mostCallsToRejoin bounds how far an arm looks for the place where its work begins.
	mostCallsToRejoin = 256
	// cheapToUndo is how many steps a call may take and still be tried again and again.
	cheapToUndo = 200
)

// A sourceCall is a call that the source makes, with how far the block had come by then.
type sourceCall struct {
	at     *term
	callee *function
	args   []value
	// waiting gets the result. It is nil if the variant itself gives that result.
	waiting *frame
	offers  *offer

	// changes is the length of the trail.
	lets, changes, decided int
	unfolded, steps        uint64
}

// copiedOver returns a copy of c, whose arguments take the memory of a call that is no longer needed.
func (c sourceCall) copiedOver(old sourceCall) sourceCall {
	old.args = append(old.args[:0], c.args...)
	c.args = old.args
	return c
}

// A rejoinPoint is the last call within an interpreter that an arm has made, if nothing has
// been kept since. Other arms are likely to come there too, so the arm ends with that call
// as soon as it would keep something.
type rejoinPoint struct {
	sourceCall
	// passed counts the calls that were rejoin points before it.
	passed int
}

// call unfolds a call whose arguments are in r.args, or else leaves it to the residual.
func (r *run) call(at *term, id core.FunctionID, waiting *frame) error {
	c := sourceCall{
		at, &r.functions[id], r.args, waiting, r.offers, len(r.out.lets), len(r.trail), r.decided, r.unfolded, r.steps,
	}
	if err := r.admitArguments(c); err != nil || r.closed {
		return err
	}
	r.noteArguments(c)
	inevitable := r.isInevitable()
	depth := depthAbove(waiting)
	switch {
	case depth > r.callLimit && inevitable:
		return tooDeep(at, r.callLimit)
	case depth > r.callLimit:
		return r.leave(c, inlineNone)
	case r.shouldCutAt(c.callee, inevitable):
		return r.leave(c, inlineAll)
	case c.callee.costlyToUndo && r.branching[string(r.keyOf(c.callee, c.args))]:
		return r.leave(c, inlineWanted)
	}
	if r.canRejoinAt(c) {
		if r.rejoin.passed == mostCallsToRejoin {
			return r.leave(c, inlineWanted)
		}
		r.rejoin = rejoinPoint{c.copiedOver(r.rejoin.sourceCall), r.rejoin.passed + 1}
	}

	body, slots := c.callee.body, c.callee.takeSlots()
	c.args = slots[:copy(slots, c.args)] // parameters are never assigned, so these stay the arguments
	if r.isPartOfVariant(c) {
		r.noteUnfolded(c)
		c = sourceCall{}
	}
	r.frame = frame{block: body, slots: slots, caller: waiting, depth: depth, offers: r.offers, entered: c}
	r.unfolded++
	r.lastCall = at
	return nil
}

// shouldCutAt reports whether the run has grown so long that the rest should go to another function.
// In profile X3 most calls are of small helpers. A run waits for the next turn of a loop instead, where
// a later cut can meet this one.
func (r *run) shouldCutAt(callee *function, isInevitable bool) bool {
	lets := len(r.out.lets)
	if lets < mostLetsInARun && (isInevitable || r.steps-r.firstStep <= r.patience) {
		return false
	}
	return !r.inX3 || callee.loops || callee.cycle.mayRecur || lets >= mostLetsInARun+mostLetsInARun/2
}

// isPartOfVariant reports whether a call need never be undone: the variant's own function
// ends in it, before any branch, and no other path can come to the callee.
func (r *run) isPartOfVariant(c sourceCall) bool {
	return r.height == 0 && !r.canUndo() && c.at.site == nil && c.callee.callers == 1 && c.callee != r.entryFunction
}

func (r *run) noteUnfolded(c sourceCall) {
	c.callee.unfolded++
	r.note(c.at, canon.Folded)
}

func depthAbove(waiting *frame) int {
	if waiting == nil {
		return 0
	}
	return waiting.depth + 1
}

func (r *run) canRejoinAt(c sourceCall) bool {
	isTailCall := c.at.site == nil && (c.waiting == nil || !c.waiting.canUndo())
	isJoin := len(c.callee.marks) > 0 || c.callee.cycle.isInterpreter && c.callee.callers > 1
	return r.height > 0 && isTailCall && isJoin && !allSettled(c.args)
}

func (r *run) leaveAtRejoinPoint() error {
	c := r.rejoin.sourceCall
	r.rejoin = rejoinPoint{}
	return r.leave(c, inlineWanted)
}

func (f *function) takeSlots() []value {
	if len(f.spareSlots) == 0 {
		return make([]value, f.Slots)
	}
	slots := f.spareSlots[len(f.spareSlots)-1]
	f.spareSlots = f.spareSlots[:len(f.spareSlots)-1]
	return slots
}

// releaseSlots is for a frame that has ended. If it was unfolded in this run, nothing else
// can be reading its slots.
func (r *run) releaseSlots() {
	if r.canUndo() {
		callee := r.entered.callee
		callee.spareSlots = append(callee.spareSlots, r.slots)
		r.noteUnfolded(r.entered)
	}
}

// admitArguments refuses an unknown for a marked parameter, and notes which known
// arguments change from call to call, for the message if a budget runs out.
func (r *run) admitArguments(c sourceCall) error {
	c.callee.calls++
	for i, arg := range c.args {
		p := &c.callee.params[i]
		if arg.isKnown() && arg.known != p.last {
			p.last = arg.known
			p.changes++
		}
	}
	for _, mark := range c.callee.marks {
		unknown := c.args[mark.root].firstUnknown()
		if unknown == nil {
			continue
		}
		if err := r.promote(value{local: unknown}, forData); err != nil {
			return err
		}
		r.current.refusal = cmp.Or(r.current.refusal, unknownForMarked(c.at, mark.parameter, unknown))
		r.raise(core.Panic, count(0))
		break
	}
	return nil
}

// undo is for a frame that has come to a branch on an unknown. It takes back what the
// frame has done, and leaves its call to the residual, so that other paths can share it.
func (r *run) undo(condition *local) error {
	c := r.entered
	if r.steps-c.steps > cheapToUndo {
		c.callee.costlyToUndo = true
		r.branching[string(r.keyOf(c.callee, c.args))] = true
	}
	return r.leave(r.callThatComputes(condition, c), inlineWanted)
}

// callThatComputes returns an earlier call to undo in place of c, if that call computed
// the condition just before c. A comparison is cheaper beside its branch than as an argument.
func (r *run) callThatComputes(condition *local, c sourceCall) sourceCall {
	if c.lets == 0 || r.out.lets[c.lets-1] != condition {
		return c
	}
	for waiting := c.waiting; ; waiting = waiting.caller {
		last := r.lastOutput
		switch {
		case last.callee != nil && last.waiting == waiting && last.lets < c.lets && r.lastOutputEnd == c.lets:
			return last
		case waiting == nil || !waiting.canUndo() || !r.inlines(waiting, inlineWanted, false):
			return c
		case waiting.entered.lets < c.lets:
			return waiting.entered
		}
	}
}

// noteOutput is for a frame that ends in a tail call.
func (r *run) noteOutput() {
	if r.canUndo() && len(r.out.lets) > r.entered.lets {
		r.lastOutput, r.lastOutputEnd = r.entered.copiedOver(r.lastOutput), len(r.out.lets)
	}
}

// An inlining says which of the waiting callers become part of a residual call's variant.
type inlining uint8

const (
	inlineNone inlining = iota
	inlineWanted
	inlineAll // so that the rest of the run goes to another function
)

// leave goes back to a source call, and makes a residual call in its place.
func (r *run) leave(c sourceCall, inline inlining) error {
	r.lets -= len(r.out.lets) - c.lets
	r.out.lets, r.decided = r.out.lets[:c.lets], c.decided
	r.rollBack(c.changes)
	if r.rejoin.callee != nil && c.steps < r.rejoin.steps {
		r.rejoin = rejoinPoint{}
	}
	if err := r.noteRecursion(c.waiting); err != nil {
		return err
	}
	stack, waiting, err := r.stackFor(c, inline)
	if err != nil {
		return err
	}
	values := append(make([]value, 0, len(stack.types)), c.args...)
	for f := c.waiting; f != waiting; f = f.caller {
		for _, slot := range f.site().liveSlots() {
			values = append(values, f.slots[slot])
		}
	}
	r.steps += uint64(len(values) / operandsPerStep)
	r.note(c.at, canon.Kept)
	residual := &call{
		at: c.at, stack: stack, values: values, context: r.current.context, unfolded: c.unfolded,
		isCut: inline == inlineAll, caller: r.current, evaluation: r.current.evaluation,
	}
	if r.inX3 {
		residual.offers = append(make([]*offer, 0, 1+len(stack.sites)), c.offers)
		for f := c.waiting; f != waiting; f = f.caller {
			residual.offers = append(residual.offers, f.offers)
		}
		residual.origin = &sourcePoint{c.at, r.originOf(c.waiting)}
		residual.outerSites = append(suspectSites(waiting), r.current.outerSites...)
		r.handOver(residual, waiting)
	}
	r.unfolded, r.lastOutput = 0, sourceCall{}
	if waiting == nil {
		r.out.exit, r.out.call = core.TailCall, residual
		r.closed = true
		return nil
	}

	// A function that is called from outside its cycle gets variants of its own for each
	// set of known arguments, so that one caller's constants are not merged with another's.
	residual.site = waiting.site()
	if c.callee.sharesContext {
		residual.context = 0
	} else if !residual.site.recursive {
		residual.context = 1 + intern(r.contexts, string(r.keyOf(c.callee, values)))
	}
	result := r.keep(&local{typ: stack.result, kind: core.Call, call: residual, required: true})
	result.origin = r.originOf(waiting)
	result.merged = residual.site.recursive && !residual.site.promoted && !residual.site.demoted
	r.frame = *waiting
	r.bind(r.split(result))
	return nil
}

// stackFor returns the stack for a residual call, and the first caller that is not in it.
func (r *run) stackFor(c sourceCall, inline inlining) (*stack, *frame, error) {
	stacks, callers := []*stack{c.callee.stack}, []*frame{c.waiting}
	sharers := r.sharers(c)
	for f := c.waiting; f != nil; f = f.caller {
		inlined := len(stacks) - 1
		sharesObjects := inlined < len(sharers) && sharers[inlined] > inlined
		if !r.inlines(f, inline, sharesObjects) {
			break
		}
		stacks, callers = append(stacks, stacks[len(stacks)-1].within(f.site())), append(callers, f.caller)
	}
	r.steps += uint64(len(stacks) / operandsPerStep)
	for i, k := range slices.Backward(stacks) {
		admitted, err := r.admitStack(k, sharers != nil)
		if admitted || err != nil {
			return k, callers[i], err
		}
	}
	panic("r1: a stack with no callers is always admitted")
}

func (r *run) inlines(waiting *frame, inline inlining, sharesObjects bool) bool {
	site := waiting.site()
	switch {
	case inline == inlineAll:
		return !site.demoted
	case waiting.waitsForPlain && !sharesObjects && !site.promoted:
		return false // a copy for each caller would do the same work as one for all
	}
	return inline == inlineWanted && !r.inliningStopped && site.wantsInlining(sharesObjects)
}
