package r1

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// This file answers core.OpKeep, by which the source offers to leave a call to the host. The checker
// looks the answer up by the call's number and by which arguments are opaque, so within one attempt
// all offers with such a key get the same answer.

// wholeEntry numbers the call that is all the entry's work. To keep it is to specialize nothing, which is better
// only than a residual that would be no faster (weigh.go), or than none.
const wholeEntry = 0

// A choice is what is decided for the offers that have one key.
type choice struct {
	key canon.KeptCall
	// mustKeep and mustEnter were learned in earlier attempts. The first wins.
	mustKeep, mustEnter bool
	choiceInAttempt
}

type choiceInAttempt struct {
	isMade, keeps bool
	// cost counts the steps that were spent inside these offers, and allowance those that their
	// static arguments account for.
	cost, allowance uint64
	// canKeep says that some offer was entered that could have been kept.
	canKeep bool
}

// An offer is one that was entered, and is a link in the chain of those around some piece of code.
type offer struct {
	choice *choice
	// canKeep says that the residual could build the arguments.
	canKeep bool
	outer   *offer

	// A link with no choice stands for the offers around a frame that a variant starts with. Those
	// differ from call to call, and outer has them for just one.
	variant *variant
	frame   int
}

// keepsCall takes the operands of core.OpKeep.
func (r *run) keepsCall(operands []value) bool {
	key := canon.KeptCall{Call: uint32(operands[0].known.I64())}
	isAdvised, args := operands[1].known.Bool(), operands[2:]
	for i, arg := range args[:min(len(args), 64)] {
		if arg.isOpaque() {
			key.Opaque |= 1 << i
		}
	}
	c := r.choiceFor(key)
	canKeep := !slices.ContainsFunc(args, func(arg value) bool { return r.finds(arg, isUnbuildable) })
	static := r.staticContentOf(args, r.writtenForOffer())
	hasGoodReason := !canKeep || static.hasReference
	switch {
	case !c.isMade:
		isWorthEntering := isAdvised || hasGoodReason || static.size > 0 || len(args) > 0 && allSettled(args)
		c.isMade, c.keeps = true, c.mustKeep || !c.mustEnter && !isWorthEntering
	case c.keeps && !c.mustKeep && hasGoodReason:
		c.mustEnter, r.isOutdated = true, true
	}
	if !c.keeps {
		c.canKeep = c.canKeep || canKeep && key.Call != wholeEntry
		c.allowance = max(c.allowance, r.allowanceFor(static, isAdvised))
		r.offers = &offer{choice: c, canKeep: canKeep, outer: r.offers}
		if key.Call == wholeEntry && canKeep {
			r.entryChoice, r.overheads = c, slices.Clone(args)
		}
	}
	return c.keeps
}

// keepEntry has the whole entry kept from the next attempt on, and reports whether the source offers that.
func (s *specializer) keepEntry() bool {
	if s.entryChoice != nil {
		s.entryChoice.mustKeep = true
	}
	return s.entryChoice != nil
}

func (s *specializer) choiceFor(key canon.KeptCall) *choice {
	if s.choiceOf[key] == nil {
		s.choiceOf[key] = &choice{key: key}
		s.allChoices = append(s.allChoices, s.choiceOf[key])
	}
	return s.choiceOf[key]
}

func isUnbuildable(v value) bool {
	return v.isMadeBy(core.OpWrap) && !isBuildableSite(v.field(0)) && !v.field(0).isMerged()
}

// A staticContent measures what is known of a call's arguments.
type staticContent struct {
	// size counts numbers and elements.
	size int
	// hasReference says that there is a wrap of known numbers, which may lead to any part of the static data.
	hasReference bool
}

// staticContentOf takes the arguments of a call, and the operands that its caller wrote for them. A literal,
// such as a base or a bit size, does not count. Nor do the static columns, which every function is given.
func (s *specializer) staticContentOf(args []value, written []core.Operand) (content staticContent) {
	walk := s.newMark()
	for i, arg := range args {
		if written[i].IsLocal() {
			content.add(arg, walk)
		}
	}
	return content
}

// writtenForOffer returns the operands that stand for the arguments of the offer that the run is at. Where
// those are parameters, they are the caller's.
func (r *run) writtenForOffer() []core.Operand {
	operands, ofCaller := slices.Clone(r.block.Lets[r.let].Value.Args[2:]), r.lastCall.operands()
	for i, o := range operands {
		if o.IsLocal() && int(o.Local()) < len(ofCaller) {
			operands[i] = ofCaller[o.Local()]
		}
	}
	return operands
}

func (c *staticContent) add(v value, walk mark) {
	switch {
	case v.isKnownArray():
		c.size += v.known.Array().Len()
	case v.isKnown() && isStaticNumber(v):
		c.size++
	case v.isObject():
		if o := v.parts.object; o.isVirtual() && o.visit(walk) {
			for _, set := range o.cells {
				if !set.value.isZero() {
					c.add(set.value, walk)
				}
			}
		}
	case v.isMadeBy(core.OpWrap):
		c.addPayload(v.parts, walk)
	case v.isReference() && !v.isZero():
		c.add(v.field(0), walk)
	}
}

// addPayload leaves out the numbers beside a reference or an array, which only say what part of it is meant.
func (c *staticContent) addPayload(wrap *parts, walk mark) {
	payload, onlyScalars := wrap.fields[1:], true
	for i, v := range payload {
		if !wrap.glue.Params[1+i].IsScalar() {
			onlyScalars = false
			c.add(v, walk)
		}
	}
	if onlyScalars && (len(payload) == 0 || slices.ContainsFunc(payload, isStaticNumber)) {
		c.size++
		c.hasReference = true
	}
}

func isStaticNumber(v value) bool {
	if v.isKnown() {
		return v.known.Kind() == core.KindI64 || v.known.Kind() == core.KindF64
	}
	return v.isMerged() && v.local.typ.Kind() == core.KindI64
}

// allowanceFor returns how many steps an offer may cost before it is better kept.
func (s *specializer) allowanceFor(static staticContent, isAdvised bool) uint64 {
	const forAnyOffer, forEachElement = 400_000, 40_000
	// A reference or a variable may lead to any part of the static data, but seldom to all of it.
	const forAnyReference, forEachInReach = 2_000_000, 600
	if isAdvised || static.hasReference {
		return forAnyReference + forEachInReach*uint64(s.staticSize)
	}
	return forAnyOffer + forEachElement*uint64(static.size)
}

// charge counts steps against the offers of a chain. It keeps the innermost that has used up its allowance,
// unless unrolling for the sake of objects may be to blame.
func (s *specializer) charge(chain *offer, steps uint64) error {
	const mostLinks = 64 // a recursion can make a chain of any length
	var charged []*choice
	for o, links := chain, 0; o != nil && links < mostLinks; o, links = o.outer, links+1 {
		if c := o.choice; c != nil && !slices.Contains(charged, c) {
			charged = append(charged, c)
			c.cost += steps
		}
	}
	for _, c := range charged {
		if c.canKeep && c.cost > c.allowance {
			c.mustKeep = !s.demoteIndexes()
			return errStartAgain
		}
	}
	return nil
}

// keepCostliestOffer is a remedy for a budget that is used up. Of offers that cost about the same, one
// is likely to be inside the others, and that is the one that was met last.
func (s *specializer) keepCostliestOffer() bool {
	most := uint64(0)
	for _, c := range s.allChoices {
		if c.canKeep {
			most = max(most, c.cost)
		}
	}
	for _, c := range slices.Backward(s.allChoices) {
		if c.canKeep && c.cost >= most-most/4 {
			c.mustKeep = true
			return true
		}
	}
	return false
}

// offersAround returns a chain for each frame that a variant starts with, innermost first.
func offersAround(v *variant) []*offer {
	chains := make([]*offer, 1+len(v.stack.sites))
	if len(v.calls) == 0 {
		return chains
	}
	for i, outer := range v.calls[0].offers {
		if outer != nil && outer.choice == nil {
			outer = outer.outer
		}
		chains[i] = &offer{variant: v, frame: i, outer: outer}
	}
	return chains
}

// A keeper has offers kept from the next attempt on.
type keeper struct {
	// found says, for each frame of a variant that has been asked, whether an offer was around it.
	found map[frameOfVariant]bool
}

type frameOfVariant struct {
	variant *variant
	frame   int
}

// keepInnermost keeps the innermost offer that can be kept, on each way to a piece of code. It reports
// whether there was any.
func (k keeper) keepInnermost(chain *offer) bool {
	for ; chain != nil && chain.choice != nil; chain = chain.outer {
		if chain.canKeep && chain.choice.key.Call != wholeEntry {
			chain.choice.mustKeep = true
			return true
		}
	}
	if chain == nil {
		return false
	}
	if !chain.variant.reached {
		return k.keepInnermost(chain.outer)
	}
	at := frameOfVariant{chain.variant, chain.frame}
	if _, isAsked := k.found[at]; !isAsked {
		k.found[at] = false
		for _, c := range chain.variant.callers {
			if k.keepInnermost(c.offers[chain.frame]) {
				k.found[at] = true
			}
		}
	}
	return k.found[at]
}

// keptCalls lists the answers of this attempt for the witness.
func (s *specializer) keptCalls() (kept []canon.KeptCall) {
	for _, c := range s.allChoices {
		if c.keeps {
			kept = append(kept, c.key)
		}
	}
	slices.SortFunc(kept, canon.KeptCall.Compare)
	return kept
}
