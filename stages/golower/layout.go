package golower

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/internal/goinput"
)

// This file gives the regions of paths.go their rows, for one instance's snapshot. It starts
// from the variables, and follows each reference that the code loads. A value that several paths
// lead to has a row on each. No code can tell: nothing static is written, and pointers are
// compared by their addresses in the snapshot.

type layout struct {
	*statics
	heap     *goinput.Heap
	snapshot *goinput.Snapshot

	rows map[*region]*rows
	// words has the columns that scans fill in. A row that is missing at the end is 0.
	words map[column][]int64
	// tables has the header of each map that has been laid out.
	tables map[tableKey]map[aspect]int64
	// unscanned has the rows that have been added and not yet scanned, in order.
	unscanned []*extent

	// held has the routes from package-level variables to each pointer. It is made on first need.
	held map[heldPointer][]way
}

// A scan looks at the value in one row of a place, if there is one.
type scan struct {
	place *staticPlace
	visit func(l *layout, row int64, v goinput.Value)
}

type rows struct {
	count   int64
	extents []*extent
	// firstOf has the first row of each stretch of memory that has rows.
	firstOf map[stretch]int64
	// spent counts the rows that the slices of each array in the snapshot have been given.
	spent map[goinput.Address]int64
}

// A stretch is some values that are side by side in the snapshot.
type stretch struct {
	start goinput.Address
	count int64
}

// An extent is some rows that were added together. nth gives the value of each.
type extent struct {
	region       *region
	first, count int64
	nth          func(i int64) goinput.Value
}

// reset forgets all rows.
func (l *layout) reset() {
	l.rows, l.words = map[*region]*rows{}, map[column][]int64{}
	l.tables = map[tableKey]map[aspect]int64{}
}

func (l *layout) rowsOf(r *region) *rows {
	if l.rows[r] == nil {
		l.rows[r] = &rows{firstOf: map[stretch]int64{}, spent: map[goinput.Address]int64{}}
	}
	return l.rows[r]
}

// addRows returns the first of the new rows.
func (l *layout) addRows(r *region, count int64, nth func(i int64) goinput.Value) int64 {
	all := l.rowsOf(r)
	added := &extent{r, all.count, count, nth}
	if count > 0 {
		all.count, all.extents = all.count+count, append(all.extents, added)
		l.unscanned = append(l.unscanned, added)
	}
	return added.first
}

// rowOf returns the row of a value, which is followed by those of the next count-1 in its array.
func (l *layout) rowOf(r *region, v goinput.Value, count int64) int64 {
	all, key := l.rowsOf(r), stretch{v.Address, count}
	if _, done := all.firstOf[key]; !done {
		all.firstOf[key] = l.addRows(r, count, v.Next)
	}
	return all.firstOf[key]
}

// rowOfElements is rowOf for a slice or an array. Slices that overlap have rows of their own
// until those add up to twice their whole array. From then on they share the rows of that.
func (l *layout) rowOfElements(r *region, v goinput.Value, count int64) int64 {
	size := l.lowering.Sizes.Sizeof(v.Type)
	if count == 0 || size == 0 {
		return 0
	}
	all := l.rowsOf(r)
	if first, done := all.firstOf[stretch{v.Address, count}]; done {
		return first
	}
	whole, length := v.Run()
	index := (v.Address.Offset - whole.Address.Offset) / size
	all.spent[whole.Address] += count
	if all.spent[whole.Address] > 2*length && index+count <= length {
		return l.rowOf(r, whole, length) + index
	}
	return l.rowOf(r, v, count)
}

// valueAt returns the value in a row of a place. There is none behind a reference of another sort.
func (l *layout) valueAt(p *staticPlace, row int64) (goinput.Value, bool) {
	if p.find == nil {
		extents := l.rows[p.region].extents
		byLastRow := func(e *extent, row int64) int { return cmp.Compare(e.first+e.count-1, row) }
		i, _ := slices.BinarySearchFunc(extents, row, byLastRow)
		return extents[i].nth(row - extents[i].first), true
	}
	above, ok := l.valueAt(p.above, row)
	if !ok || p.when != nil && p.above.sorts[l.words[column{place: p.above, aspect: tags}][row]] != p.when {
		return goinput.Value{}, false
	}
	return p.find(l, above), true
}

// run does a scan on some rows.
func (l *layout) run(s scan, from, to int64) {
	for row := from; row < to; row++ {
		if v, ok := l.valueAt(s.place, row); ok {
			s.visit(l, row, v)
		}
	}
}

// scanNewRows scans the rows that have been added, and those that this adds in turn.
func (l *layout) scanNewRows() {
	for len(l.unscanned) > 0 {
		next := l.unscanned[0]
		l.unscanned = l.unscanned[1:]
		for _, s := range next.region.scans {
			l.run(s, next.first, next.first+next.count)
		}
	}
}

// set fills in one row of a column.
func (l *layout) set(c column, row, word int64) {
	words := l.words[c]
	words = append(words, make([]int64, max(row+1-int64(len(words)), 0))...)
	words[row] = word
	l.words[c] = words
}

// scanArray notes where the elements of an array are.
func (l *layout) scanArray(p *staticPlace, row int64, v goinput.Value) {
	length := p.typ.Underlying().(*types.Array).Len()
	l.set(column{place: p, aspect: starts}, row, l.rowOfElements(l.elements(p).region, v.Index(0), length))
}

// scanReference notes the sort of a reference, and gives rows to what it leads to.
func (l *layout) scanReference(p *staticPlace, row int64, v goinput.Value) {
	set := func(a aspect, word int64) { l.set(column{place: p, aspect: a}, row, word) }
	sort, find := l.sortOf(v)
	var target *staticPlace
	switch sort.(type) {
	case nilKind, opaqueKind, closureKind:
	case staticSliceKind:
		target = l.elements(p)
		set(starts, l.rowOfElements(target.region, v.Index(0), l.reachOf(v)))
		set(lengths, v.Len())
		set(capacities, v.Cap())
	default:
		found := find(l, v)
		target = l.target(p, sort, found.Type, find)
		if target.find == nil {
			set(starts, l.rowOf(target.region, found, 1))
		}
	}
	if !slices.Contains(p.sorts, sort) {
		p.sorts, p.kinds = append(p.sorts, sort), append(p.kinds, withPlace(sort, target))
		l.lowering.grew = true
	}
	set(tags, int64(slices.Index(p.sorts, sort)))
}

// reachOf returns how many elements of a slice the code can get to.
func (l *layout) reachOf(slice goinput.Value) int64 {
	if l.isResliced(elementOf(slice.Type)) {
		return slice.Cap()
	}
	return slice.Len()
}

// sortOf returns the kind of a reference, less its place, and how to find what it leads to.
func (l *layout) sortOf(v goinput.Value) (kind, finder) {
	switch {
	case v.IsNil():
		return nilKind{}, nil
	case v.Opaque() != "":
		return opaqueKind{"a use of a static value that could not be recorded (" + v.Opaque() + ")"}, nil
	}
	switch v.Type.Underlying().(type) {
	case *types.Pointer:
		if l.isWellTyped(v.Elem(), 1) {
			return staticPointerKind{}, findElem
		}
	case *types.Slice:
		if l.isWellTyped(v.Index(0), v.Cap()) {
			return staticSliceKind{}, nil
		}
	case *types.Map:
		return staticMapKind{}, findItself
	case *types.Interface:
		if l.isWellTyped(v.Elem(), 1) {
			return staticBoxKind{typ: l.lowering.canonical(v.Elem().Type)}, findElem
		}
	default:
		return l.sortOfFunction(v.Function())
	}
	return opaqueKind{"a use of a static " + describe(v.Type) + " that points into a value of another type"}, nil
}

func findElem(_ *layout, v goinput.Value) goinput.Value   { return v.Elem() }
func findItself(_ *layout, v goinput.Value) goinput.Value { return v }

func findReceiver(l *layout, v goinput.Value) goinput.Value {
	receiver, _ := l.receiverOf(v.Function())
	return receiver
}

// withPlace makes a kind of a sort.
func withPlace(sort kind, p *staticPlace) kind {
	switch sort := sort.(type) {
	case staticPointerKind:
		return staticPointerKind{p}
	case staticSliceKind:
		return staticSliceKind{of: p}
	case staticMapKind:
		return staticMapKind{p}
	case staticBoxKind:
		return staticBoxKind{sort.typ, p}
	case staticClosureKind:
		return staticClosureKind{sort.function, p}
	case staticMethodKind:
		return staticMethodKind{sort.method, p}
	}
	return sort
}

// isWellTyped reports whether a value, and the count-1 that follow it, are a part of their
// object's type. Numbers can be read from any memory.
func (l *layout) isWellTyped(v goinput.Value, count int64) bool {
	numbers := v.Type
	if array, ok := v.Type.Underlying().(*types.Array); ok {
		numbers = array.Elem()
	}
	size := l.lowering.Sizes.Sizeof(v.Type)
	if arrayFor(numbers) != nil || count == 0 || size == 0 {
		return true
	}
	object := l.snapshot.Objects[v.Address.Object]
	whole := types.NewArray(l.heap.Type(object.Type), object.Len)
	start, length, ok := l.lowering.FindRun(whole, v.Address.Offset, v.Type)
	return ok && (v.Address.Offset-start)/size+count <= length
}

// codeOf returns the code of a function value, or nil if that is not known. For a method value
// of an interface, it is the method of what the interface holds.
func (l *layout) codeOf(f *goinput.Function) *ssa.Function {
	program := l.lowering.source
	checked := program.Package(f.Package)
	switch {
	case f.Literal != goinput.Place{}:
		return program.literalAt(f.Literal)
	case checked == nil:
		return nil
	case f.Receiver != 0 && len(f.Captured) == 1:
		receiver, ok := l.receiverOf(f)
		if !ok {
			return nil
		}
		return program.method(receiver.Type, checked.Types, f.Name)
	case f.Receiver != 0:
		return program.method(l.heap.Type(f.Receiver), checked.Types, f.Name)
	}
	function := program.ssa.Package(checked.Types).Func(f.Name)
	if function == nil || function.TypeParams().Len() > 0 {
		return nil
	}
	return function
}

func (l *layout) captured(c goinput.Capture) goinput.Value {
	return l.heap.At(c.Address, l.heap.Type(c.Type))
}

// receiverOf returns the concrete receiver of a method value.
func (l *layout) receiverOf(f *goinput.Function) (goinput.Value, bool) {
	receiver := l.captured(f.Captured[0])
	if !types.IsInterface(receiver.Type) {
		return receiver, true
	}
	if receiver.IsNil() || receiver.Opaque() != "" {
		return goinput.Value{}, false
	}
	return receiver.Elem(), true
}

func (l *layout) sortOfFunction(f *goinput.Function) (kind, finder) {
	unknown := opaqueKind{fmt.Sprintf("a call to a static function value whose source is not known (%s.%s)",
		f.Package, f.Name)}
	function := l.codeOf(f)
	switch {
	case function == nil:
		return unknown, nil
	case f.Receiver != 0 && len(f.Captured) == 1:
		if receiver, _ := l.receiverOf(f); !l.isWellTyped(receiver, 1) {
			return unknown, nil
		}
		return staticMethodKind{method: function}, findReceiver
	case len(function.FreeVars) == 0:
		return closureKind{function}, nil
	}
	for _, free := range function.FreeVars {
		if _, ok := l.freeVariable(f, free); !ok {
			return unknown, nil
		}
	}
	return staticClosureKind{function: function}, findItself
}

// freeVariable returns the variable that a closure has captured.
func (l *layout) freeVariable(f *goinput.Function, free *ssa.FreeVar) (goinput.Value, bool) {
	i := slices.IndexFunc(f.Captured, func(c goinput.Capture) bool { return c.Name == free.Name() })
	if i < 0 {
		return goinput.Value{}, false
	}
	variable := l.captured(f.Captured[i])
	return variable, types.Identical(variable.Type, pointee(free.Type())) && l.isWellTyped(variable, 1)
}
