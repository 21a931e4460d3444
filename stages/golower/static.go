package golower

import (
	"go/types"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/goinput"
)

// This file reads the snapshot, through the places of paths.go and the columns of columns.go.
// The program is the same for every instance: it has a case for each sort of reference that any
// instance holds. Nothing static is ever written, so a write bails, and the host refuses a
// residual in which that can happen.

// statics is what the layouts of all instances have in common.
type statics struct {
	lowering *lowering
	layouts  []*layout
	// roots has the static parameters and package-level variables that are used.
	roots []*root
	// places counts those of each root.
	places map[*types.Var]int
	// listed has the columns that the code reads, and numbers their positions there.
	listed  []column
	numbers map[column]int64
	// scanned has the columns that a scan has been added for.
	scanned map[column]bool
	// resliced has the types of element whose slices may be made longer. Any other slice is laid
	// out without its spare capacity.
	resliced map[types.Type]bool
	// markedNaNs has the places whose floats are read as bits.
	markedNaNs map[*staticPlace]bool
	// ways has what the words in each column of holders stand for.
	ways map[column][]way
}

type root struct {
	variable *types.Var
	place    *staticPlace
	find     func(*goinput.Heap) (goinput.Value, bool)
	// lacking counts the snapshots that do not have it.
	lacking int
}

func newStatics(l *lowering) *statics {
	s := &statics{
		lowering:   l,
		places:     map[*types.Var]int{},
		numbers:    map[column]int64{},
		scanned:    map[column]bool{},
		resliced:   map[types.Type]bool{},
		markedNaNs: map[*staticPlace]bool{},
		ways:       map[column][]way{},
	}
	for i, heap := range l.heaps {
		one := &layout{statics: s, heap: heap, snapshot: &l.wanted.Instances[i].Snapshot}
		one.reset()
		s.layouts = append(s.layouts, one)
	}
	return s
}

// addRoot gives a root its row in each layout that has it.
func (s *statics) addRoot(r *root) {
	r.lacking = 0
	for _, l := range s.layouts {
		v, recorded := r.find(l.heap)
		if !recorded {
			r.lacking++
			continue
		}
		l.addRows(r.place.region, 1, v.Next)
		l.scanNewRows()
	}
}

// scanFor has a column filled in, for all the rows that there are and will be.
func (s *statics) scanFor(c column, visit func(l *layout, p *staticPlace, row int64, v goinput.Value)) {
	if s.scanned[c] {
		return
	}
	s.scanned[c] = true
	added := scan{c.place, func(l *layout, row int64, v goinput.Value) { visit(l, c.place, row, v) }}
	c.place.region.scans = append(c.place.region.scans, added)
	for _, l := range s.layouts {
		l.run(added, 0, l.rowsOf(c.place.region).count)
		l.scanNewRows()
	}
}

func (s *statics) isResliced(element types.Type) bool {
	return s.resliced[s.lowering.canonical(element.Underlying())]
}

// noteReslice lays everything out again, if these bounds are the first that can reach the spare
// capacity of a static slice with such elements.
func (s *statics) noteReslice(element types.Type, at bounds) {
	if !at.hasHigh || s.isResliced(element) {
		return
	}
	learn(s.lowering, s.resliced, s.lowering.canonical(element.Underlying()))
	for _, l := range s.layouts {
		l.reset()
	}
	for _, r := range s.roots {
		s.addRoot(r)
	}
}

// root returns a pointer to a static parameter or variable, which find locates in a heap.
func (b *builder) root(variable *types.Var, find func(*goinput.Heap) (goinput.Value, bool)) value {
	s := b.statics
	i := slices.IndexFunc(s.roots, func(r *root) bool { return r.variable == variable })
	if i < 0 {
		place := s.newPlace(&region{variable: variable, form: oneRow}, b.canonical(variable.Type()), nil)
		i, s.roots = len(s.roots), append(s.roots, &root{variable: variable, place: place, find: find})
		s.addRoot(s.roots[i])
	}
	r := s.roots[i]
	there := func() value { return b.refer(staticPointerKind{r.place}) }
	missing := func() value {
		return b.refer(opaqueKind{"a use of the variable " + fullName(variable) + ", whose value was not recorded"})
	}
	switch r.lacking {
	case 0:
		return there()
	case len(s.layouts):
		return missing()
	}
	rows := b.lengthOfArray(b.column(column{place: r.place, aspect: addresses}))
	return b.ifElse(b.same(rows, integer(0)), missing, there)
}

// part gives some elements of an array, with no way to the others.
func (b *builder) part(array, start, length core.Operand) core.Operand {
	part := b.operate(core.OpTake, b.operate(core.OpDrop, array, start), length)
	if b.draft.typeOf(array).Equal(core.Text) {
		return part // a string has no spare capacity
	}
	return b.operate(core.OpClip, part)
}

func (b *builder) column(c column) core.Operand {
	s := b.statics
	if _, known := s.numbers[c]; !known {
		s.numbers[c], s.listed = int64(len(s.listed)), append(s.listed, c)
	}
	field := func(i int) core.Operand { return b.project(b.columns, i, columnsType.Fields()[i]) }
	directory := field(directoryField)
	start, length := b.readArray(directory, integer(2*s.numbers[c])), b.readArray(directory, integer(2*s.numbers[c]+1))
	return b.part(field(c.field()), start, length)
}

// read gives the row of a column that a pointer's payload leads to.
func (b *builder) read(c column, payload []value) core.Operand {
	if c.place.region.form == elementRows {
		return b.readArray(b.part(b.column(c), payload[0].operand, payload[1].operand), payload[2].operand)
	}
	return b.readArray(b.column(c), indexOf(payload))
}

// staticPointerKind points to a place. The form of the place's region says what its payload is.
type staticPointerKind struct{ to *staticPlace }

func (staticPointerKind) label() string { return "Static" }

// loadStatic loads the value at a place.
func (b *builder) loadStatic(p *staticPlace, payload []value) value {
	return b.load(b.refer(staticPointerKind{p}, payload...), p.typ)
}

func (k staticPointerKind) read(b *builder, a aspect, payload []value) core.Operand {
	return b.read(column{place: k.to, aspect: a}, payload)
}

func (k staticPointerKind) field(b *builder, payload []value, _ types.Type, i int) value {
	return b.refer(staticPointerKind{b.statics.field(k.to, i)}, payload...)
}

func (k staticPointerKind) slice(b *builder, payload []value, t *types.Array) value {
	start, length := integer(0), integer(t.Len())
	if b.Sizes.Sizeof(t) > 0 {
		b.statics.scanFor(column{place: k.to, aspect: starts}, (*layout).scanArray)
		start = k.read(b, starts, payload)
	}
	return b.staticSlice(b.statics.elements(k.to), start, length, length)
}

// staticSlice makes a slice of some rows. One of numbers is a view.
func (b *builder) staticSlice(of *staticPlace, start, length, capacity core.Operand) value {
	array := arrayFor(of.typ)
	if array == nil || b.statics.hasMarkedNaN(of) {
		return b.refer(staticSliceKind{of: of}, b.plains(start, length, capacity)...)
	}
	all := b.column(column{place: of, aspect: numbers})
	view := b.part(all, start, length)
	if b.statics.isResliced(of.typ) {
		view = b.operate(core.OpTake, b.part(all, start, capacity), length)
	}
	return b.refer(viewKind{array, theSnapshot, true}, b.plains(view, truth(false), capacity)...)
}

func (k staticPointerKind) load(b *builder, payload []value, t types.Type) value {
	switch scalarType(t) {
	case core.Bool:
		return b.plain(b.same(k.read(b, numbers, payload), integer(1)))
	case core.I64, core.F64:
		if b.statics.hasMarkedNaN(k.to) {
			return b.plain(b.floatOf(k.read(b, floatBits, payload)))
		}
		return b.plain(k.read(b, numbers, payload))
	case core.Text:
		return b.plain(k.loadText(b, payload))
	}
	b.statics.scanFor(column{place: k.to, aspect: tags}, (*layout).scanReference)
	kinds := k.to.kinds
	switch len(kinds) {
	case 0:
		b.bail("a static value that the lowering cannot follow")
	case 1:
		return k.loadAs(b, payload, kinds[0])
	}
	return b.search(k.read(b, tags, payload), upTo(len(kinds)), func(i int) value {
		return k.loadAs(b, payload, kinds[i])
	})
}

func (k staticPointerKind) loadText(b *builder, payload []value) core.Operand {
	text, start := b.column(column{place: k.to, aspect: characters}), k.read(b, starts, payload)
	if k.to.region.form == elementRows {
		first := payload[0].operand
		last := b.subtract(b.add(first, payload[1].operand), integer(1))
		from := b.readArray(b.column(column{place: k.to, aspect: earliestStarts}), first)
		to := b.readArray(b.column(column{place: k.to, aspect: latestEnds}), last)
		text, start = b.part(text, from, b.subtract(to, from)), b.subtract(start, from)
	}
	return b.part(text, start, k.read(b, lengths, payload))
}

// loadAs loads a reference that is known to be of a kind.
func (k staticPointerKind) loadAs(b *builder, payload []value, loaded kind) value {
	var target *staticPlace
	switch loaded := loaded.(type) {
	case staticSliceKind:
		start, length := k.read(b, starts, payload), k.read(b, lengths, payload)
		return b.staticSlice(loaded.of, start, length, k.read(b, capacities, payload))
	case staticPointerKind:
		target = loaded.to
	case staticMapKind:
		target = loaded.at
	case staticBoxKind:
		target = loaded.content
	case staticClosureKind:
		target = loaded.at
	case staticMethodKind:
		target = loaded.receiver
	default:
		return b.refer(loaded)
	}
	if target.find == nil {
		return b.refer(loaded, b.plain(k.read(b, starts, payload)))
	}
	return b.refer(loaded, payload...)
}

func (staticPointerKind) store(b *builder, _ []value, _ types.Type, _ value) { b.bailOnStaticWrite() }

// staticSliceKind is a slice whose elements are rows of a place.
type staticSliceKind struct {
	span
	of *staticPlace
}

func (staticSliceKind) label() string { return "StaticSlice" }

func (k staticSliceKind) element(b *builder, payload []value, _ types.Type, index core.Operand) value {
	b.checkIndex(index, payload[1].operand)
	return b.refer(staticPointerKind{k.of}, payload[0], payload[1], b.plain(index))
}

func (k staticSliceKind) reslice(b *builder, payload []value, _ types.Type, at bounds) value {
	b.statics.noteReslice(k.of.typ, at)
	return b.refer(k, k.cut(b, payload, at)...)
}
