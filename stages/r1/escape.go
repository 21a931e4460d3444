package r1

import (
	"cmp"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// This file merges virtual objects. An object stays virtual in a variant if every call has one
// object of that kind, at just the same leaves. Any other escapes: each call builds it, and every
// reference to it is a hole.

// A commonObject is what the calls of a variant have in common in one object.
type commonObject struct {
	// cells has those that any call has set, in the order of their paths' numbers.
	cells   []commonCell
	escapes bool

	// partner is the object that stands for it in the walk whose mark is in visited.
	visited mark
	partner *object
}

type commonCell struct {
	path *path
	common
}

// meet reports whether a walk comes to c for the first time, and if so gives it its partner.
func (c *commonObject) meet(walk mark, partner *object) bool {
	if c.visited == walk {
		return false
	}
	c.visited, c.partner = walk, partner
	return true
}

func (c *commonObject) find(p *path) (position int, isListed bool) {
	return slices.BinarySearchFunc(c.cells, p.number, func(c commonCell, number int) int {
		return cmp.Compare(c.path.number, number)
	})
}

// unlisted returns the cells that are set in o, and that c does not have.
func (c *commonObject) unlisted(o *object) (cells []cell) {
	for _, set := range o.cells {
		if _, isListed := c.find(set.path); !isListed {
			cells = append(cells, set)
		}
	}
	return cells
}

func (c *commonCell) in(o *object) value { return o.load(c.path, c.path.cellType()) }

// firstObject is first for a virtual object.
func (m *merger) firstObject(v value, at *leaf) common {
	o := v.parts.object
	if o.visit(m.walk) {
		o.number = len(m.variant.objects)
		shared := &commonObject{cells: make([]commonCell, len(o.cells))}
		m.variant.objects = append(m.variant.objects, shared)
		for i, c := range o.cells {
			shared.cells[i] = commonCell{c.path, m.first(c.value, at.child(stepToCell(v.parts.glue, c.path)))}
		}
	}
	return common{outline: v.parts.outline, object: m.variant.objects[o.number]}
}

// addObject is add for an object that does not escape.
func (m *merger) addObject(c *common, o *object, at *leaf) {
	shared := c.object
	if !shared.meet(m.walk, o) {
		return
	}
	for _, added := range shared.unlisted(o) {
		i, _ := shared.find(added.path)
		unset := m.first(zeroOf(added.path.cellType()), at.child(stepToCell(c.glue, added.path)))
		shared.cells = slices.Insert(shared.cells, i, commonCell{added.path, unset})
		m.changed = true
	}
	m.steps += uint64(len(shared.cells) / operandsPerStep)
	for i := range shared.cells {
		listed := &shared.cells[i]
		if v := listed.in(o); !listed.isKnown() || !v.isKnown() || listed.known != v.known {
			m.add(&listed.common, v, at.child(stepToCell(c.glue, listed.path)))
		}
	}
}

// An escapeSearch pairs the objects of a call with those of a variant, and marks the rest.
type escapeSearch struct {
	*specializer
	// search marks the call's objects that escape, and round those that have a partner.
	search, round mark
	foundMore     bool
}

// findEscapes marks the objects of a variant that cannot stay virtual if it is to serve a call.
// One that escapes takes along its partner and all that either leads to, so this goes on until no more do.
func (s *specializer) findEscapes(v *variant, c *call) {
	e := escapeSearch{specializer: s, search: s.newMark(), foundMore: len(v.objects) > 0}
	for e.foundMore {
		e.round, e.foundMore = s.newMark(), false
		for i, arg := range c.values {
			e.pair(&v.commons[i], arg)
		}
	}
}

func (e *escapeSearch) pair(c *common, v value) {
	switch {
	case c.hole != nil || c.isKnown():
		e.escapeValue(v)
	case !canMergeFields(c.outlined(), v), c.object != nil && !e.canPair(c.object, v.parts.object):
		e.escapeCommon(c)
		e.escapeValue(v)
	case c.object == nil:
		for i := range c.fields {
			e.pair(&c.fields[i], c.fieldIn(v, i))
		}
	case c.object.meet(e.round, v.parts.object):
		o := v.parts.object
		o.visit(e.round)
		for i := range c.object.cells {
			e.pair(&c.object.cells[i].common, c.object.cells[i].in(o))
		}
		for _, added := range c.object.unlisted(o) {
			e.escapeValue(added.value)
		}
	}
}

func (e *escapeSearch) canPair(c *commonObject, o *object) bool {
	switch {
	case c.escapes || o.escaped == e.search:
		return false
	case c.visited == e.round:
		return c.partner == o
	}
	return o.visited != e.round && len(c.cells)+len(c.unlisted(o)) <= core.MaxCells
}

func (e *escapeSearch) escapeValue(v value) {
	e.eachObject(v, func(o *object) bool {
		isNew := o.escaped != e.search
		o.escaped, e.foundMore = e.search, e.foundMore || isNew
		return isNew
	})
}

func (e *escapeSearch) escapeCommon(c *common) {
	for i := range c.fields {
		e.escapeCommon(&c.fields[i])
	}
	if c.object != nil && !c.object.escapes {
		c.object.escapes, e.foundMore = true, true
		for i := range c.object.cells {
			e.escapeCommon(&c.object.cells[i].common)
		}
	}
}

// objectOf is valueOf for an object.
func (s *specializer) objectOf(v *variant, c *common, walk mark) value {
	if shared := c.object; shared.visited != walk {
		o := newObject(c.glue, c.length)
		shared.meet(walk, o)
		o.cells = make([]cell, len(shared.cells))
		for i := range shared.cells {
			listed := &shared.cells[i]
			o.cells[i] = cell{listed.path, s.valueOf(v, &listed.common, listed.path.cellType(), walk)}
		}
	}
	return c.object.partner.reference
}
