package r1

import (
	"cmp"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// A common is what all the calls of a variant have in common at one leaf: a known value,
// an outline with a common for each field, a virtual object, or nothing, which leaves a hole.
type common struct {
	known core.Value
	outline
	fields []common
	object *commonObject
	hole   *hole
}

func (c *common) isKnown() bool { return c.fields == nil && c.object == nil && c.hole == nil }

// outlined returns a value that has the outline of a common which is not a hole, and perhaps no more.
func (c *common) outlined() value {
	if c.isKnown() {
		return value{known: c.known}
	}
	return value{parts: &parts{outline: c.outline}}
}

// A hole becomes a parameter of its variant.
type hole struct {
	variant *variant
	leaf    *leaf
	// firstKnown is the key of the first known value that was passed, if any was, and
	// changedBy a call that passed something else.
	firstKnown string
	changedBy  *term
	// disagreed says that two different known values were passed.
	disagreed bool
	// sources are the arguments that were unknown only through merging.
	sources []*local
	// demoted is a demoted leaf that an argument depends on, and dormant is the first argument's that had one.
	demoted, dormant *leaf

	// sameAs is an earlier hole for which every call has passed the same local. The two
	// then share a parameter.
	sameAs *hole
	// lastCall passed lastLocal, and param is the hole's in the variant's body.
	lastCall         *call
	lastLocal, param *local
}

// isMerged reports whether specializing for each value could make the hole known.
func (h *hole) isMerged() bool { return !h.leaf.demoted && (h.disagreed || len(h.sources) > 0) }

// dormantLeaf returns a leaf but for whose demotion the hole would be merged, or nil.
func (h *hole) dormantLeaf() *leaf {
	switch {
	case h.leaf.isDormant:
		return h.leaf
	case h.leaf.demoted || h.isMerged():
		return nil
	}
	return h.dormant
}

// A merger adds one call to what a variant's calls have in common.
type merger struct {
	*specializer
	variant *variant
	call    *call
	changed bool
	walk    mark
	// holeOf has the first hole for each local, while the variant's first call is taken in.
	holeOf map[*local]*hole
}

// merge reports whether the variant must be made, or made again, to serve the call.
func (s *specializer) merge(v *variant, c *call) bool {
	s.findEscapes(v, c)
	m := merger{specializer: s, variant: v, call: c, walk: s.newMark()}
	if v.commons == nil {
		v.commons = make([]common, len(c.values))
		for i, arg := range c.values {
			v.commons[i] = m.first(arg, v.stack.leaves[i])
		}
		return true
	}
	for i, arg := range c.values {
		m.add(&v.commons[i], arg, v.stack.leaves[i])
	}
	return m.changed
}

// first returns what a single value has in common with itself.
func (m *merger) first(v value, at *leaf) common {
	switch {
	case v.isKnown():
		return common{known: v.known}
	case v.isUnknown():
		c := common{hole: &hole{variant: m.variant, leaf: at}}
		m.fill(c.hole, v)
		if m.holeOf == nil {
			m.holeOf = map[*local]*hole{}
		}
		c.hole.sameAs = m.holeOf[v.local]
		m.holeOf[v.local] = cmp.Or(c.hole.sameAs, c.hole)
		return c
	case v.isObject():
		return m.firstObject(v, at)
	}
	return m.byFields(v, at)
}

// byFields is first for a value that has an outline, which it takes apart even if it is known.
func (m *merger) byFields(v value, at *leaf) common {
	c := common{fields: make([]common, v.fieldCount())}
	c.outline, _ = v.outline()
	for i := range c.fields {
		c.fields[i] = m.first(v.field(i), at.child(c.stepTo(i)))
	}
	return c
}

func (m *merger) add(c *common, v value, at *leaf) {
	if c.hole != nil {
		m.fill(c.hole, v)
		return
	}
	if c.isKnown() && v.isKnown() && (c.known == v.known || m.number(c.known) == m.number(v.known)) {
		return
	}
	if c.object != nil && !c.object.escapes {
		m.addObject(c, v.parts.object, at)
		return
	}
	before := c.outlined()
	if c.object != nil || !canMergeFields(before, v) {
		*c = common{hole: &hole{variant: m.variant, leaf: at, changedBy: m.call.at}}
		m.fill(c.hole, before)
		m.fill(c.hole, v)
		m.changed = true
		return
	}
	if c.isKnown() {
		*c = m.byFields(before, at)
	}
	if c.isBuffer {
		m.addIndexes(c, v.parts.indexes, at)
	}
	m.steps += uint64(len(c.fields) / 8)
	for i := range c.fields {
		field := c.fieldIn(v, i)
		if !c.fields[i].isKnown() || !field.isKnown() || c.fields[i].known != field.known {
			m.add(&c.fields[i], field, at.child(c.stepTo(i)))
		}
	}
}

// fieldIn returns the part of v that field i of the outline stands for.
func (o *outline) fieldIn(v value, i int) value {
	if o.isBuffer && i > 0 {
		return v.parts.element(o.indexes[i-1])
	}
	return v.field(i)
}

func canMergeFields(a, b value) bool {
	first, firstHasOne := a.outline()
	second, secondHasOne := b.outline()
	if !firstHasOne || !secondHasOne || first.constructor != second.constructor || first.length != second.length {
		return false
	}
	if first.glue != second.glue {
		return false
	}
	count := len(first.indexes)
	for _, index := range second.indexes {
		if _, listed := slices.BinarySearch(first.indexes, index); !listed {
			count++
		}
	}
	return count <= canon.MaxHeldElements
}

// addIndexes lists more elements of a buffer. Earlier calls had the fill at each.
func (m *merger) addIndexes(c *common, indexes []uint32, at *leaf) {
	for _, index := range indexes {
		if i, listed := slices.BinarySearch(c.indexes, index); !listed {
			c.indexes = slices.Concat(c.indexes[:i], []uint32{index}, c.indexes[i:])
			c.fields = slices.Insert(c.fields, 1+i, c.fields[0].copyAt(at.child(step{index: int64(index)})))
			m.changed = true
		}
	}
}

func (c *common) copyAt(at *leaf) common {
	copied := *c
	if c.hole != nil {
		h := *c.hole
		h.leaf, h.sources = at, slices.Clone(h.sources)
		copied.hole = &h
	}
	copied.fields = slices.Clone(c.fields)
	for i := range c.fields {
		copied.fields[i] = c.fields[i].copyAt(at.child(c.stepTo(i)))
	}
	return copied
}

// fill notes a value that is passed for a hole.
func (m *merger) fill(h *hole, v value) {
	h.lastCall, h.lastLocal = m.call, v.local
	if h.sameAs != nil && (!v.isUnknown() || h.sameAs.lastCall != m.call || h.sameAs.lastLocal != v.local) {
		h.sameAs, m.changed = nil, true
	}
	wasMerged := h.isMerged()
	switch {
	case v.isMerged():
		h.sources = append(h.sources, v.local)
	case v.isUnknown() || v.isHeld() || h.disagreed:
	case v.isReference() && !v.parts.isDistinct && !v.isZero():
	case h.firstKnown == "":
		h.firstKnown = string(m.appendOutermost(nil, v))
	default:
		m.scratch = m.appendOutermost(m.scratch[:0], v)
		h.disagreed = h.firstKnown != string(m.scratch)
	}
	if v.isUnknown() && v.local.demoted != nil {
		h.demoted = v.local.demoted
	}
	if v.isUnknown() && v.local.dormant != nil && h.dormant == nil {
		h.dormant, m.changed = v.local.dormant, true
	}
	m.changed = m.changed || h.isMerged() != wasMerged
}

// valueOf returns a common as its variant's body sees it: each hole is a new parameter.
func (s *specializer) valueOf(v *variant, c *common, t *core.Type, walk mark) value {
	switch {
	case c.isKnown():
		return value{known: c.known}
	case c.hole != nil && c.hole.sameAs != nil:
		return value{local: c.hole.sameAs.param}
	case c.hole != nil:
		param := v.addParameter(t)
		c.hole.param = param
		param.hole, param.merged, param.demoted = c.hole, c.hole.isMerged(), c.hole.demoted
		if c.hole.leaf.demoted {
			param.demoted = c.hole.leaf
		}
		param.dormant = c.hole.dormantLeaf()
		return value{local: param}
	case c.object != nil:
		return s.objectOf(v, c, walk)
	case c.glue == zeroReference.parts.glue:
		return zeroReference
	}
	fields := make([]value, len(c.fields))
	for i := range fields {
		fields[i] = s.valueOf(v, &c.fields[i], c.fieldType(t, i), walk)
	}
	if c.glue != nil {
		return s.reference(c.glue, fields, c.madeIn)
	}
	return compound(t, c.outline, fields)
}
