package checker

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// A callSite is a Let of the source that makes a call, where a frame can wait.
type callSite struct {
	function *core.Linked
	block    *core.Block
	let      int
	// scope has the type of each slot that is in scope there.
	scope []*core.Type
}

// callSiteOf returns the place that a claim's caller waits at, or nil if there is none.
func (c *checker) callSiteOf(caller canon.Caller) *callSite {
	position, exists := c.source.program.Index(caller.Function)
	if !exists {
		return nil
	}
	sites, listed := c.callSites[position]
	if !listed {
		f := &c.source.functions[position]
		sites = c.listCallSites(nil, f, &f.Body, typesOf(f.Params))
		c.callSites[position] = sites
	}
	if int64(caller.Call) >= int64(len(sites)) {
		return nil
	}
	return &sites[caller.Call]
}

// listCallSites appends the call sites in and under a block, in node order.
func (c *checker) listCallSites(sites []callSite, f *core.Linked, b *core.Block, scope []*core.Type) []callSite {
	c.spent += uint64(len(scope)) / 8
	for i := range b.Lets {
		if b.Lets[i].Value.Kind == core.Call {
			sites = append(sites, callSite{f, b, i, scope})
		}
		scope = append(scope, b.Lets[i].Type)
	}
	for i := range b.Exit.Arms {
		var bindings []*core.Type
		if b.Exit.Kind == core.Case {
			bindings = scope[b.Exit.Args[0].Local()].FieldsOf(uint32(i))
		}
		sites = c.listCallSites(sites, f, &b.Exit.Arms[i].Body, slices.Concat(scope, bindings))
	}
	return sites
}

func typesOf(params []core.Param) []*core.Type {
	types := make([]*core.Type, len(params))
	for i, param := range params {
		types[i] = param.Type
	}
	return types
}

// instantiateCallers returns the innermost of the frames that a claim describes, or nil.
func (c *checker) instantiateCallers(callers []canon.Caller, args []term) *frame {
	var waiting *frame
	for _, caller := range slices.Backward(callers) {
		site := c.callSiteOf(caller)
		slots := make([]term, site.function.Slots)
		c.spent += uint64(len(slots)) / 8
		copy(slots, c.instantiateAll(caller.Locals, site.scope, args))
		waiting = &frame{
			function: site.function, block: site.block, let: site.let, slots: slots,
			caller: waiting, depth: depthAbove(waiting),
		}
	}
	return waiting
}

// matchCallers reports whether the frames from waiting outward begin with those that a
// claim describes, and returns the one after them.
func (c *checker) matchCallers(callers []canon.Caller, waiting *frame, args []term) (rest *frame, ok bool) {
	for _, caller := range callers {
		site := c.callSiteOf(caller)
		if waiting == nil || waiting.block != site.block || waiting.let != site.let {
			return nil, false
		}
		if !c.matchAll(caller.Locals, func(i int) term { return waiting.slots[i] }, args) {
			return nil, false
		}
		waiting = waiting.caller
	}
	return waiting, true
}
