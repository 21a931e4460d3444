package checker

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// read makes a claim the one whose patterns are read from now on.
func (c *checker) read(claim *canon.Claim) {
	c.spent += uint64(len(claim.Objects)) / 8
	c.claim, c.objects, c.handovers = claim, make([]*object, len(claim.Objects)), nil
}

// admitClaim checks that claim i is about residual function i and a state of the
// source, and that it is well typed.
func (c *checker) admitClaim(i int) error {
	claim, residual := &c.claims[i], c.residual.program.Functions[i]
	source := c.source.program.Function(claim.Source)
	c.read(claim)
	switch {
	case claim.Residual != residual.ID:
		return badWitness("claim %d is for residual function %d, and must be for function %d",
			i, claim.Residual, residual.ID)
	case source == nil:
		return badWitness("claim %d names source function %d, which does not exist", i, claim.Source)
	case !c.haveTypes(claim.Arguments, typesOf(source.Params), residual.Params):
		return badWitness("the claim for residual function %d does not fit the parameters of %s",
			residual.ID, source.ID.Place())
	case len(claim.Callers) > c.source.callLimit:
		return badWitness("claim %d has more callers than the source can have", i)
	}

	result := source.Result
	for j, caller := range claim.Callers {
		site := c.callSiteOf(caller)
		switch {
		case site == nil:
			return badWitness("caller %d of claim %d waits at a call that does not exist", j, i)
		case !site.block.Lets[site.let].Type.Equal(result):
			return badWitness("caller %d of claim %d does not wait for %s", j, i, result)
		case !c.haveTypes(caller.Locals, site.scope, residual.Params):
			return badWitness("caller %d of claim %d does not fit the locals of %s", j, i, caller.Function.Place())
		}
		result = site.function.Result
	}
	if !result.Equal(residual.Result) {
		return badWitness("residual function %d gives %s, but %s gives %s",
			residual.ID, residual.Result, source.ID.Place(), result)
	}

	for j, described := range claim.Objects {
		if !c.isWellFormed(described, residual.Params) {
			return badWitness("object %d of claim %d is not one that the source could have", j, i)
		}
	}
	for _, assumed := range claim.Lengths {
		exists := int64(assumed.Parameter) < int64(len(residual.Params))
		if !exists || residual.Params[assumed.Parameter].Type.Kind() != core.KindArray {
			return badWitness("claim %d assumes a length of parameter %d, which is not an array", i, assumed.Parameter)
		}
	}
	return nil
}

// instanceOf reports whether the source, at a call, is about to do what a residual call
// is claimed to do. It returns the source's frame that waits for the result of all that.
// It hands over the claim's objects, and publishes those that the residual passes.
func (c *checker) instanceOf(source *machine, s, r event) (waiting *frame, ok bool) {
	claim := &c.claims[r.callee]
	if c.source.program.Functions[s.callee].ID != claim.Source {
		return nil, false
	}
	c.read(claim)
	if !c.matchAll(claim.Arguments, func(i int) term { return s.args[i] }, r.args) {
		return nil, false
	}
	for _, assumed := range claim.Lengths {
		if c.leastLength(r.args[assumed.Parameter]) < int64(assumed.Length) {
			return nil, false
		}
	}
	waiting, ok = c.matchCallers(claim.Callers, source.waiting(), r.args)
	return waiting, ok && c.matchHandovers(r.args)
}

// admitEntry checks that the claim for the residual's entry is the declared question.
func (c *checker) admitEntry(slots []canon.Slot, entry int) error {
	claim := &c.claims[entry]
	var dynamic []*core.Type
	for _, slot := range slots {
		if slot.Static == nil {
			dynamic = append(dynamic, slot.Dynamic)
		}
	}
	switch {
	case !slices.EqualFunc(typesOf(c.residual.functions[entry].Params), dynamic, (*core.Type).Equal):
		return badWitness("the residual's entry does not take exactly the dynamic parameters, in order")
	case claim.Source != c.source.program.Entry:
		return badWitness("the claim for the residual's entry names %s, which is not the source's entry",
			claim.Source.Place())
	case len(claim.Callers) > 0 || len(claim.Lengths) > 0:
		return badWitness("the claim for the residual's entry has callers, or assumes a length")
	}
	c.read(claim)
	args := c.freshAll(dynamic)
	rest := args
	for i, slot := range slots {
		declared := term{known: c.statics[i]}
		if slot.Static == nil {
			declared, rest = rest[0], rest[1:]
		}
		if !c.matches(claim.Arguments[i], declared, args) {
			return badWitness("the claim for the residual's entry does not give parameter %d what was declared", i)
		}
	}
	return nil
}
