package checker

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// proveClaim runs residual function i beside the state of the source that its claim describes.
func (c *checker) proveClaim(i int) error {
	claim, f := &c.claims[i], &c.residual.functions[i]
	c.current, c.calls = i, numberCalls(&f.Function)
	c.applications, c.leastLengths, c.symbols = map[applicationKey]*node{}, map[*node]int64{}, 0
	c.source.errands, c.residual.errands, c.trail = map[errand]bool{}, map[errand]bool{}, trail{}
	c.read(claim)

	args := c.freshAll(typesOf(f.Params))
	for _, assumed := range claim.Lengths {
		c.learn(args[assumed.Parameter], int64(assumed.Length))
	}
	c.instantiateObjects(args)
	claimed, _ := c.source.program.Index(claim.Source)
	sourceArgs := c.instantiateAll(claim.Arguments, typesOf(c.source.functions[claimed].Params), args)
	callers := c.instantiateCallers(claim.Callers, args)
	return c.follow(c.source.start(claimed, sourceArgs, callers), c.residual.start(i, args, nil))
}

// follow matches the events of both sides, on every path from here.
func (c *checker) follow(source, residual machine) error {
	s, r := source.next(), residual.next()
	for {
		r = c.runKnownCalls(&residual, r)
		for s.kind == calls && !c.mayBail(r) && !c.wantsPairing(&source, s, &residual, r) {
			source.unfold(s)
			s = source.next()
		}
		waiting, err := c.meet(&source, s, &residual, r)
		if err != nil {
			return err
		}
		source.deepest, residual.deepest = source.depth, residual.depth

		switch r.kind {
		case mayRaise:
			if r.let.Value.Operation == core.OpRequire && r.args[1].isKnown() {
				return nil // it is false, so both sides have panicked
			}
			result := c.passed(r.let, r.args)
			source.bind(result)
			residual.bind(result)
			s, r = source.next(), residual.next()
		case calls:
			if c.source.inX3 {
				c.epoch++
			}
			result := c.fresh(c.residual.functions[r.callee].Result)
			s, r = source.skip(waiting, result), residual.skip(residual.waiting(), result)
		case branches:
			return c.followArms(&source, &residual, r.args[0].node)
		default:
			return nil
		}
	}
}

// meet checks that both sides are at the same event, and that the residual has added nothing on the way
// there. At a call, it returns the source's frame that waits for the result.
func (c *checker) meet(source *machine, s event, residual *machine, r event) (waiting *frame, err error) {
	var agreed bool
	switch {
	case s.kind == exhausted || r.kind == exhausted:
		return nil, c.gaveUp(source, residual)
	case c.mayBail(r):
		agreed = true
	case isStuck(s):
		return nil, c.stuck(source, s)
	case isStuck(r):
		return nil, c.stuck(residual, r)
	case s.kind == calls && r.kind == calls:
		waiting, agreed = c.instanceOf(source, s, r)
	default:
		agreed = s.kind == r.kind && c.agree(s, r)
	}
	switch {
	case !agreed:
		return nil, c.parted(source, s, residual, r)
	case residual.deepest > source.deepest, r.kind == calls && !residual.atExit() && waiting == nil:
		return nil, c.deeper(source, residual)
	}
	if added := c.addedErrand(); added != nil {
		return nil, c.didMore(source, residual, added)
	}
	if added := c.addedReference(); added != nil {
		return nil, c.builtMore(source, residual, added)
	}
	return waiting, nil
}

// mayBail reports whether the residual bails where it may, whatever the source does next. That is anywhere
// in profile X3, once the source has done all the residual's errands.
func (c *checker) mayBail(r event) bool {
	return c.source.inX3 && r.fault == core.Bail && c.addedErrand() == nil
}

// neverEvents are the operations that must be silent. Where one cannot be, the proof is stuck.
var neverEvents = []*core.Operation{core.OpPeek, core.OpWrap, core.OpField, core.OpElement, core.OpUnwrap}

func isStuck(e event) bool {
	return e.kind == mayRaise && slices.Contains(neverEvents, e.let.Value.Operation)
}

// wantsPairing asks the guide whether the source's call is the one for the residual's.
func (c *checker) wantsPairing(source *machine, s event, residual *machine, r event) bool {
	fits := func() (isInstance bool) {
		c.tentatively(func() { _, isInstance = c.instanceOf(source, s, r) })
		return isInstance
	}
	return r.kind == calls && c.guide.Pairs(c.site(residual), source.unfolded, fits)
}

// runKnownCalls evaluates the residual's call if its arguments are known and the guide
// says to, and with it every call that it makes.
func (c *checker) runKnownCalls(residual *machine, r event) event {
	for running := false; r.kind == calls; r = residual.next() {
		if !running && residual.depth == 0 {
			args, known := allKnown(r.args)
			if !known || !c.guide.Runs(c.site(residual), c.residual.program.Functions[r.callee].ID, args) {
				break
			}
			running = residual.atExit() // after a tail call, all that is left is part of it
		}
		residual.unfold(r)
	}
	return r
}

// site names the call, in the function being checked, that the residual is at.
func (c *checker) site(residual *machine) Site {
	if residual.atExit() {
		return Site{c.current, c.calls[&residual.block.Exit.Callee]}
	}
	return Site{c.current, c.calls[&residual.block.Lets[residual.let].Value.Callee]}
}

// agree reports whether two events of one kind, other than calls, are the same.
func (c *checker) agree(s, r event) bool {
	if s.kind == mayRaise && !sameOperation(s.let, r.let) {
		return false
	}
	return s.fault == r.fault && slices.EqualFunc(s.args, r.args, c.equal)
}

func sameOperation(a, b *core.Let) bool {
	return a.Value.Operation == b.Value.Operation && a.Value.Primitive == b.Value.Primitive && a.Type.Equal(b.Type)
}

// followArms checks each arm of a branch on one term. A term has one type, so
// both sides have the same arms.
func (c *checker) followArms(source, residual *machine, on *node) (err error) {
	source.shared, residual.shared = source.depth, residual.depth
	epochBefore := c.epoch
	for arm := 0; arm < len(source.block.Exit.Arms) && err == nil; arm++ {
		c.tentatively(func() {
			c.epoch = epochBefore
			c.learnFromBranch(on, arm == 0)
			fields := compound(tuple, 0, c.freshAll(on.typ.FieldsOf(uint32(arm))))
			s, r := *source, *residual
			s.take(arm, fields)
			r.take(arm, fields)
			err = c.follow(s, r)
		})
	}
	return err
}
