package r1

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// This file has the references of profile X3 that are not opaque. Each is a value with parts, whose
// outline names the glue that made it: the zero, a virtual object, or a wrap, a field or an element,
// whose fields are the operands after the glue's number.

// A glue is a function of the host language that the source names.
type glue struct {
	core.Glue
	number int64
	// whole is the empty path in the objects that an OpNew makes.
	whole *path
}

// gluesOf returns the glue of a source by number.
func gluesOf(source *core.Program) map[int64]*glue {
	glues := map[int64]*glue{}
	for number, g := range source.Glues() {
		glues[number] = &glue{Glue: g, number: number, whole: &path{}}
	}
	return glues
}

func (g *glue) operand() operand { return literal(core.I64Value(g.number)) }

var zeroReference = value{parts: &parts{outline: outline{
	glue: &glue{Glue: core.Glue{Operation: core.OpZero}, number: core.KindOfZero},
}}}

var emptyText = value{known: anyValue(core.Text)}

// zeroOf returns what a cell of type t holds until it is set.
func zeroOf(t *core.Type) value {
	switch {
	case t.Kind() == core.KindForeign:
		return zeroReference
	case t.Equal(core.Text):
		return emptyText
	}
	return value{known: anyValue(t)}
}

// isZero reports whether a cell that holds v is as good as unset.
func (v value) isZero() bool {
	switch {
	case !v.isKnown():
		return v.isMadeBy(core.OpZero)
	case v.isKnownArray():
		return v.known.Array().Element == core.KindChar && v.known.Array().Len() == 0
	}
	return v.known.I64() == 0
}

// reference returns a wrap, a field or an element, which keeps the slice.
func (s *specializer) reference(g *glue, operands []value, madeIn *offer) value {
	p := &parts{outline: outline{glue: g, hasObject: anyHasObject(operands), madeIn: madeIn}, fields: operands}
	switch base := operands[0]; {
	case g.Operation == core.OpWrap:
		p.isDistinct = !p.hasObject || !isBuildableSite(base)
		for _, operand := range operands {
			if operand.isUnknown() {
				operand.local.isRow = true
			}
		}
	case !base.isPlace():
	case g.Operation == core.OpField:
		p.object, p.path = base.parts.object, s.pathTo(base.parts.path, g, 0)
	case operands[1].isKnown() && uint64(operands[1].known.I64()) < base.parts.elements():
		p.object, p.path = base.parts.object, s.pathTo(base.parts.path, g, uint32(operands[1].known.I64()))
	}
	return value{parts: p}
}

// elements returns how many elements a place has.
func (p *parts) elements() uint64 {
	switch p.glue.Operation {
	case core.OpNew:
		return uint64(p.length)
	case core.OpField:
		return uint64(max(0, p.fields[1].known.I64()))
	}
	return 0
}

func isBuildableSite(site value) bool { return site.isKnown() && site.known.I64() < 0 }

func (v value) isReference() bool { return v.parts != nil && v.parts.glue != nil }

func (v value) isMadeBy(op *core.Operation) bool {
	return v.isReference() && v.parts.glue.Operation == op
}

// isObject holds for a whole object, whether or not it has been published.
func (v value) isObject() bool { return v.isMadeBy(core.OpNew) }

func (v value) isPlace() bool {
	return v.parts != nil && v.parts.object != nil && v.parts.object.isVirtual()
}

// isOpaque reports whether nothing at all is known of v.
func (v value) isOpaque() bool { return v.isUnknown() || v.isObject() && !v.parts.object.isVirtual() }

// hasObject is false if no object is among the parts of v.
func (v value) hasObject() bool { return v.parts != nil && v.parts.hasObject }

func anyHasObject(values []value) bool { return slices.ContainsFunc(values, value.hasObject) }

// leadsToVirtual reports whether v is a virtual object, or has one among its parts.
func (v value) leadsToVirtual() bool {
	return v.hasObject() && (v.isPlace() || slices.ContainsFunc(v.parts.fields, value.leadsToVirtual))
}

// isSettled reports whether v is known, or is a reference that is made of known values alone.
func (v value) isSettled() bool {
	return v.isKnown() || v.isReference() && !v.hasObject() && allSettled(v.parts.fields)
}

func allSettled(values []value) bool {
	return !slices.ContainsFunc(values, func(v value) bool { return !v.isSettled() })
}

// finds reports whether a test holds for v, or for anything that its parts and cells lead to.
func (s *specializer) finds(v value, test func(value) bool) bool {
	visited := s.newMark()
	var search func(v value) bool
	search = func(v value) bool {
		switch {
		case test(v):
			return true
		case v.parts == nil:
			return false
		case !v.isObject():
			return slices.ContainsFunc(v.parts.fields, search)
		}
		o := v.parts.object
		return o.isVirtual() && o.visit(visited) &&
			slices.ContainsFunc(o.cells, func(c cell) bool { return search(c.value) })
	}
	return search(v)
}
