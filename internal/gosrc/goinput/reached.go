package goinput

import (
	"go/types"
	"iter"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// Reached yields each pointer, slice, map, interface and function that some values hold or lead to, once.
func (h *Heap) Reached(roots []Value) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		seen := map[int]bool{}
		for pending := slices.Clone(roots); len(pending) > 0; {
			v := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if gotype.IsReference(v.Type) {
				if v.IsNil() || seen[v.Identity()] {
					continue
				}
				seen[v.Identity()] = true
				if !yield(v) {
					return
				}
			}
			pending = h.appendNeighbours(pending, v)
		}
	}
}

// Targets returns the places that a reference leads to at once: what it points to, its first element or entry, or
// the variables that it has captured.
func (h *Heap) Targets(reference Value) (targets []Value) {
	if reference.IsNil() || reference.Opaque() != "" {
		return nil
	}
	switch reference.Type.Underlying().(type) {
	case *types.Slice:
		if reference.Cap() > 0 {
			targets = append(targets, reference.Index(0))
		}
	case *types.Map:
		if reference.Len() > 0 {
			key, element := reference.Entry(0)
			targets = append(targets, key, element)
		}
	case *types.Signature:
		for _, captured := range reference.Function().Captured {
			targets = append(targets, h.At(captured.Address, h.Type(captured.Type)))
		}
	default:
		targets = append(targets, reference.Elem())
	}
	return targets
}

// appendNeighbours appends the parts of a value, or what it refers to, as far as those hold references.
func (h *Heap) appendNeighbours(list []Value, v Value) []Value {
	if !holdsReference(v.Type) || gotype.IsReference(v.Type) && v.Opaque() != "" {
		return list
	}
	switch t := v.Type.Underlying().(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			list = append(list, v.Field(i))
		}
	case *types.Array:
		for i := range t.Len() {
			list = append(list, v.Index(i))
		}
	case *types.Slice:
		for i := int64(0); i < v.Cap() && holdsReference(t.Elem()); i++ {
			list = append(list, v.Index(i))
		}
	case *types.Map:
		for i := range v.Len() {
			key, element := v.Entry(i)
			list = append(list, key, element)
		}
	default:
		list = append(list, h.Targets(v)...)
	}
	return list
}

func holdsReference(t types.Type) bool { return gotype.Holds(t, gotype.IsReference) }
