package golower

import (
	"go/types"
	"iter"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/columns"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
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
		l.originals = original.Write(l.input(), l.writes.first != nil)
	}
	return l.originals[slices.Index(l.heaps, heap)]
}

func (l *lowering) finderOf(heap *goinput.Heap) *route.Finder {
	if l.finders == nil {
		l.finders = map[*goinput.Heap]*route.Finder{}
	}
	if l.finders[heap] == nil {
		l.finders[heap] = route.NewFinder(l.Program, l.Standard, l.glue.Namer, heap, route.Roots{
			Variables: l.staticMemory().VariablesOf(heap), IsFolded: l.isFolded, StandAlone: l.wanted.StandAlone,
			Parameters: func() []route.Parameter { return l.originalOf(heap).Parameters },
		})
	}
	return l.finders[heap]
}

// sitesOf returns the site of a pointer or a slice into a column, and that of what a row holds. If those have a real
// form, the site tells the host the column.
func (l *lowering) sitesOf(layout *columns.Layout, c *columns.Column) (place, held int64) {
	if site, isThere := l.siteOfWrite(c.Variable); isThere {
		return site, site
	}
	finder := l.finderOf(layout.Snapshot.Heap)
	siteFor := func(values iter.Seq[goinput.Value], canFind func(goinput.Value) bool) int64 {
		for v := range values {
			if !canFind(v) {
				const form = "handing out a static %s from %s, to which the generated file has no way"
				reason := code(form, gotype.Describe(c.Type), c.Variable.Name())
				return l.numberOf(site{origin: origin{pos: c.Variable.Pos()}, reason: reason, isOfValue: true})
			}
		}
		return -1 - c.Number
	}
	return siteFor(c.Firsts(), finder.CanFind), siteFor(c.Holders(), finder.CanFindHeld)
}

// staticForm returns the body of the glue that makes a static reference real.
func (l *lowering) staticForm(t types.Type) string {
	t = l.Canonical(l.glue.CarriedAs(t))
	if !slices.Contains(l.forms, t) {
		l.forms = append(l.forms, t)
	}
	return route.Body(slices.Index(l.forms, t))
}

// addRoutes gives each instance its routes. The variables that they start from count as folded.
func (l *lowering) addRoutes(lowered *golowered.Specialization) {
	var forms []route.Form
	for i, t := range l.forms {
		forms = append(forms, route.Form{Type: t, Name: l.glue.Name(t), Foreigns: l.glue.FunctionsWith(route.Body(i))})
	}
	for i, layout := range l.layouts {
		var listed []route.Column
		for _, c := range layout.Columns {
			if c.Type != nil {
				listed = append(listed, route.Column{
					Number: c.Number, Rows: c.Rows(), Type: c.Type, PlaceAt: c.PlaceAt,
				})
			}
		}
		routes, variables := l.finderOf(layout.Snapshot.Heap).List(forms, listed)
		lowered.Instances[i].Routes = routes
		for _, variable := range variables {
			lowered.Variables = append(lowered.Variables, fullName(variable))
		}
	}
	slices.Sort(lowered.Variables)
	lowered.Variables = slices.Compact(lowered.Variables)
}
