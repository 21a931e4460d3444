package golower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

// This file puts one instance's snapshot into tables. It starts from the roots that the code uses, and follows each
// reference in a field that the code reads.
//
// Each path, such as config.Users[i].Name, has a column of its own. So a residual that searches the names holds no
// passwords, and no names from elsewhere. Recursive types would make paths without end, so where a path comes to a type
// for the second time, it goes back to the tables of the first. A value that several paths lead to has a row on each.
// No code can tell: nothing static is written, and pointers are compared by their addresses in the snapshot.

const (
	// rootsColumn has the roots as its targets.
	rootsColumn = 0
	// mostColumns is how many there are before all the further paths from a root share tables.
	mostColumns = 2000
)

type layout struct {
	*lowering
	snapshot
	columns []*column
	// unscanned has the rows whose references have not been followed yet.
	unscanned []extent
}

// A sort is what the references have in common that lead into one table.
type sort struct {
	// typ is that of the table's values. It is nil for closures, whose table has a column for each free variable.
	typ     types.Type
	closure *closure
	// keysOf and valuesOf are the type of a map.
	keysOf, valuesOf types.Type
}

func (l *lowering) layOut() {
	l.layouts = nil
	for i := range l.heaps {
		one := &layout{lowering: l, snapshot: l.snapshotOf(i)}
		one.addRoots()
		for ; len(one.unscanned) > 0; one.unscanned = one.unscanned[1:] {
			one.scan(one.unscanned[0])
		}
		l.layouts = append(l.layouts, one)
	}
}

func (l *layout) addRoots() {
	roots := l.newTable(nil, nil, nil)
	for _, variable := range l.needs.roots {
		var v goinput.Value
		if variable.Kind() == types.PackageVar {
			v, _ = l.heap.Variable(variable)
		} else {
			v = l.heap.Parameter(l.staticPosition(variable), variable.Type())
		}
		c := l.newTable(variable.Type(), variable, nil)
		roots.lists[targets] = append(roots.lists[targets], c.number)
		l.addRows(c.table, 1, v.Next)
	}
}

// newTable returns the table's first column.
func (l *layout) newTable(t types.Type, variable *types.Var, above *column) *column {
	rows := &table{firstOf: map[stretch]int64{}, spent: map[goinput.Address]int64{}}
	return l.addColumn(&column{table: rows, typ: t, variable: variable, above: above})
}

// addColumn also adds those that follow from its type alone.
func (l *layout) addColumn(c *column) *column {
	c.number, c.owned, c.firstRowOf = int64(len(l.columns)), map[sort]*column{}, map[int]int64{}
	l.columns, c.table.columns = append(l.columns, c), append(c.table.columns, c)
	if c.typ == nil {
		return c
	}
	c.typ = l.canonical(c.typ)
	switch t := c.typ.Underlying().(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			if l.isNeeded(t, i) {
				l.addPart(c, i, t.Field(i).Type(), func(v goinput.Value) goinput.Value { return v.Field(i) })
			}
		}
	case *types.Array:
		l.target(c, sort{typ: t.Elem()})
	}
	return c
}

func (l *layout) addPart(whole *column, i int, t types.Type, find func(goinput.Value) goinput.Value) {
	part := l.addColumn(&column{table: whole.table, typ: t, variable: whole.variable, above: whole, find: find})
	whole.set(targets, int64(i), part.number)
}

// target returns the table that the references of one sort in a column lead to, and their tag.
func (l *layout) target(c *column, s sort) (rows *table, tag int64) {
	if s.typ != nil {
		s.typ = l.canonical(s.typ)
	}
	owner := l.ownerOf(c, s)
	if !slices.Contains(c.sorts, s) {
		if owner.owned[s] == nil {
			owner.owned[s] = l.newTable(s.typ, c.variable, c)
			if s.typ == nil {
				l.addFreeVariables(owner.owned[s], s.closure.function.FreeVars)
			}
		}
		c.sorts, c.lists[targets] = append(c.sorts, s), append(c.lists[targets], owner.owned[s].number)
	}
	tag = int64(slices.Index(c.sorts, s))
	return l.columns[c.lists[targets][tag]].table, tag
}

func (l *layout) addFreeVariables(closures *column, variables []*ssa.FreeVar) {
	for i, free := range variables {
		l.addPart(closures, i, pointee(free.Type()), func(v goinput.Value) goinput.Value {
			variable, _ := l.freeVariable(v.Function(), free)
			return variable
		})
	}
}

// ownerOf returns the first column on the path to c that has its type. All interfaces and functions count as one type,
// since any may lead to any other.
func (l *layout) ownerOf(c *column, s sort) *column {
	endsPath := s.typ != nil && s.keysOf == nil && s.valuesOf == nil && !holds(s.typ, isReference)
	if endsPath || !isReference(c.typ) {
		return c
	}
	owner := c
	for above := c.above; above != nil; above = above.above {
		isAlike := above.typ == c.typ || above.typ != nil && hidesItsTarget(above.typ) && hidesItsTarget(c.typ)
		if isAlike && isReference(above.typ) || c.number > mostColumns && above.above == nil {
			owner = above
		}
	}
	return owner
}

func hidesItsTarget(t types.Type) bool { return isA[*types.Signature](t) || types.IsInterface(t) }

// scan follows the arrays and the references in some rows.
func (l *layout) scan(e extent) {
	for _, c := range e.table.columns {
		if c.typ == nil || scalarType(c.typ) != nil || isA[*types.Struct](c.typ) {
			continue
		}
		for i := range e.count {
			row, v := e.first+i, c.valueIn(e.nth(i))
			if array, isArray := c.typ.Underlying().(*types.Array); isArray {
				c.set(starts, row, l.rowOfElements(l.columns[c.lists[targets][0]].table, v.Index(0), array.Len()))
				continue
			}
			for _, kind := range listsFor(c.typ) {
				c.set(kind, row, 0)
			}
			tag := l.follow(c, row, v)
			c.set(tags, row, tag)
			switch tag {
			case nilTag:
				c.facts[nilRows]++
			case oddTag:
				c.facts[oddRows]++
			}
		}
	}
}

// listsFor returns the lists in which a reference of a type has a word, besides its tag.
func listsFor(t types.Type) []listKind {
	switch t.Underlying().(type) {
	case *types.Slice:
		return []listKind{starts, lengths, capacities}
	case *types.Map:
		return []listKind{starts, lengths, bucketBits, firstBuckets, firstPositions, positionCounts}
	}
	return []listKind{starts}
}

// follow gives rows to what a reference leads to, and returns its tag.
func (l *layout) follow(c *column, row int64, v goinput.Value) int64 {
	switch {
	case is(c.typ, types.IsComplex):
		return oddTag
	case v.IsNil():
		return nilTag
	case !isReference(c.typ) || v.Opaque() != "":
		return oddTag
	}
	switch t := c.typ.Underlying().(type) {
	case *types.Pointer:
		return l.followTo(c, row, sort{typ: t.Elem()}, v.Elem())
	case *types.Slice:
		return l.followSlice(c, row, v)
	case *types.Map:
		l.followMap(c, row, v)
		return 0
	case *types.Interface:
		tag := l.followTo(c, row, sort{typ: v.Elem().Type}, v.Elem())
		return c.withCase(tag, l.boxOf(v.Elem().Type).number)
	}
	return l.followFunction(c, row, v)
}

func (l *layout) followTo(c *column, row int64, s sort, v goinput.Value) int64 {
	if s.typ != nil && !l.isWellTyped(v, 1) {
		return oddTag
	}
	rows, tag := l.target(c, s)
	c.set(starts, row, l.rowOf(rows, v, 1))
	return tag
}

// withCase notes the number of the box or the closure that a tag stands for, and returns the tag.
func (c *column) withCase(tag, number int64) int64 {
	if tag >= 0 {
		c.set(cases, tag, number)
	}
	return tag
}

func (l *layout) followSlice(c *column, row int64, v goinput.Value) int64 {
	if !l.isWellTyped(v.Index(0), v.Cap()) {
		return oddTag
	}
	element, reach := elementOf(c.typ), v.Len()
	if l.isNeeded(element, needsSpare) {
		reach = v.Cap()
	}
	rows, tag := l.target(c, sort{typ: element})
	c.set(starts, row, l.rowOfElements(rows, v.Index(0), reach))
	c.set(lengths, row, v.Len())
	c.set(capacities, row, v.Cap())
	return tag
}

func (l *layout) followFunction(c *column, row int64, v goinput.Value) int64 {
	f := v.Function()
	source := l.codeOf(f)
	isLacking := func(free *ssa.FreeVar) bool {
		_, isThere := l.freeVariable(f, free)
		return !isThere
	}
	if source == nil || slices.ContainsFunc(source.FreeVars, isLacking) {
		return oddTag
	}
	s := sort{closure: l.closureOf(source, c.typ, isMethodValue(f))}
	s.closure.isRecorded = true
	if isMethodValue(f) {
		v, _ = l.receiverOf(f)
		s.typ = v.Type
	}
	return c.withCase(l.followTo(c, row, s, v), s.closure.number)
}
