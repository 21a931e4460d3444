package golower

import (
	"go/types"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/original"
	"github.com/nauxflow/nauxflow/internal/gosrc/route"
)

// A static reference is some rows of a column. Where real code needs it, the generated file follows a route to the
// real thing, from a folded variable or a static parameter. Package route finds those, and the host writes the ones
// that a residual needs.

type reals struct {
	finders map[*goinput.Heap]*route.Finder
	// forms has the types in which the glue can give a static reference.
	forms     []types.Type
	originals []original.Instance
}

// originalOf returns the ways to call the original in one instance.
func (l *lowering) originalOf(heap *goinput.Heap) original.Instance {
	if l.originals == nil {
		l.originals = original.Write(l.input())
	}
	return l.originals[slices.Index(l.heaps, heap)]
}

func (l *lowering) finderOf(heap *goinput.Heap) *route.Finder {
	if l.finders == nil {
		l.finders = map[*goinput.Heap]*route.Finder{}
	}
	if l.finders[heap] == nil {
		l.finders[heap] = route.NewFinder(l.Program, l.standard, l.glue.Namer, heap, route.Roots{
			Variables: l.staticMemory().VariablesOf(heap), IsFolded: l.isFolded, StandAlone: l.wanted.StandAlone,
			Parameters: func() []route.Parameter { return l.originalOf(heap).Parameters },
		})
	}
	return l.finders[heap]
}

// canFind reports whether a route leads to a place, for a pointer to it or a slice that starts there.
func (l *lowering) canFind(heap *goinput.Heap, place goinput.Value) bool {
	return l.finderOf(heap).CanFind(place)
}

// canFindHeld reports whether a route leads to the map, the interface or the function that a place holds.
func (l *lowering) canFindHeld(heap *goinput.Heap, place goinput.Value) bool {
	return l.finderOf(heap).CanFindHeld(place)
}

// staticForm returns the body of the glue that makes a static reference real.
func (l *lowering) staticForm(t types.Type) string {
	t = l.canonical(l.glue.carriedAs(t))
	if !slices.Contains(l.forms, t) {
		l.forms = append(l.forms, t)
	}
	return route.Body(slices.Index(l.forms, t))
}

// addRoutes gives each instance its routes. The variables that they start from count as folded.
func (l *lowering) addRoutes(lowered *golowered.Specialization) {
	var forms []route.Form
	for i, t := range l.forms {
		forms = append(forms, route.Form{Type: t, Name: l.glue.name(t), Foreigns: l.glue.functionsWith(route.Body(i))})
	}
	for i, layout := range l.layouts {
		var columns []route.Column
		for _, c := range layout.columns {
			if c.typ != nil {
				columns = append(columns, route.Column{Number: c.number, Rows: c.table.count, Type: c.typ, PlaceAt: c.placeAt})
			}
		}
		routes, variables := l.finderOf(layout.heap).List(forms, columns)
		lowered.Instances[i].Routes = routes
		for _, variable := range variables {
			lowered.Variables = append(lowered.Variables, fullName(variable))
		}
	}
	slices.Sort(lowered.Variables)
	lowered.Variables = slices.Compact(lowered.Variables)
}

// functionsWith returns the numbers of the glue functions that have a piece of code.
func (g *glue) functionsWith(piece string) (numbers []int64) {
	for number, function := range g.functions {
		if strings.Contains(function, piece) {
			numbers = append(numbers, int64(number))
		}
	}
	return numbers
}
