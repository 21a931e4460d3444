package r1

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// A callSite is a Let of the source that makes a call. If the callee branches on an
// unknown, the site is either inlined or left as a call. An inlined site's frame becomes
// part of the callee's variants, so the rest of the caller is specialized for each result.
type callSite struct {
	function *function
	block    *sourceBlock
	let      int
	// number counts among the function's call sites.
	number uint32
	// scope has the type of each slot that is in scope there.
	scope []*core.Type
	// inCycle says that the callee can lead back to the site. In profile X3 that does not yet make it recursive.
	inCycle, recursive bool
	// argumentKeys has the different things that were known of its arguments, if it is in a cycle of profile X3.
	argumentKeys map[string]bool

	// promoted says that the result is used as a position. demoted says that inlining made
	// too much code, and wins.
	promoted, demoted bool
	live              []int
	steers, hasUses   bool
}

func (c *callSite) resultType() *core.Type { return c.block.Lets[c.let].Type }

// wantsInlining holds where the caller is likely to gain from knowing the result. Each
// level of a recursion would need its own copy, so that takes a better reason.
func (c *callSite) wantsInlining(sharesObjects bool) bool {
	const mostSlots = 2000 // each claim lists them all
	switch {
	case c.demoted || len(c.scope) > mostSlots:
		return false
	case c.promoted || sharesObjects || c.resultType().HasBuffer():
		return true
	}
	return !c.recursive && c.resultSteersControl()
}

// resultSteersControl leaves out the fields of a tuple that the caller never reads.
func (c *callSite) resultSteersControl() bool {
	c.findUses()
	return c.steers
}

// steersControl reports whether a value of type t could choose a branch or a position.
func (f *function) steersControl(t *core.Type) bool {
	switch t.Kind() {
	case core.KindUnit, core.KindF64:
		return false
	case core.KindForeign:
		return f.inX3
	case core.KindTuple:
		return slices.ContainsFunc(t.Fields(), f.steersControl)
	default:
		return true
	}
}

// liveSlots returns the slots in scope at the site that are read after it, in order.
func (c *callSite) liveSlots() []int {
	c.findUses()
	return c.live
}

// findUses goes once through what follows the call. Different arms share slots, which can
// only make the result seem more used than it is.
func (c *callSite) findUses() {
	if c.hasUses {
		return
	}
	c.hasUses = true
	// partsOfResult has the slots that hold the result, or a field of it.
	partsOfResult := map[core.Local]*core.Type{c.block.Lets[c.let].Local: c.resultType()}
	note := func(operands []core.Operand, onlyProjects bool) {
		for _, o := range operands {
			switch {
			case !o.IsLocal():
			case int(o.Local()) < len(c.scope):
				c.live = append(c.live, int(o.Local()))
			case !onlyProjects && partsOfResult[o.Local()] != nil:
				c.steers = c.steers || c.function.steersControl(partsOfResult[o.Local()])
			}
		}
	}
	rest := core.Block{Lets: c.block.Lets[c.let+1:], Exit: c.block.Exit}
	for b := range rest.Blocks() {
		for _, let := range b.Lets {
			projects := let.Value.Kind == core.Project
			note(let.Value.Args, projects)
			if projects && partsOfResult[let.Value.Args[0].Local()] != nil {
				partsOfResult[let.Local] = let.Type
			}
		}
		note(b.Exit.Args, false)
	}
	slices.Sort(c.live)
	c.live = slices.Compact(c.live)
}

// A stack is a function about to be called, with the sites of the callers that are inlined
// around it. A state of the source is a stack and its values: the callee's arguments,
// and then the live slots of each caller, innermost first.
type stack struct {
	callee *function
	sites  []*callSite
	// types and leaves have one entry for each value.
	types  []*core.Type
	leaves []*leaf
	// result is what the outermost function gives.
	result *core.Type

	// longer has the stacks with one more caller. Only those that are used have their
	// sites, types and leaves.
	longer map[*callSite]*stack
	inner  *stack
	site   *callSite
}

// within returns the stack in which one more caller waits.
func (k *stack) within(site *callSite) *stack {
	if k.longer[site] == nil {
		if k.longer == nil {
			k.longer = map[*callSite]*stack{}
		}
		k.longer[site] = &stack{callee: k.callee, result: site.function.Result, inner: k, site: site}
	}
	return k.longer[site]
}

// fillIn gives a stack with callers its sites, types and leaves.
func (k *stack) fillIn() {
	for at := k; at.site != nil; at = at.inner {
		k.sites = append(k.sites, at.site)
	}
	slices.Reverse(k.sites)
	k.types, k.leaves = slices.Clone(k.callee.stack.types), slices.Clone(k.callee.stack.leaves)
	for _, site := range k.sites {
		for _, slot := range site.liveSlots() {
			k.leaves = append(k.leaves, &leaf{root: len(k.types)})
			k.types = append(k.types, site.scope[slot])
		}
	}
}

// repeatedSite returns a site that waits more than once in k, or nil.
func (k *stack) repeatedSite() *callSite {
	seen := map[*callSite]bool{}
	for at := k; at.site != nil; at = at.inner {
		if seen[at.site] {
			return at.site
		}
		seen[at.site] = true
	}
	return nil
}

// A leaf is a place in the values of a stack: one of them, or a part of one.
type leaf struct {
	root int
	path []step
	// parameter is set if the root is one of the callee's arguments.
	parameter *parameter
	children  map[step]*leaf

	// marked says that the author wants it known. demoted says that it took too many values.
	marked, demoted bool
	// use is the best reason that it was promoted for.
	use use
	// isDormant says that it was demoted for too many values, which a better use may yet be worth.
	isDormant bool
}

// A step leads to a field of a tuple or a constructor, to a buffer's element or fill, to an operand
// of a reference, or to a cell of an object.
type step struct {
	constructor uint32
	index       int64
	glue        *glue
	cell        *path
}

func stepToCell(made *glue, cell *path) step { return step{glue: made, cell: cell} }

// deepestLeaf bounds the splitting of positions on references, which a loop can nest without end.
const deepestLeaf = 16

const fillIndex = -1

// stepTo returns the step to field i of a value with this outline.
func (o *outline) stepTo(i int) step {
	switch {
	case !o.isBuffer:
		return step{constructor: o.constructor, index: int64(i), glue: o.glue}
	case i == 0:
		return step{index: fillIndex}
	}
	return step{index: int64(o.indexes[i-1])}
}

func (l *leaf) child(to step) *leaf {
	if l.children[to] == nil {
		if l.children == nil {
			l.children = map[step]*leaf{}
		}
		l.children[to] = &leaf{root: l.root, path: slices.Concat(l.path, []step{to}), parameter: l.parameter}
		l.children[to].demoted = to.glue != nil && len(l.path) >= deepestLeaf
	}
	return l.children[to]
}

// in returns what some values have at the leaf, if their outlines lead there.
func (l *leaf) in(values []value) (value, bool) {
	v := values[l.root]
	for _, to := range l.path {
		o, ok := v.outline()
		switch {
		case !ok || o.constructor != to.constructor || o.glue != to.glue:
			return value{}, false
		case to.cell != nil:
			v = v.parts.object.load(to.cell, to.cell.cellType())
		case !o.isBuffer:
			v = v.field(int(to.index))
		case to.index == fillIndex:
			v = v.field(0)
		default:
			v = v.parts.element(uint32(to.index))
		}
	}
	return v, true
}
