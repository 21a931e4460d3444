package glue

import (
	"go/types"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/reflection"
)

// A Go value is a list of Core values, one for each leaf of its type. A struct or a short array has the leaves of its
// parts. Any other type is a leaf: a number, a bool and a string are Core's own, and the rest are foreign.
// A long array is held as a slice of a copy that nothing writes. A reflect.Value is a leaf too.

// mostLeaves is the most leaves of a short array.
const mostLeaves = 32

// IsLongArray reports whether t is an array that is held as a slice.
func (g *File) IsLongArray(t types.Type) bool {
	array, ok := t.Underlying().(*types.Array)
	return ok && (array.Len() > mostLeaves || array.Len()*int64(len(g.LeavesOf(array.Elem()))) > mostLeaves)
}

// PartsOf lists the types of the parts of a struct, a short array or several results. It reports false for a leaf.
// A blank field counts as empty, since nothing can look at it.
func (g *File) PartsOf(t types.Type) (parts []types.Type, hasParts bool) {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		if reflection.IsValue(t) {
			return nil, false
		}
		for field := range t.Fields() {
			if field.Name() == "_" {
				parts = append(parts, Nothing)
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
		if !g.IsLongArray(t) {
			return slices.Repeat([]types.Type{t.Elem()}, int(t.Len())), true
		}
	}
	return nil, gotype.IsKind(t, types.Invalid) // which SSA gives to what a range does not use
}

// Nothing is a type with no leaves.
var Nothing = types.NewStruct(nil, nil)

// LeavesOf lists the types of the leaves of a value.
func (g *File) LeavesOf(t types.Type) []types.Type {
	if known, ok := g.leaves[t]; ok {
		return known
	}
	leaves := []types.Type{t}
	if parts, hasParts := g.PartsOf(t); hasParts {
		leaves = nil
		for _, part := range parts {
			leaves = append(leaves, g.LeavesOf(part)...)
		}
	}
	g.leaves[t] = leaves
	return leaves
}

// CoreTypes lists the Core values that hold some Go values.
func (g *File) CoreTypes(list ...types.Type) (all []*core.Type) {
	for _, t := range list {
		for _, leaf := range g.LeavesOf(t) {
			all = append(all, g.Carrier(leaf))
		}
	}
	return all
}
