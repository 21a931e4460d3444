package checker

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// A constant is the value of a known, static, field or view pattern. A static or field
// pattern has its type as well; any other is a scalar or an array.
type constant struct {
	value core.Value
	typ   *core.Type
}

// resolve finds the value of every pattern that has one.
func (c *checker) resolve(slots []canon.Slot) error {
	params := c.source.program.Function(c.source.program.Entry).Params
	c.statics = make([]core.Value, len(slots))
	for i, slot := range slots {
		c.statics[i] = canon.ToCore(slot.Static)
	}
	c.constants = make([]constant, len(c.patterns))
	nesting := make([]int, len(c.patterns))
	for i, p := range c.patterns {
		c.spent++
		for _, part := range p.Parts {
			nesting[i] = max(nesting[i], nesting[part]+1)
		}
		if nesting[i] > maxNesting {
			return badWitness("pattern %d nests more than %d deep", i, maxNesting)
		}
		switch p.Kind {
		case canon.KnownPattern:
			c.constants[i].value = canon.ToCore(p.Value)
		case canon.StaticPattern:
			if int64(p.Index) >= int64(len(slots)) || slots[p.Index].Static == nil {
				return badWitness("pattern %d names slot %d, which is not static", i, p.Index)
			}
			c.constants[i] = constant{c.statics[p.Index], params[p.Index].Type}
		case canon.FieldPattern:
			whole := c.constants[p.Parts[0]]
			var fields []*core.Type
			if whole.typ != nil {
				fields = whole.typ.FieldsOf(whole.value.Constructor())
			}
			if int64(p.Index) >= int64(len(fields)) {
				return badWitness("pattern %d names a field that is not there", i)
			}
			c.constants[i] = constant{whole.value.Fields()[p.Index], fields[p.Index]}
		case canon.ViewPattern:
			whole, end := c.constants[p.Parts[0]].value, int(p.Index)+int(p.Length)
			if whole.Kind() != core.KindArray || end > whole.Array().Cap() {
				return badWitness("pattern %d names a part of an array that is not there", i)
			}
			c.constants[i].value = core.ArrayValue(whole.Array().View(int(p.Index), end))
		default:
		}
	}
	return nil
}

// haveTypes reports whether there is one pattern of each type, given the residual
// function's parameters.
func (c *checker) haveTypes(patterns []uint32, types []*core.Type, params []core.Param) bool {
	return slices.EqualFunc(patterns, types, func(p uint32, t *core.Type) bool { return c.hasType(p, t, params) })
}

// hasType goes down the type as it goes down the pattern. Parts can be shared in both, so
// it stops when the steps are used up.
func (c *checker) hasType(pattern uint32, t *core.Type, params []core.Param) bool {
	c.spent++
	if c.spent > c.budget {
		return false
	}
	switch p := &c.patterns[pattern]; p.Kind {
	case canon.KnownPattern, canon.ViewPattern:
		return c.constants[pattern].value.Fits(t)
	case canon.StaticPattern, canon.FieldPattern:
		return c.constants[pattern].typ.Equal(t)
	case canon.ParameterPattern:
		return int64(p.Index) < int64(len(params)) && params[p.Index].Type.Equal(t)
	case canon.TuplePattern:
		return t.Kind() == core.KindTuple && c.haveTypes(p.Parts, t.Fields(), params)
	case canon.ConstructorPattern:
		return int64(p.Index) < int64(len(t.Constructors())) && c.haveTypes(p.Parts, t.FieldsOf(p.Index), params)
	case canon.BufferPattern:
		return t.Kind() == core.KindBuffer &&
			c.haveTypes(p.Parts, slices.Repeat([]*core.Type{t.ElementRead()}, len(p.Parts)), params)
	case canon.ZeroPattern:
		return t.Kind() == core.KindForeign
	case canon.WrapPattern:
		return c.wrapHasType(p, t, params)
	case canon.ObjectPattern:
		if int64(p.Index) >= int64(len(c.claim.Objects)) {
			return false
		}
		glue, ok := c.glueOf(c.claim.Objects[p.Index].New, core.OpNew)
		return ok && glue.Result.Equal(t)
	default:
		return true // the wildcard
	}
}

func (c *checker) instantiateAll(patterns []uint32, types []*core.Type, args []term) []term {
	all := make([]term, len(patterns))
	for i, pattern := range patterns {
		all[i] = c.instantiate(pattern, types[i], args)
	}
	return all
}

// instantiate returns the term of type t that a pattern describes, given the
// residual function's arguments. Each wildcard is a symbol of its own.
func (c *checker) instantiate(pattern uint32, t *core.Type, args []term) term {
	c.spent++
	switch p := &c.patterns[pattern]; p.Kind {
	case canon.ParameterPattern:
		return args[p.Index]
	case canon.AnyPattern:
		return wild(c.fresh(t))
	case canon.TuplePattern:
		return compound(tuple, 0, c.instantiateAll(p.Parts, t.Fields(), args))
	case canon.ConstructorPattern:
		return compound(construction, p.Index, c.instantiateAll(p.Parts, t.FieldsOf(p.Index), args))
	case canon.BufferPattern:
		c.source.runErrand(bufferErrand(t, int64(p.Length))) // the source made it before the call
		b := newHeldBuffer(t, int64(p.Length), c.instantiate(p.Parts[0], t.ElementRead(), args))
		for i, index := range p.Indexes {
			b.elements[int64(index)] = c.instantiate(p.Parts[1+i], t.ElementRead(), args)
		}
		return b.term()
	case canon.ZeroPattern:
		return c.zero(t)
	case canon.WrapPattern:
		glue := c.source.glues[int64(p.Index)]
		return c.reference(glue.Operation, p.Index, t, c.instantiateAll(p.Parts, glue.Params, args))
	case canon.ObjectPattern:
		return c.objects[p.Index].root.reference
	default:
		return term{known: c.constants[pattern].value}
	}
}

// matchAll reports whether each pattern describes the term at its position.
func (c *checker) matchAll(patterns []uint32, termAt func(int) term, args []term) bool {
	for i, pattern := range patterns {
		if !c.matches(pattern, termAt(i), args) {
			return false
		}
	}
	return true
}

// matches reports whether t is what a pattern describes, given the residual
// function's arguments.
func (c *checker) matches(pattern uint32, t term, args []term) bool {
	c.spent++
	switch p := &c.patterns[pattern]; p.Kind {
	case canon.ParameterPattern:
		return c.equal(t, args[p.Index])
	case canon.AnyPattern:
		return true
	case canon.TuplePattern:
		return c.matchAll(p.Parts, t.field, args)
	case canon.ConstructorPattern:
		arm, known := t.arm()
		return known && arm == int(p.Index) && c.matchAll(p.Parts, t.field, args)
	case canon.BufferPattern:
		return heldBufferOf(t) != nil && c.matchesBuffer(p, heldBufferOf(t), args)
	case canon.ZeroPattern:
		return t.is(zero)
	case canon.WrapPattern:
		return t.is(wrapped) && t.node.number == p.Index && c.matchAll(p.Parts, t.field, args)
	case canon.ObjectPattern:
		return c.matchesObject(p.Index, t)
	default:
		return c.equal(t, term{known: c.constants[pattern].value})
	}
}

func (c *checker) matchesBuffer(p *canon.Pattern, b *heldBuffer, args []term) bool {
	for index := range b.elements {
		if _, listed := slices.BinarySearch(p.Indexes, uint32(index)); !listed {
			return false
		}
	}
	listedElement := func(i int) term { return b.at(int64(p.Indexes[i])) }
	return b.length == int64(p.Length) &&
		c.matches(p.Parts[0], b.fill, args) &&
		c.matchAll(p.Parts[1:], listedElement, args)
}
