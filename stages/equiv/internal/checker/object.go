package checker

import "github.com/nauxflow/nauxflow/core"

// This file has the virtual objects of both sides. Unlike terms they change, so each change goes on the trail.

// An object was allocated by one side. It is virtual until it is published or handed over.
type object struct {
	root place
	// places has the fields and elements that have been addressed so far.
	places map[placeKey]*place
	// cells lists the places that are set.
	cells []*place
	// born is the generation of the trail in which it was allocated.
	born uint64

	isVirtual bool
	// published is the symbol that both sides know it by, once it is published.
	published *node
}

// A place is an object, or a field or an element of a place. Each is made once.
type place struct {
	object *object
	// The object itself has no parent, and its glue is that of its allocation.
	placeKey
	// length is how many elements it has.
	length    int64
	reference term
	cell
}

// A placeKey says which part of its parent a place is. The index of a field is 0.
type placeKey struct {
	parent *place
	glue   uint32
	index  int64
}

// A cell is what a place holds. Its type is nil until it is set.
type cell struct {
	value term
	typ   *core.Type
	// savedIn is the last generation in which a change to it needs no entry on the trail.
	savedIn uint64
}

// allocate returns a virtual object, none of whose cells is set.
func (ts *terms) allocate(glue uint32, count int64, t *core.Type) *object {
	o := &object{isVirtual: true, born: ts.generation}
	o.root = place{object: o, placeKey: placeKey{glue: glue}, length: count, cell: cell{savedIn: o.born}}
	o.root.reference = term{node: &node{form: allocated, typ: t, place: &o.root}}
	return o
}

// placeOf returns nil unless a reference is to a place in an object that is still virtual.
func placeOf(t term) *place {
	if t.node.place == nil || !t.node.place.object.isVirtual {
		return nil
	}
	return t.node.place
}

// partOf returns the place that a field or an element refers to, or nil if that is no place.
// The operand is the length of a field, or the index of an element.
func (ts *terms) partOf(op *core.Operation, glue uint32, t *core.Type, whole, operand term) *place {
	parent := placeOf(whole)
	if parent == nil || !operand.isKnown() {
		return nil
	}
	key, length := placeKey{parent: parent, glue: glue}, operand.known.I64()
	if op == core.OpElement {
		key.index, length = operand.known.I64(), 0
		if key.index < 0 || key.index >= parent.length {
			return nil
		}
	}
	o := parent.object
	if o.places[key] == nil {
		if o.places == nil {
			o.places = map[placeKey]*place{}
		}
		part := &place{object: o, placeKey: key, length: length, cell: cell{savedIn: o.born}}
		part.reference = wrapTerm(op, glue, t, []term{whole, operand})
		part.reference.node.place = part
		o.places[key] = part
	}
	return o.places[key]
}

// valueAt returns what a place holds. The place is nil if nothing has addressed it yet. It fails if
// the cell was set to a value of another type.
func (ts *terms) valueAt(p *place, t *core.Type) (value term, ok bool) {
	if p == nil || p.typ == nil {
		return ts.zero(t), true
	}
	return p.value, p.typ.Equal(t)
}

// store sets a cell, unless it has another type or its object has too many.
func (ts *terms) store(p *place, value term, t *core.Type) bool {
	o := p.object
	if p.typ == nil && len(o.cells) >= core.MaxCells || p.typ != nil && !p.typ.Equal(t) {
		return false
	}
	if p.savedIn != ts.generation {
		cellBefore, cellsBefore := p.cell, o.cells
		ts.onUndo(func() { p.cell, o.cells = cellBefore, cellsBefore })
	}
	if p.typ == nil {
		o.cells = append(o.cells, p)
	}
	p.cell = cell{value, t, ts.generation}
	return true
}

// release ends an object's time as a virtual one. It is published as a symbol, or else, if that
// is nil, it is handed over, and is then equal to nothing.
func (ts *terms) release(o *object, as *node) {
	o.isVirtual, o.published = false, as
	ts.onUndo(func() { o.isVirtual, o.published = true, nil })
}

// resolved returns the symbol of an object that is published, and any other term as it is.
func (t term) resolved() term {
	if !t.isKnown() && t.node.form == allocated && t.node.place.object.published != nil {
		return term{node: t.node.place.object.published}
	}
	return t
}

// publish makes one symbol of two virtual objects, one of each side, and reports whether they are
// alike. They become that symbol before their cells are compared, so a cycle ends there.
func (ts *terms) publish(a, b *object) bool {
	if !a.isVirtual || !b.isVirtual || a.root.glue != b.root.glue || a.root.length != b.root.length {
		return false
	}
	symbol := ts.fresh(a.root.reference.node.typ).node
	ts.release(a, symbol)
	ts.release(b, symbol)

	// Only the outermost call compares cells, so that a long list of objects takes no stack.
	ts.uncompared = append(ts.uncompared, [2]*object{a, b})
	if len(ts.uncompared) > 1 {
		return true
	}
	defer func() { ts.uncompared = nil }()
	for i := 0; i < len(ts.uncompared); i++ {
		a, b := ts.uncompared[i][0], ts.uncompared[i][1]
		if !ts.hasCellsOf(a, b) || !ts.hasCellsOf(b, a) {
			return false
		}
	}
	return true
}

// hasCellsOf reports whether o holds the same as other does, in each cell that is set in other.
func (ts *terms) hasCellsOf(o, other *object) bool {
	for _, set := range other.cells {
		value, ok := ts.valueAt(ts.counterpart(o, set), set.typ)
		if !ok || !ts.equal(value, set.value) {
			return false
		}
	}
	return true
}

// counterpart returns the place in o that has the same path as p, or nil if nothing has addressed it.
func (ts *terms) counterpart(o *object, p *place) *place {
	ts.spent++
	if p.parent == nil {
		return &o.root
	}
	return o.places[placeKey{ts.counterpart(o, p.parent), p.glue, p.index}]
}
