package route

import (
	"go/types"
	"slices"
	"sync"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/spell"
)

// This file lists for the host the routes to all the rows that a residual may turn out to need.

// A Form is a Go type in which a static value may be needed.
type Form struct {
	Type types.Type
	// Name is what the glue calls the type, or one of the same layout if it cannot be named.
	Name string
	// Foreigns are the numbers of the glue functions whose body is the form's [Body].
	Foreigns []int64
}

// Body returns the body of a glue function that gives the form with a number. Its parameters are a site, a column,
// a first row, a count and an index, from a to e. For a slice the last two are its length and its capacity.
func Body(form int) string { return spell.Template("return $find%d(a, c, d, e)", form) }

// A Column is the places, all of one type, that a static column has a row for.
type Column struct {
	Number, Rows int64
	Type         types.Type
	PlaceAt      func(row int64) goinput.Value
}

type listing struct {
	*Finder
	routes golowered.Routes
	// nodeOf remembers the routes that others start from.
	nodeOf      map[*route]int
	nodeNumbers map[golowered.Node]int
	stepNumbers map[*step]int
	variables   []*types.Var
}

// List returns the routes to the rows of some columns, in each form that suits them, and the variables that
// they start from.
func (f *Finder) List(forms []Form, columns []Column) (golowered.Routes, []*types.Var) {
	l := &listing{
		Finder: f, routes: golowered.Routes{Nodes: make([]golowered.Node, 1)},
		nodeOf: map[*route]int{}, nodeNumbers: map[golowered.Node]int{}, stepNumbers: map[*step]int{},
	}
	for _, form := range forms {
		_, isSlice := form.Type.Underlying().(*types.Slice)
		l.routes.Forms = append(l.routes.Forms, golowered.Form{
			Foreigns: form.Foreigns, Type: form.Name, IsSlice: isSlice, Columns: map[int64]golowered.Column{},
		})
	}
	for _, column := range columns {
		l.addColumn(forms, column)
	}
	l.routes.Declarations = f.declarations.String() +
		spell.Template(helpers, f.names.Import("reflect"), f.names.Import("unsafe")) +
		spell.Template(onceType, f.names.Import("sync"))
	return l.routes, l.variables
}

func (l *listing) addColumn(forms []Form, column Column) {
	place := column.Type
	toPlaces := sync.OnceValue(func() []golowered.Segment { return l.segments(column, l.find) })
	toHeld := sync.OnceValue(func() []golowered.Segment { return l.segments(column, l.findHeld) })
	for i, form := range forms {
		var listed golowered.Column
		switch t := form.Type.Underlying().(type) {
		case *types.Pointer:
			array, _ := t.Elem().Underlying().(*types.Array)
			if !isAlike(t.Elem(), place) && (array == nil || !isAlike(array.Elem(), place)) {
				continue
			}
			listed = golowered.Column{Segments: toPlaces(), Conversion: l.toPointer(form, place)}
		case *types.Slice:
			if !isAlike(t.Elem(), place) {
				continue
			}
			listed = golowered.Column{Segments: toPlaces(), Conversion: l.toSlice(form, place)}
		default:
			conversion, ok := l.toHeld(form, place)
			if !ok {
				continue
			}
			listed = golowered.Column{Segments: toHeld(), Conversion: conversion}
		}
		l.routes.Forms[i].Columns[column.Number] = listed
	}
}

func (l *listing) segments(column Column, find func(goinput.Value) *route) (segments []golowered.Segment) {
	var next golowered.Node // what would make the last segment longer
	for row := int64(0); row < column.Rows; row++ {
		found := find(column.PlaceAt(row))
		if found == nil {
			next = golowered.Node{Step: -1}
			continue
		}
		node := l.describe(found)
		if row > 0 && node == next {
			last := &segments[len(segments)-1]
			last.Count++
			for last.Count%leap == 0 && l.goesOn(column, row, node) {
				row, node.Index, last.Count = row+leap, node.Index+leap, last.Count+leap
			}
		} else {
			segments = append(segments, golowered.Segment{Row: row, Count: 1, Node: l.number(node)})
		}
		next = node
		next.Index++
	}
	return segments
}

// leap is how many rows of a long array are listed for the cost of finding two.
const leap = 256

// goesOn reports whether the leap rows after one are the next elements of the array that its node leads into. They
// are if the last is, and if the others lie evenly between. In a copy there must be no other way to choose from.
func (l *listing) goesOn(column Column, row int64, node golowered.Node) bool {
	if row+leap >= column.Rows {
		return false
	}
	first, last := column.PlaceAt(row), column.PlaceAt(row+leap)
	stride := column.PlaceAt(row+1).Address.Offset - first.Address.Offset
	for i := int64(1); i <= leap; i++ {
		if column.PlaceAt(row+i).Address != first.Address.Plus(i*stride) {
			return false
		}
	}
	toFirst, toLast := l.find(first), l.find(last)
	if toFirst == nil || toLast == nil || l.describe(toFirst) != node || l.copiesOf(first.Address.Object) > 1 {
		return false
	}
	node.Index += leap
	return l.describe(toLast) == node
}

func (l *listing) describe(r *route) golowered.Node {
	node := golowered.Node{Step: l.stepNumber(r.step), Index: r.index, Key: r.key}
	if r.from != nil {
		if l.nodeOf[r.from] == 0 {
			l.nodeOf[r.from] = l.number(l.describe(r.from))
		}
		node.From = l.nodeOf[r.from]
	}
	return node
}

func (l *listing) number(node golowered.Node) int {
	if l.nodeNumbers[node] == 0 {
		l.nodeNumbers[node], l.routes.Nodes = len(l.routes.Nodes), append(l.routes.Nodes, node)
	}
	return l.nodeNumbers[node]
}

func (l *listing) stepNumber(s *step) int {
	number, isKnown := l.stepNumbers[s]
	if isKnown {
		return number
	}
	listed := s.Step
	if !s.isElement {
		listed.ToSlice.Statements = listed.ToPlace.Statements + moveTo("$sliceOfOne($local_at)")
	}
	if s.variable != nil && !slices.Contains(l.variables, s.variable) {
		l.variables = append(l.variables, s.variable)
	}
	l.stepNumbers[s], l.routes.Steps = len(l.routes.Steps), append(l.routes.Steps, listed)
	return l.stepNumbers[s]
}

// The conversions below set $local_value. Where a type cannot be named, they read the value as the form's, which
// has the same layout.

func (l *listing) toPointer(form Form, place types.Type) golowered.Code {
	if l.canName(form, place) && types.ConvertibleTo(types.NewPointer(place), form.Type) {
		statements := setValue("%s(&%s)", form.Name, l.typed(place))
		return golowered.Code{Expression: form.Name + "(&@)", Statements: statements}
	}
	return l.castCopy(form)
}

func (l *listing) toSlice(form Form, place types.Type) golowered.Code {
	if l.canName(form, place) && types.Identical(form.Type.Underlying().(*types.Slice).Elem(), place) {
		return golowered.Code{
			Expression: form.Name + "(@)",
			Statements: setValue("%s($local_at.([]%s))", form.Name, l.names.Type(place)),
		}
	}
	return l.castCopy(form)
}

// toHeld reports false if what a place holds cannot be of the form's type.
func (l *listing) toHeld(form Form, place types.Type) (golowered.Code, bool) {
	areInterfaces := types.IsInterface(form.Type) && types.IsInterface(place)
	_, isChannel := place.Underlying().(*types.Chan)
	isSame := isAlike(form.Type, place) ||
		isChannel && !types.IsInterface(form.Type) && types.ConvertibleTo(place.Underlying(), form.Type.Underlying())
	switch {
	case (isSame || areInterfaces) && l.canName(form, place) && types.ConvertibleTo(place, form.Type):
		statements := setValue("%s(%s)", form.Name, l.typed(place))
		return golowered.Code{Expression: form.Name + "(@)", Statements: statements}, true
	case isSame:
		return golowered.Code{Statements: setValue("*(*%s)($rawPointer($local_at))", form.Name)}, true
	case areInterfaces && l.canName(form, place):
		return golowered.Code{Statements: assertValue("interface{}("+l.typed(place)+")", form)}, true
	case areInterfaces && l.names.CanName(form.Type):
		return golowered.Code{Statements: assertValue(l.reflected()+".Interface()", form)}, true
	}
	return golowered.Code{}, false
}

func (l *listing) canName(form Form, place types.Type) bool {
	return l.names.CanName(form.Type) && l.names.CanName(place)
}

// castCopy converts the pointer or the slice that is in hand.
func (l *listing) castCopy(form Form) golowered.Code {
	const cast = "*(*%s)($rawPointer($copyOf(%s.ValueOf($local_at))))"
	return golowered.Code{Statements: setValue(cast, form.Name, l.names.Import("reflect"))}
}

func setValue(format string, args ...any) string {
	return spell.Template("$local_value := "+format+"\n", args...)
}

// assertValue gives nil for a row that is not of the form's type, and so is never needed in it.
func assertValue(content string, form Form) string {
	return spell.Template("$local_value, _ := %s.(%s)\n", content, form.Name)
}
