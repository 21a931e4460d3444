package golower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/goinput"
)

// This file tells the parts of static memory apart by the path on which the code gets to them,
// as in config.Users[i].Name. Each place has columns of its own, so a residual that searches the
// names holds no passwords, and no names from elsewhere. A place is made when the code first
// gets there, and what no code gets to is never laid out.
//
// A region is a table with a row for each of some values, and its places are all that a row
// leads to by fields, pointers and interfaces. A variable starts a region, and so do the
// elements of a slice, an array or a map. Recursive types would make paths without end. So
// where a path comes to a type for the second time, it goes on in a region that all such paths share.

// mostPlaces is how many places a variable has before all its further paths share regions.
const mostPlaces = 2000

type region struct {
	// variable is the static parameter or package-level variable at which its paths start.
	variable *types.Var
	form     regionForm
	// scans fill in the columns that the lowering needs to know of, one row at a time.
	scans []scan
}

// A regionForm says what a pointer into a region carries, to find its row.
type regionForm uint8

const (
	// oneRow is a variable. A pointer carries nothing.
	oneRow regionForm = iota
	// sharedRows are what the references of recursive types lead to. A pointer carries a row.
	sharedRows
	// elementRows are those of slices. A pointer carries the first row of its slice, the slice's
	// length and an index. A residual that knows the first two keeps only that part of a column.
	elementRows
)

// A staticPlace stands for one value in each row of a region.
type staticPlace struct {
	region *region
	typ    types.Type
	// above is the place before this one on the path, or nil at a variable.
	above *staticPlace
	// find gives the value here from the one above. It is nil where a region starts.
	find finder
	// when, if set, is the sort that the reference above must have for there to be a value here.
	when kind

	// isCrowded says that the variable had too many places when this one was made.
	isCrowded bool
	below     onward
	// shared has the regions that the paths through this place share.
	shared onward

	// A place of a reference that the code loads has the sorts that any row holds. A sort is a
	// kind that has no place yet. Its position here is its tag, and kinds has it with its place.
	sorts, kinds []kind
}

// onward has the places that some steps lead to.
type onward map[pathStep]*staticPlace

type finder func(l *layout, above goinput.Value) goinput.Value

// A pathStep leads from a place to another. It is what a reference of a sort leads to, or else a
// field, an element, a key or a captured variable.
type pathStep struct {
	sort kind
	part int
	// typ is that of the place that it leads to.
	typ types.Type
}

func (s *statics) newPlace(in *region, t types.Type, above *staticPlace) *staticPlace {
	s.places[in.variable]++
	return &staticPlace{
		region: in, typ: t, above: above, isCrowded: s.places[in.variable] > mostPlaces,
		below: onward{}, shared: onward{},
	}
}

// within returns a place in the same region, whose value find gives from that of p.
func (s *statics) within(p *staticPlace, by pathStep, find finder) *staticPlace {
	by.typ = s.lowering.canonical(by.typ)
	if p.below[by] == nil {
		p.below[by] = s.newPlace(p.region, by.typ, p)
		p.below[by].find, p.below[by].when = find, by.sort
	}
	return p.below[by]
}

func (s *statics) field(p *staticPlace, i int) *staticPlace {
	t := p.typ.Underlying().(*types.Struct).Field(i).Type()
	return s.within(p, pathStep{part: i, typ: t}, func(_ *layout, v goinput.Value) goinput.Value { return v.Field(i) })
}

// freeVariableAt returns the place of the i-th free variable of the closures at p.
func (s *statics) freeVariableAt(p *staticPlace, i int, free *ssa.FreeVar) *staticPlace {
	return s.within(p, pathStep{part: i, typ: pointee(free.Type())}, func(l *layout, v goinput.Value) goinput.Value {
		variable, _ := l.freeVariable(v.Function(), free)
		return variable
	})
}

// regionAt returns the start of the region that a step from p leads to. regions is where it is kept.
func (s *statics) regionAt(p *staticPlace, by pathStep, form regionForm, regions onward) *staticPlace {
	by.typ = s.lowering.canonical(by.typ)
	if regions[by] == nil {
		regions[by] = s.newPlace(&region{variable: p.region.variable, form: form}, by.typ, p)
	}
	return regions[by]
}

// elements returns the place of the elements of the arrays or the slices at p.
func (s *statics) elements(p *staticPlace) *staticPlace {
	by, regions := pathStep{typ: elementOf(p.typ)}, p.below
	if owner := s.sharerOf(p, by.typ); owner != nil && isReference(p.typ) {
		regions = owner.shared
	}
	return s.regionAt(p, by, elementRows, regions)
}

// target returns the place of type t that the references of one sort at p lead to, as find says.
func (s *statics) target(p *staticPlace, sort kind, t types.Type, find finder) *staticPlace {
	by := pathStep{sort: sort, typ: t}
	if owner := s.sharerOf(p, t); owner != nil {
		return s.regionAt(p, by, sharedRows, owner.shared)
	}
	return s.within(p, by, find)
}

// sharerOf returns the place whose shared regions a reference at p leads into, or nil if its path
// stays apart. That is the first place on the path with the reference's type. All interfaces and
// functions count as one type, since any may lead to any other.
func (s *statics) sharerOf(p *staticPlace, target types.Type) (first *staticPlace) {
	if !holds(target, isReference) {
		return nil // the path ends there
	}
	for above := p.above; above != nil; above = above.above {
		isAlike := above.typ == p.typ || hidesItsTarget(above.typ) && hidesItsTarget(p.typ)
		if isAlike || p.isCrowded && above.above == nil {
			first = above
		}
	}
	return first
}

func hidesItsTarget(t types.Type) bool {
	_, isFunction := t.Underlying().(*types.Signature)
	return isFunction || types.IsInterface(t)
}
