package route

import (
	"go/types"
	"math/bits"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// This file walks a snapshot from some roots, the nearest memory first. It notes only where each reference leads.
// The way from there to a field or an element follows from the types, and locate.go works it out when asked.

// A mode says which steps a search may take.
type mode int

const (
	withoutReflect mode = iota
	withReflect
	// inCopy goes only where a copy of a parameter has something. That needs no reflect.
	inCopy
)

// A route is a step from the place that another route leads to, or from nowhere. It never changes.
type route struct {
	from *route
	step *step
	// index and key are operands of the step.
	index int64
	key   string
}

// An anchor is the memory that a root or a reference leads to: count values, from first on.
type anchor struct {
	first goinput.Value
	count int64
	// route leads to first; or if slice is set, to that slice, whose elements these are.
	route *route
	slice *goinput.Value
	// part is what a copy has of the place that the route leads to. It is nil outside a copy.
	part Part
}

// A cell is a stretch of an object, in which anchors start that are shorter than it.
type cell struct {
	object int
	// It is the number-th stretch of 1<<width bytes.
	width  int
	number int64
}

// A holding is a map, a function, a channel or the content of an interface.
type holding struct {
	identity int
	// An interface that holds a pointer goes by that pointer instead, whichever interface it is.
	pointee goinput.Address
	t       types.Type
}

// A holder is a place that holds something.
type holder struct {
	route *route
	t     types.Type
}

type search struct {
	*Finder
	mode mode
	// pending has the anchors that are still to be added. The walk starts with the first question.
	pending []*anchor
	anchors []*anchor
	// cells has the numbers of anchors, and widths has for each object a bit for each width of its cells.
	cells   map[cell][]int
	widths  map[int]uint64
	holders map[holding]holder
	// anchorsIn counts those of each object.
	anchorsIn map[int]int
	// followed has the references that have been followed.
	followed map[followedReference]bool
	// isShort remembers the answers of endsEarly, and hasReference those of holdsReference.
	isShort      map[*anchor]bool
	hasReference map[types.Type]bool
}

type followedReference struct {
	identity int
	t        types.Type
	part     Part
}

func (f *Finder) newSearch(roots []*anchor, mode mode) *search {
	return &search{
		Finder: f, mode: mode, pending: slices.Clone(roots), anchorsIn: map[int]int{},
		cells: map[cell][]int{}, widths: map[int]uint64{}, holders: map[holding]holder{},
		followed: map[followedReference]bool{}, isShort: map[*anchor]bool{}, hasReference: map[types.Type]bool{},
	}
}

// mostAnchors bounds the time and the memory of a search. What lies farther from its roots has no route.
const mostAnchors = 100_000

func (s *search) walk() {
	for ; len(s.pending) > 0; s.pending = s.pending[1:] {
		if len(s.anchors) == mostAnchors {
			s.stop()
			return
		}
		a := s.pending[0]
		if s.mode != inCopy && s.isCovered(a) {
			continue
		}
		width := bits.Len64(uint64(a.count * s.sizeOf(a.first.Type)))
		at := cell{a.first.Address.Object, width, a.first.Address.Offset >> width}
		s.cells[at], s.anchors = append(s.cells[at], len(s.anchors)), append(s.anchors, a)
		s.widths[at.object] |= 1 << width
		s.anchorsIn[at.object]++
		for i := int64(0); i < a.count && s.holdsReference(a.first.Type); i++ {
			if start, ok := s.startAt(a, i); ok {
				s.visit(start)
			}
		}
	}
}

// stop ends a search early. Any route that it has found leads to the right place, unless it is in a copy: there the
// choice of a route rests on knowing all the others.
func (s *search) stop() {
	if s.mode == inCopy {
		*s = *s.newSearch(nil, inCopy)
		s.isCopyTooLarge = true
	}
	s.pending, s.followed = nil, nil
}

// isCovered reports whether an earlier anchor has all that one has, and is as good for a slice.
func (s *search) isCovered(a *anchor) bool {
	end := a.first.Address.Offset + a.count*s.sizeOf(a.first.Type)
	for found := range s.locate(a.first) {
		if found.end >= end && (a.slice == nil || found.route.step.isElement) {
			return true
		}
	}
	return false
}

// visit follows the references in a value.
func (s *search) visit(at spot) {
	if !s.holdsReference(at.Type) {
		return
	}
	switch t := at.Type.Underlying().(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			if field, ok := s.fieldOf(at, i); ok {
				s.visit(field)
			}
		}
	case *types.Array:
		for i := range t.Len() {
			if element, ok := s.elementOf(at, i); ok {
				s.visit(element)
			}
		}
	default:
		if at.IsNil() || at.part != nil && at.part.IsBlank() {
			return
		}
		if s.mode != inCopy {
			s.addHolder(at.Value, at.route)
		}
		key := followedReference{at.Identity(), s.canonical(at.Type), nil}
		if at.part != nil {
			key.part = at.part.Shared(at.Value)
		}
		if at.Opaque() == "" && !s.followed[key] {
			s.followed[key] = true
			s.follow(at)
		}
	}
}

// follow adds what a reference leads to. Nothing leads into a function value.
func (s *search) follow(at spot) {
	add := func(target goinput.Value, by route) {
		if !s.allows(by.step) {
			return
		}
		by.from = at.route
		added := &anchor{first: target, count: 1, route: &by}
		if at.part != nil {
			added.part = at.part.Inside()
		}
		s.pending = append(s.pending, added)
	}
	switch at.Type.Underlying().(type) {
	case *types.Pointer:
		add(at.Elem(), route{step: s.pointee(at.Type)})
	case *types.Interface:
		add(at.Elem(), route{step: s.content(at.Type, at.Elem().Type)})
	case *types.Slice:
		count := at.Cap()
		if at.part != nil {
			count = at.part.Capacity(at.Value)
		}
		if count > 0 {
			elements := &anchor{first: at.Index(0), count: count, route: at.route, slice: &at.Value, part: at.part}
			s.pending = append(s.pending, elements)
		}
	case *types.Map:
		for i := range at.Len() {
			if key, element := at.Entry(i); at.part == nil || at.part.HasEntry(at.Value, key) {
				add(element, s.entry(at.Type, key))
			}
		}
	}
}

func (s *search) allows(next *step) bool {
	return next != nil && (s.mode == withReflect || !next.reflects)
}

// holdsReference reports whether a type has a reference that stays as it is. One in a lock, a pool or an atomic
// value does not.
func (s *search) holdsReference(t types.Type) bool {
	holds, isKnown := s.hasReference[t]
	if isKnown {
		return holds
	}
	switch shape := t.Underlying().(type) {
	case *types.Basic:
		holds = shape.Kind() == types.UnsafePointer
	case *types.Array:
		holds = shape.Len() > 0 && s.holdsReference(shape.Elem())
	case *types.Struct:
		for field := range shape.Fields() {
			changes := field.Pkg() != nil && slices.Contains([]string{"sync", "sync/atomic"}, field.Pkg().Path())
			holds = holds || !changes && s.holdsReference(field.Type())
		}
	default:
		holds = true
	}
	s.hasReference[t] = holds
	return holds
}

// holdingOf says what a place holds. It reports false for a complex number and for nil.
func (s *search) holdingOf(place goinput.Value) (holding, bool) {
	switch place.Type.Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Struct, *types.Array:
		return holding{}, false
	}
	if !s.holdsReference(place.Type) || place.IsNil() {
		return holding{}, false
	}
	if types.IsInterface(place.Type) && isRecorded(place) {
		content := place.Elem()
		if _, isPointer := content.Type.Underlying().(*types.Pointer); isPointer && isRecorded(content) {
			return holding{pointee: content.Elem().Address, t: s.canonical(content.Type)}, true
		}
	}
	return holding{identity: place.Identity(), t: s.canonical(place.Type.Underlying())}, true
}

func (s *search) addHolder(place goinput.Value, to *route) {
	if held, ok := s.holdingOf(place); ok && s.holders[held].route == nil {
		s.holders[held] = holder{to, place.Type}
	}
}

// routeToHolder returns a route to any place that holds what one does, or nil.
func (s *search) routeToHolder(place goinput.Value) *route {
	s.walk()
	held, ok := s.holdingOf(place)
	found := s.holders[held]
	switch {
	case !ok || found.route == nil:
		return nil
	case isAlike(found.t, place.Type):
		return s.converted(found.route, found.t, place.Type)
	}
	if next := s.asInterface(found.t, place.Type); s.allows(next) {
		return &route{from: found.route, step: next}
	}
	return nil
}
