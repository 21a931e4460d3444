package checker

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// A constant is the value of a known, static or field pattern. One that comes from
// the declaration has its type; any other is a scalar or an array.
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
	for i, p := range c.patterns {
		c.spent++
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
		default:
		}
	}
	return nil
}

// admitClaim checks that claim i is about residual function i and a source
// function, and that it is well typed.
func (c *checker) admitClaim(i int) error {
	claim, residual := &c.claims[i], c.residual.program.Functions[i]
	source := c.source.program.Function(claim.Source)
	switch {
	case claim.Residual != residual.ID:
		return badWitness("claim %d is for residual function %d, and must be for function %d", i, claim.Residual, residual.ID)
	case source == nil:
		return badWitness("claim %d names source function %d, which does not exist", i, claim.Source)
	case !source.Result.Equal(residual.Result):
		return badWitness("residual function %d gives %s, but %s gives %s", residual.ID, residual.Result, source.ID.Place(), source.Result)
	case !slices.EqualFunc(claim.Arguments, source.Params, func(p uint32, param core.Param) bool { return c.hasType(p, param.Type, residual) }):
		return badWitness("the claim for residual function %d does not fit the parameters of %s", residual.ID, source.ID.Place())
	}
	return nil
}

// hasType goes down the type as it goes down the pattern, so a pattern that shares
// its parts costs no more than the type's text.
func (c *checker) hasType(pattern uint32, t *core.Type, residual *core.Function) bool {
	c.spent++
	p := &c.patterns[pattern]
	parts := func() bool {
		return slices.EqualFunc(p.Parts, t.FieldsOf(p.Index), func(p uint32, t *core.Type) bool { return c.hasType(p, t, residual) })
	}
	switch p.Kind {
	case canon.KnownPattern:
		return c.constants[pattern].value.Fits(t)
	case canon.StaticPattern, canon.FieldPattern:
		return c.constants[pattern].typ.Equal(t)
	case canon.ParameterPattern:
		return int64(p.Index) < int64(len(residual.Params)) && residual.Params[p.Index].Type.Equal(t)
	case canon.TuplePattern:
		return t.Kind() == core.KindTuple && parts()
	case canon.ConstructorPattern:
		return int64(p.Index) < int64(len(t.Constructors())) && parts()
	default:
		return p.Kind == canon.AnyPattern
	}
}

// instantiate returns the term of type t that a pattern describes, given the
// residual function's arguments. Each wildcard is a symbol of its own.
func (c *checker) instantiate(pattern uint32, t *core.Type, args []term) term {
	c.spent++
	switch p := &c.patterns[pattern]; p.Kind {
	case canon.ParameterPattern:
		return args[p.Index]
	case canon.AnyPattern:
		return c.fresh(t)
	case canon.TuplePattern, canon.ConstructorPattern:
		parts := make([]term, len(p.Parts))
		for i, t := range t.FieldsOf(p.Index) {
			parts[i] = c.instantiate(p.Parts[i], t, args)
		}
		if p.Kind == canon.TuplePattern {
			return compound(tuple, 0, parts)
		}
		return compound(construction, p.Index, parts)
	default:
		return term{known: c.constants[pattern].value}
	}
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
	case canon.TuplePattern, canon.ConstructorPattern:
		if arm, ok := t.arm(); p.Kind == canon.ConstructorPattern && (!ok || arm != int(p.Index)) {
			return false
		}
		for i, part := range p.Parts {
			if !c.matches(part, t.field(i), args) {
				return false
			}
		}
		return true
	default:
		return c.equal(t, term{known: c.constants[pattern].value})
	}
}

// isInstance reports whether a source call is what a residual call is claimed to do.
func (c *checker) isInstance(source, residual event) bool {
	claim := &c.claims[residual.callee]
	return c.source.program.Functions[source.callee].ID == claim.Source &&
		slices.EqualFunc(claim.Arguments, source.args, func(p uint32, t term) bool { return c.matches(p, t, residual.args) })
}

// admitEntry checks that the claim for the residual's entry is the declared question.
func (c *checker) admitEntry(slots []canon.Slot, entry int) error {
	claim, params := &c.claims[entry], c.residual.functions[entry].Params
	var dynamic []*core.Type
	for _, slot := range slots {
		if slot.Static == nil {
			dynamic = append(dynamic, slot.Dynamic)
		}
	}
	if !slices.EqualFunc(params, dynamic, func(p core.Param, t *core.Type) bool { return p.Type.Equal(t) }) {
		return badWitness("the residual's entry does not take exactly the dynamic parameters, in order")
	}
	if claim.Source != c.source.program.Entry {
		return badWitness("the claim for the residual's entry names %s, which is not the source's entry", claim.Source.Place())
	}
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
