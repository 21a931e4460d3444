package route

import (
	"go/types"
	"iter"
	"math/bits"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// This file finds a place within the anchors of a search.

// A spot is a place, and a route to it.
type spot struct {
	goinput.Value
	route *route
	// part is what a copy has there. It is nil outside a copy.
	part Part
	// end is the offset up to which a slice from there can reach by this route.
	end int64
	// in is its anchor, unless a field lies between the two.
	in *anchor
}

// routeTo returns a route to a place, or nil. A slice from there can reach as far by it as by any other way.
func (s *search) routeTo(place goinput.Value) *route {
	s.walk()
	var best spot
	if s.mode == inCopy {
		best = s.bestCopy(place)
	} else {
		for found := range s.locate(place) {
			isBetter := best.route == nil || found.route.step.isElement
			if isBetter && (found.in == nil || !s.endsEarly(found.in)) {
				best = found
			}
			if best.route != nil && best.route.step.isElement {
				break
			}
		}
	}
	if best.route == nil {
		return nil
	}
	return s.converted(best.route, best.Type, place.Type)
}

// converted returns a route that gives a place as one of a type that is alike, or nil.
func (s *search) converted(to *route, have, want types.Type) *route {
	if s.canonical(have) == s.canonical(want) {
		return to
	}
	if next := s.conversion(have, want); s.allows(next) {
		return &route{from: to, step: next}
	}
	return nil
}

// endsEarly reports whether an anchor is a piece of an array that goes on after it.
func (s *search) endsEarly(a *anchor) bool {
	isShort, isKnown := s.isShort[a]
	if isKnown {
		return isShort
	}
	end := a.first.Address.Offset + a.count*s.sizeOf(a.first.Type)
	for v := a.first; ; v = v.Index(0) {
		first, count := v.Run()
		isShort = isShort || first.Address.Offset+count*s.sizeOf(v.Type) > end
		if array, ok := v.Type.Underlying().(*types.Array); !ok || array.Len() == 0 {
			break
		}
	}
	s.isShort[a] = isShort
	return isShort
}

// locate yields a spot for each anchor that has a place, the earliest first.
func (s *search) locate(place goinput.Value) iter.Seq[spot] {
	return func(yield func(spot) bool) {
		var near []int
		for widths := s.widths[place.Address.Object]; widths != 0; widths &= widths - 1 {
			width := bits.TrailingZeros64(widths)
			number := place.Address.Offset >> width
			near = append(near, s.cells[cell{place.Address.Object, width, number - 1}]...)
			near = append(near, s.cells[cell{place.Address.Object, width, number}]...)
		}
		slices.Sort(near)
		for _, number := range near {
			a := s.anchors[number]
			index, ok := s.indexOf(place, a.first, a.count)
			if !ok {
				continue
			}
			if start, ok := s.startAt(a, index); ok {
				if found, ok := s.descend(start, place); ok && !yield(found) {
					return
				}
			}
		}
	}
}

// indexOf returns which of count values, from first on, has a place's address.
func (s *search) indexOf(place, first goinput.Value, count int64) (int64, bool) {
	size, distance := s.sizeOf(first.Type), place.Address.Offset-first.Address.Offset
	if size == 0 {
		return 0, distance == 0 && count > 0
	}
	return distance / size, distance >= 0 && distance/size < count
}

// descend goes from a spot to a place that is within it.
func (s *search) descend(at spot, place goinput.Value) (spot, bool) {
	if at.Address == place.Address && isAlike(at.Type, place.Type) {
		return at, true
	}
	switch t := at.Type.Underlying().(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			if _, isWithin := s.indexOf(place, at.Field(i), 1); !isWithin {
				continue
			}
			if field, ok := s.fieldOf(at, i); ok {
				if found, ok := s.descend(field, place); ok {
					return found, true
				}
			}
		}
	case *types.Array:
		if index, isWithin := s.indexOf(place, s.heap.At(at.Address, t.Elem()), t.Len()); isWithin {
			if element, ok := s.elementOf(at, index); ok {
				return s.descend(element, place)
			}
		}
	}
	return spot{}, false
}

// startAt returns one of an anchor's values.
func (s *search) startAt(a *anchor, index int64) (spot, bool) {
	size := s.sizeOf(a.first.Type)
	at := spot{
		Value: s.heap.At(a.first.Address.Plus(index*size), a.first.Type),
		route: a.route, part: a.part, end: a.first.Address.Offset + a.count*size, in: a,
	}
	if a.slice != nil {
		at.route = &route{from: a.route, step: s.element(a.slice.Type, index >= a.slice.Len()), index: index}
		if a.part != nil {
			at.part = a.part.Element(index)
		}
	}
	return at, s.allows(at.route.step)
}

func (s *search) elementOf(array spot, index int64) (spot, bool) {
	t := array.Type.Underlying().(*types.Array)
	at := spot{
		Value: s.heap.At(array.Address.Plus(index*s.sizeOf(t.Elem())), t.Elem()),
		route: &route{from: array.route, step: s.element(array.Type, false), index: index},
		end:   array.Address.Offset + s.sizeOf(array.Type), in: array.in,
	}
	if array.part != nil {
		at.part = array.part.Element(index)
	}
	return at, s.allows(at.route.step)
}

// fieldOf makes the last step longer, so that the same field of many elements differs only in an index.
func (s *search) fieldOf(record spot, i int) (spot, bool) {
	longer := *record.route
	longer.step = s.thenField(record.route.step, record.Type, i)
	at := spot{Value: record.Field(i), route: &longer}
	at.end = at.Address.Offset + s.sizeOf(at.Type)
	if record.part != nil {
		at.part = record.part.Field(record.Type, i)
	}
	return at, s.allows(longer.step)
}
