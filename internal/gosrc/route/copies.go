package route

import (
	"go/types"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// This file says when a copy of a static parameter will do. A copy has, on each path from the parameter, what the
// original reads on that path. A residual does to a static value only what the original does, but it no longer
// knows the path. So it needs a place that is good for every path, and that is the one which the original would see
// the address of.

// A Part says what a copy has of the values on one path. Parts that are equal say the same.
type Part interface {
	// IsBlank says that the original does not use them, so the copy has zeros.
	IsBlank() bool
	// IsWhole says that the copy has all that any code can read of their type. The original sees the
	// address of no other part.
	IsWhole() bool

	Field(record types.Type, number int) Part
	// Element is for an array or a slice, and Inside for a pointer, an interface or the values of a map.
	Element(index int64) Part
	Inside() Part
	// Capacity returns how many elements the copy of a slice has.
	Capacity(slice goinput.Value) int64
	HasEntry(table, key goinput.Value) bool
	// Shared is the same for two paths only if one reference leads on both to one copy.
	Shared(reference goinput.Value) Part
}

// bestCopy returns the spot for a place in a copy, which has no route if none will do.
func (s *search) bestCopy(place goinput.Value) spot {
	if s.inVariables == nil {
		s.inVariables = s.objectsOf(s.roots.Variables)
	}
	if s.inVariables[place.Address.Object] && s.sizeOf(place.Type) > 0 {
		return spot{} // the variable would tell
	}
	var used, blank []spot
	for found := range s.locate(place) {
		if found.part.IsBlank() {
			blank = append(blank, found)
		} else {
			used = append(used, found)
		}
	}
	end := int64(0)
	for _, found := range append(blank, used...) {
		end = max(end, found.end)
	}
	if len(used) == 0 {
		used = blank
	}
	var best spot
	for _, found := range used {
		isEnough := len(used) == 1 || found.part.IsWhole() || found.part.IsBlank()
		if isEnough && found.end == end && (best.route == nil || found.route.step.isElement) {
			best = found
		}
	}
	return best
}

// copiesOf counts the ways by which the copies that have been searched lead to an object.
func (f *Finder) copiesOf(object int) (count int) {
	for _, s := range f.searches {
		if s.mode == inCopy {
			count += s.anchorsIn[object]
		}
	}
	return count
}

// objectsOf returns the objects of the snapshot that some variables are in or lead to.
func (f *Finder) objectsOf(variables []*types.Var) map[int]bool {
	var roots []goinput.Value
	for _, variable := range variables {
		value, _ := f.heap.Variable(variable)
		roots = append(roots, value)
	}
	objects := map[int]bool{}
	for _, root := range roots {
		objects[root.Address.Object] = true
	}
	for reference := range f.heap.Reached(roots) {
		for _, target := range f.heap.Targets(reference) {
			objects[target.Address.Object] = true
		}
	}
	return objects
}
