package golower

import (
	"go/types"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// A Go value is a list of Core values, one for each leaf of its type. A struct or a short array has the leaves of its
// parts. Any other type is a leaf: a number, a bool and a string are Core's own, and the rest are foreign.
// A long array is held as a slice of a copy that nothing writes.

// mostLeaves is the most leaves of a short array.
const mostLeaves = 32

func (g *glue) isLongArray(t types.Type) bool {
	array, ok := t.Underlying().(*types.Array)
	return ok && (array.Len() > mostLeaves || array.Len()*int64(len(g.leavesOf(array.Elem()))) > mostLeaves)
}

// partsOf lists the types of the parts of a struct, a short array or several results. It reports false for a leaf.
// A blank field counts as empty, since nothing can look at it.
func (g *glue) partsOf(t types.Type) (parts []types.Type, hasParts bool) {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for field := range t.Fields() {
			if field.Name() == "_" {
				parts = append(parts, nothing)
			} else {
				parts = append(parts, field.Type())
			}
		}
		return parts, true
	case *types.Tuple:
		for result := range t.Variables() {
			parts = append(parts, result.Type())
		}
		return parts, true
	case *types.Array:
		if !g.isLongArray(t) {
			return slices.Repeat([]types.Type{t.Elem()}, int(t.Len())), true
		}
	}
	return nil, isKind(t, types.Invalid) // which SSA gives to what a range does not use
}

var nothing = types.NewStruct(nil, nil)

func (g *glue) leavesOf(t types.Type) []types.Type {
	if known, ok := g.leaves[t]; ok {
		return known
	}
	leaves := []types.Type{t}
	if parts, hasParts := g.partsOf(t); hasParts {
		leaves = nil
		for _, part := range parts {
			leaves = append(leaves, g.leavesOf(part)...)
		}
	}
	g.leaves[t] = leaves
	return leaves
}

// coreTypes lists the Core values that hold some Go values.
func (g *glue) coreTypes(list ...types.Type) (all []*core.Type) {
	for _, t := range list {
		for _, leaf := range g.leavesOf(t) {
			all = append(all, g.carrier(leaf))
		}
	}
	return all
}

// split returns a value for each of some types, from their leaves.
func (g *glue) split(leaves value, list ...types.Type) []value {
	values := make([]value, len(list))
	for i, t := range list {
		count := len(g.leavesOf(t))
		values[i], leaves = leaves[:count:count], leaves[count:]
	}
	return values
}

// partOf returns one part of a value that has parts.
func (g *glue) partOf(whole value, t types.Type, i int) value {
	parts, _ := g.partsOf(t)
	return g.split(whole, parts[:i+1]...)[i]
}

func (b *builder) zero(t types.Type) (zeros value) {
	for _, leaf := range b.glue.leavesOf(t) {
		zeros = append(zeros, b.zeroLeaf(leaf))
	}
	return zeros
}

func (b *builder) zeroLeaf(t types.Type) operand {
	switch scalarType(t) {
	case core.Bool:
		return truth(false)
	case core.I64:
		return integer(0)
	case core.F64:
		return float(0)
	case core.Text:
		return b.text("")
	}
	if array, isArray := t.Underlying().(*types.Array); isArray {
		return b.sliceOfArray(b.allocate(t), array)
	}
	return b.operateAs(b.glue.carrier(t), core.OpZero, integer(0))
}
