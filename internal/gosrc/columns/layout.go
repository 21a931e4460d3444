// Package columns puts one instance's snapshot into tables. It starts from the roots that the code uses, and follows
// each reference in a field that the code reads.
//
// Each path, such as config.Users[i].Name, has a column of its own. So a residual that searches the names holds no
// passwords, and no names from elsewhere. Recursive types would make paths without end, so where a path comes to a type
// for the second time, it goes back to the tables of the first. A value that several paths lead to has a row on each.
//
// It is trusted. It is right because each row has what the snapshot has, and no code can tell two rows of one value
// apart: nothing static is written, and pointers are compared by their addresses in the snapshot.
package columns

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
	"github.com/nauxflow/nauxflow/internal/gosrc/reflection"
	"github.com/nauxflow/nauxflow/internal/gosrc/source"
)

const (
	// RootsColumn has the roots as its targets.
	RootsColumn = 0
	// mostColumns is how many there are before all the further paths from a root share tables.
	mostColumns = 2000
)

// An Input is a snapshot, and how the code knows the things in it.
type Input struct {
	Source   *source.Source
	Snapshot source.Snapshot
	// StandAlone says that the generated file can get at nothing real.
	StandAlone bool
	// StaticPosition returns which of the instance's static values a parameter is.
	StaticPosition func(*types.Var) int
	// BoxOf numbers the type in an interface, TypeBoxOf the type that a reflect.Type describes, and ClosureOf a
	// function in a value of some type.
	BoxOf, TypeBoxOf func(types.Type) int64
	ClosureOf        func(function *ssa.Function, t types.Type, isMethodValue bool) int64
}

// A Layout is a snapshot in columns.
type Layout struct {
	Input
	needs *Needs
	// Columns are in the order of their numbers.
	Columns []*Column
	// unscanned has the rows whose references have not been followed yet.
	unscanned []extent
}

// A sort is what the references have in common that lead into one table.
type sort struct {
	// typ is that of the table's values. It is nil for closures, whose table has a column for each free variable.
	typ      types.Type
	function *ssa.Function
	// keysOf and valuesOf are the type of a map.
	keysOf, valuesOf types.Type
	// described is the type that a value of package reflect is about.
	described types.Type
}

// LayOut lays out what is needed of a snapshot.
func LayOut(needs *Needs, input Input) *Layout {
	l := &Layout{Input: input, needs: needs}
	l.addRoots()
	for ; len(l.unscanned) > 0; l.unscanned = l.unscanned[1:] {
		l.scan(l.unscanned[0])
	}
	return l
}

func (l *Layout) addRoots() {
	roots := l.newTable(nil, nil, nil)
	for _, variable := range l.needs.roots {
		var v goinput.Value
		if variable.Kind() == types.PackageVar {
			v, _ = l.Snapshot.Heap.Variable(variable)
		} else {
			v = l.Snapshot.Heap.Parameter(l.StaticPosition(variable), variable.Type())
		}
		c := l.newTable(variable.Type(), variable, nil)
		roots.lists[Targets] = append(roots.lists[Targets], c.Number)
		l.addRows(c.table, 1, v.Next)
	}
}

// newTable returns the table's first column.
func (l *Layout) newTable(t types.Type, variable *types.Var, above *Column) *Column {
	rows := &table{firstOf: map[stretch]int64{}, spent: map[goinput.Address]int64{}}
	return l.addColumn(&Column{table: rows, Type: t, Variable: variable, above: above})
}

// addColumn also adds those that follow from its type alone.
func (l *Layout) addColumn(c *Column) *Column {
	c.Number, c.owned, c.firstRowOf = int64(len(l.Columns)), map[sort]*Column{}, map[int]int64{}
	l.Columns, c.table.columns = append(l.Columns, c), append(c.table.columns, c)
	if c.Type == nil {
		return c
	}
	c.Type = l.Source.Canonical(c.Type)
	switch t := c.Type.Underlying().(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			if l.needs.has(t, i) {
				l.addPart(c, i, t.Field(i).Type(), func(v goinput.Value) goinput.Value { return v.Field(i) })
			}
		}
	case *types.Array:
		l.target(c, sort{typ: t.Elem()})
	}
	return c
}

func (l *Layout) addPart(whole *Column, i int, t types.Type, find func(goinput.Value) goinput.Value) {
	part := l.addColumn(&Column{table: whole.table, Type: t, Variable: whole.Variable, above: whole, find: find})
	whole.set(Targets, int64(i), part.Number)
}

// target returns the table that the references of one sort in a column lead to, and their tag.
func (l *Layout) target(c *Column, s sort) (rows *table, tag int64) {
	if s.typ != nil {
		s.typ = l.Source.Canonical(s.typ)
	}
	owner := l.ownerOf(c, s)
	if !slices.Contains(c.sorts, s) {
		if owner.owned[s] == nil {
			owner.owned[s] = l.newTable(s.typ, c.Variable, c)
			if s.typ == nil {
				l.addFreeVariables(owner.owned[s], s.function.FreeVars)
			}
		}
		c.sorts, c.lists[Targets] = append(c.sorts, s), append(c.lists[Targets], owner.owned[s].Number)
	}
	tag = int64(slices.Index(c.sorts, s))
	return l.Columns[c.lists[Targets][tag]].table, tag
}

func (l *Layout) addFreeVariables(closures *Column, variables []*ssa.FreeVar) {
	for i, free := range variables {
		l.addPart(closures, i, gotype.Pointee(free.Type()), func(v goinput.Value) goinput.Value {
			variable, _ := l.Snapshot.FreeVariable(v.Function(), free)
			return variable
		})
	}
}

// ownerOf returns the first column on the path to c that has its type. All interfaces and functions count as one type,
// since any may lead to any other.
func (l *Layout) ownerOf(c *Column, s sort) *Column {
	endsPath := s.typ != nil && s.keysOf == nil && s.valuesOf == nil && !gotype.Holds(s.typ, gotype.IsReference)
	if endsPath || !gotype.IsReference(c.Type) {
		return c
	}
	owner := c
	for above := c.above; above != nil; above = above.above {
		bothHide := above.Type != nil && gotype.HidesItsTarget(above.Type) && gotype.HidesItsTarget(c.Type)
		isAlike := above.Type == c.Type || bothHide
		if isAlike && gotype.IsReference(above.Type) || c.Number > mostColumns && above.above == nil {
			owner = above
		}
	}
	return owner
}

// scan follows the arrays and the references in some rows.
func (l *Layout) scan(e extent) {
	for _, c := range e.table.columns {
		if c.Type == nil || gotype.ScalarType(c.Type) != nil || isStructOfParts(c.Type) {
			continue
		}
		for i := range e.count {
			row, v := e.first+i, c.valueIn(e.nth(i))
			if array, isArray := c.Type.Underlying().(*types.Array); isArray {
				c.set(Starts, row, l.rowOfElements(l.Columns[c.lists[Targets][0]].table, v.Index(0), array.Len()))
				continue
			}
			for _, kind := range listsFor(c.Type) {
				c.set(kind, row, 0)
			}
			tag := l.follow(c, row, v)
			c.set(Tags, row, tag)
			switch tag {
			case NilTag:
				c.facts[NilRows]++
			case OddTag:
				c.facts[OddRows]++
			}
		}
	}
}

func isStructOfParts(t types.Type) bool {
	return gotype.IsA[*types.Struct](t) && !reflection.IsValue(t)
}

// listsFor returns the lists in which a reference of a type has a word, besides its tag.
func listsFor(t types.Type) []List {
	switch t.Underlying().(type) {
	case *types.Slice:
		return []List{Starts, Lengths, Capacities}
	case *types.Map:
		return []List{Starts, Lengths, BucketBits, FirstBuckets, FirstPositions, PositionCounts}
	}
	return []List{Starts}
}

// follow gives rows to what a reference leads to, and returns its tag.
func (l *Layout) follow(c *Column, row int64, v goinput.Value) int64 {
	switch {
	case gotype.Is(c.Type, types.IsComplex):
		return OddTag
	case reflection.IsValue(c.Type):
		return l.followReflectValue(c, v)
	case v.IsNil():
		return NilTag
	case !gotype.IsReference(c.Type) || v.Opaque() != "":
		return OddTag
	}
	switch t := c.Type.Underlying().(type) {
	case *types.Pointer:
		return l.followTo(c, row, sort{typ: t.Elem()}, v.Elem())
	case *types.Slice:
		return l.followSlice(c, row, v)
	case *types.Map:
		return l.followMap(c, row, v)
	case *types.Interface:
		if reflection.IsDescriptor(v.Elem().Type) {
			return l.followDescribed(c, v.Elem().Described(), l.TypeBoxOf)
		}
		tag := l.followTo(c, row, sort{typ: v.Elem().Type}, v.Elem())
		return c.withCase(tag, l.BoxOf(v.Elem().Type))
	}
	return l.followFunction(c, row, v)
}

func (l *Layout) followTo(c *Column, row int64, s sort, v goinput.Value) int64 {
	if s.typ != nil && !l.Snapshot.IsWellTyped(v, 1) {
		return OddTag
	}
	rows, tag := l.target(c, s)
	c.set(Starts, row, l.rowOf(rows, v, 1))
	return tag
}

// followReflectValue knows only the zero Value, and one that holds a marker, which is a value of no size.
func (l *Layout) followReflectValue(c *Column, v goinput.Value) int64 {
	descriptor, flags, isAsExpected := reflection.FieldsOfValue(v.Type)
	if !isAsExpected {
		return OddTag
	}
	held := v.Field(descriptor).Described()
	switch flags := v.Field(flags).Int(); {
	case flags == 0:
		return NilTag
	case held == nil || l.Source.Sizes.Sizeof(held) > 0 || !reflection.IsPlainValue(flags, held):
		return OddTag
	}
	return l.followDescribed(c, held, l.BoxOf)
}

// followDescribed is for a value of which there is nothing to know but a type. That is nil if it is not known.
func (l *Layout) followDescribed(c *Column, t types.Type, numberOf func(types.Type) int64) int64 {
	if t == nil {
		return OddTag
	}
	_, tag := l.target(c, sort{typ: types.NewStruct(nil, nil), described: l.Source.Canonical(t)})
	return c.withCase(tag, numberOf(t))
}

// withCase notes the number of the box or the closure that a tag stands for, and returns the tag.
func (c *Column) withCase(tag, number int64) int64 {
	if tag >= 0 {
		c.set(Cases, tag, number)
	}
	return tag
}

func (l *Layout) followSlice(c *Column, row int64, v goinput.Value) int64 {
	if !l.Snapshot.IsWellTyped(v.Index(0), v.Cap()) {
		return OddTag
	}
	element, reach := gotype.ElementOf(c.Type), v.Len()
	if l.needs.has(element, NeedsSpare) {
		reach = v.Cap()
	}
	rows, tag := l.target(c, sort{typ: element})
	c.set(Starts, row, l.rowOfElements(rows, v.Index(0), reach))
	c.set(Lengths, row, v.Len())
	c.set(Capacities, row, v.Cap())
	return tag
}

func (l *Layout) followFunction(c *Column, row int64, v goinput.Value) int64 {
	f := v.Function()
	function := l.Snapshot.CodeOf(f)
	isLacking := func(free *ssa.FreeVar) bool {
		_, isThere := l.Snapshot.FreeVariable(f, free)
		return !isThere
	}
	if function == nil || slices.ContainsFunc(function.FreeVars, isLacking) {
		return OddTag
	}
	s := sort{function: function}
	if source.IsMethodValue(f) {
		v, _ = l.Snapshot.ReceiverOf(f)
		s.typ = v.Type
	}
	return c.withCase(l.followTo(c, row, s, v), l.ClosureOf(function, c.Type, source.IsMethodValue(f)))
}
