package checker

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// This file reads what a claim says of the heap: the objects that a call hands over, and the
// patterns of references. The types of both come from the source's glue.

// glueOf returns what the source calls a function of the glue with, if it calls it for that operation.
func (c *checker) glueOf(number uint32, op *core.Operation) (core.Glue, bool) {
	glue := c.source.glues[int64(number)]
	return glue, glue.Operation == op
}

// isWellFormed reports whether the source could have such an object, with each cell listed once.
func (c *checker) isWellFormed(described canon.Object, params []core.Param) bool {
	if _, ok := c.glueOf(described.New, core.OpNew); !ok || described.Count > core.MaxBufferLength {
		return false
	}
	o := c.allocateDescribed(described)
	for _, cell := range described.Cells {
		p := c.placeAt(o, cell.Path)
		store, ok := c.glueOf(cell.Store, core.OpStore)
		if !ok || p == nil || p.typ != nil || !store.Params[0].Equal(p.reference.node.typ) {
			return false
		}
		if !c.hasType(cell.Value, store.Params[1], params) || !c.store(p, term{}, store.Params[1]) {
			return false
		}
	}
	return true
}

func (c *checker) allocateDescribed(described canon.Object) *object {
	return c.allocate(described.New, int64(described.Count), c.source.glues[int64(described.New)].Result)
}

// placeAt follows a path from a virtual object. It returns nil if that leads to no place.
func (c *checker) placeAt(o *object, path []canon.PathStep) *place {
	c.spent += uint64(len(path))
	p := &o.root
	for i, step := range path {
		glue, operand := c.source.glues[int64(step.Glue)], int64(step.Index)
		switch {
		case glue.Operation == core.OpField && step.Index == 0:
			operand = glue.Length
		case glue.Operation != core.OpElement:
			return nil
		}
		if i == maxNesting || !glue.Params[0].Equal(p.reference.node.typ) {
			return nil
		}
		p = c.partOf(glue.Operation, step.Glue, glue.Result, p.reference, integer(operand))
		if p == nil {
			return nil
		}
	}
	return p
}

// cellType returns the type of a cell of an object that is well formed.
func (c *checker) cellType(cell canon.Cell) *core.Type {
	return c.source.glues[int64(cell.Store)].Params[1]
}

// wrapHasType is hasType for a pattern of a wrap, a field or an element.
func (c *checker) wrapHasType(p *canon.Pattern, t *core.Type, params []core.Param) bool {
	glue := c.source.glues[int64(p.Index)]
	makesReference := slices.Contains([]*core.Operation{core.OpWrap, core.OpField, core.OpElement}, glue.Operation)
	if !makesReference || !glue.Result.Equal(t) || !c.haveTypes(p.Parts, glue.Params, params) {
		return false
	}
	return glue.Operation != core.OpField || c.constants[p.Parts[1]].value == core.I64Value(glue.Length)
}

// instantiateObjects makes the objects of the current claim, given the residual function's arguments.
func (c *checker) instantiateObjects(args []term) {
	for i, described := range c.claim.Objects {
		c.objects[i] = c.allocateDescribed(described)
	}
	for i, described := range c.claim.Objects {
		for _, cell := range described.Cells {
			t := c.cellType(cell)
			c.store(c.placeAt(c.objects[i], cell.Path), c.instantiate(cell.Value, t, args), t)
		}
	}
}

// A handover is an object of the source that has been taken for one of a claim's, with what it
// held in the cells that the claim lists. Those have yet to be matched with their patterns.
type handover struct {
	described *canon.Object
	values    []term
}

// matchesObject reports whether t can be an object of the current claim. The first time that it is
// asked of that object, it hands t over. So t cannot be another of them too, nor be published.
func (c *checker) matchesObject(index uint32, t term) bool {
	if c.objects[index] != nil {
		return t == c.objects[index].root.reference
	}
	described, root := &c.claim.Objects[index], placeOf(t)
	if root == nil || root.glue != described.New || root.length != int64(described.Count) {
		return false // which a field or an element does too, since its glue allocates nothing
	}
	o, listed := root.object, map[*place]bool{}
	taken := handover{described: described}
	for _, cell := range described.Cells {
		p := c.placeAt(o, cell.Path)
		value, ok := c.valueAt(p, c.cellType(cell))
		if !ok {
			return false
		}
		listed[p], taken.values = true, append(taken.values, value)
	}
	for _, p := range o.cells {
		if !listed[p] && !c.equal(p.value, c.zero(p.typ)) {
			return false
		}
	}
	c.release(o, nil)
	c.objects[index], c.handovers = o, append(c.handovers, taken)
	return true
}

// matchHandovers matches the cells of each object that has been handed over, which may hand over more.
func (c *checker) matchHandovers(args []term) bool {
	for i := 0; i < len(c.handovers); i++ {
		taken := c.handovers[i]
		for j, cell := range taken.described.Cells {
			if !c.matches(cell.Value, taken.values[j], args) {
				return false
			}
		}
	}
	return true
}
