package golower

import (
	"go/types"
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/goinput"
)

// This file reads the snapshot, which layout.go has turned into a few constant columns.
// The program is the same for every instance: it finds what it needs from the roots, and
// has a case for each variant that any instance holds. Nothing static is ever written, so
// a write bails, and the host refuses a residual in which that can happen.

// A column is a position in the tuple of static values.
type column int

const (
	// rootsColumn has the address of each static parameter and package-level variable.
	rootsColumn column = iota
	wordsColumn
	// mapsColumn is laid out as the words are. It is apart so that a residual which needs
	// a map's table does not keep all the words.
	mapsColumn
	// The next three hold the elements of slices and arrays of numbers and bools.
	integersColumn
	floatsColumn
	bytesColumn
	textColumn
)

var columnsType = core.TupleOf(integerArray, integerArray, integerArray, integerArray, floatArray, byteArray, core.Text)

// columnFor returns the column that holds slices and arrays of a type, if they have one of their own.
func columnFor(element types.Type) (column, bool) {
	switch {
	case isKind(element, types.Uint8) || is(element, types.IsBoolean):
		return bytesColumn, true
	case is(element, types.IsInteger):
		return integersColumn, true
	case is(element, types.IsFloat):
		return floatsColumn, true
	}
	return 0, false
}

func (b *builder) column(c column) core.Operand {
	return b.project(b.columns, int(c), columnsType.Fields()[c])
}

// statics is what the layouts of all instances have in common.
type statics struct {
	lowering *lowering
	layouts  []*layout
	// roots numbers the static parameters and package-level variables that are used.
	roots map[*types.Var]int64
	// lacking counts, for each root, the snapshots that do not have it.
	lacking map[*types.Var]int
	// variants has, for the underlying type of a reference, the variants that the snapshots hold.
	variants map[types.Type]map[*variant]bool
	// holders has, for a type of pointer, the variables that name such pointers.
	holders map[types.Type][]*types.Var
	sizes   map[types.Type]int64
}

func newStatics(l *lowering) *statics {
	s := &statics{
		lowering: l,
		roots:    map[*types.Var]int64{},
		lacking:  map[*types.Var]int{},
		variants: map[types.Type]map[*variant]bool{},
		holders:  map[types.Type][]*types.Var{},
		sizes:    map[types.Type]int64{},
	}
	for i, heap := range l.heaps {
		s.layouts = append(s.layouts, newLayout(s, heap, &l.wanted.Instances[i].Snapshot))
	}
	return s
}

func (s *statics) variantsOf(t types.Type) map[*variant]bool {
	key := s.lowering.canonical(t.Underlying())
	if s.variants[key] == nil {
		s.variants[key] = map[*variant]bool{}
	}
	return s.variants[key]
}

// root returns a pointer to a static parameter or variable, which find locates in a heap.
func (b *builder) root(variable *types.Var, find func(*goinput.Heap) (goinput.Value, bool)) value {
	s := b.statics
	if _, known := s.roots[variable]; !known {
		s.roots[variable] = int64(len(s.roots))
		b.grew = true
		for _, layout := range s.layouts {
			if !layout.addRoot(find(layout.heap)) {
				s.lacking[variable]++
			}
		}
	}
	missing := func() value {
		return b.refer(opaqueKind{"a use of the variable " + fullName(variable) + ", whose value was not recorded"})
	}
	if s.lacking[variable] == len(s.layouts) {
		return missing()
	}
	address := b.readArray(b.column(rootsColumn), integer(s.roots[variable]))
	there := func() value { return b.refer(inWords, b.plain(address)) }
	if s.lacking[variable] == 0 {
		return there()
	}
	return b.ifElse(b.less(address, integer(0)), missing, there)
}

// staticPointerKind's payload is an address in a column of words.
type staticPointerKind struct {
	in column
	// sentinel, if set, is the type of a pointer that a package-level variable holds. The
	// payload then ends with the variable's position among the holders of that type.
	sentinel types.Type
}

var inWords, inMaps = staticPointerKind{in: wordsColumn}, staticPointerKind{in: mapsColumn}

func (staticPointerKind) label() string { return "Static" }

// word reads the word that is at an offset from where a pointer points.
func (k staticPointerKind) word(b *builder, payload []value, offset int64) core.Operand {
	return b.readArray(b.column(k.in), b.add(payload[0].operand, integer(offset)))
}

func (k staticPointerKind) field(b *builder, payload []value, t types.Type, i int) value {
	offset := b.statics.fieldOffset(t.Underlying().(*types.Struct), i)
	return b.refer(staticPointerKind{in: k.in}, b.plain(b.add(payload[0].operand, integer(offset))))
}

func (k staticPointerKind) slice(b *builder, payload []value, t *types.Array) value {
	length := integer(t.Len())
	if c, ok := columnFor(t.Elem()); ok {
		return b.staticView(c, k.word(b, payload, 0), length, length)
	}
	return b.refer(staticSliceKind{in: k.in}, payload[0], b.plain(length), b.plain(length))
}

func (b *builder) partOfColumn(c column, start, length core.Operand) core.Operand {
	return b.operate(core.OpTake, b.operate(core.OpDrop, b.column(c), start), length)
}

func (b *builder) staticView(c column, start, length, capacity core.Operand) value {
	kind := viewKind{columnsType.Fields()[c], theSnapshot, true}
	return b.refer(kind, b.plains(b.partOfColumn(c, start, length), truth(false), capacity)...)
}

var floatFromBits = core.OperationNamed("math.Float64frombits")

func (k staticPointerKind) load(b *builder, payload []value, t types.Type) value {
	word := func(offset int64) core.Operand { return k.word(b, payload, offset) }
	switch scalarType(t) {
	case core.Bool:
		return b.plain(b.same(word(0), integer(1)))
	case core.I64:
		return b.plain(word(0))
	case core.F64:
		return b.plain(b.operate(floatFromBits, word(0)))
	case core.Text:
		return b.plain(b.partOfColumn(textColumn, word(0), word(1)))
	}
	variants := slices.SortedFunc(maps.Keys(b.statics.variantsOf(t)), byNumber)
	if len(variants) == 0 {
		b.bail("a static value that the lowering cannot follow")
	}
	loadAs := func(i int) value {
		switch kind := variants[i].kind.(type) {
		case nilKind, opaqueKind, closureKind:
			return b.refer(kind)
		case viewKind:
			c, _ := columnFor(elementOf(t))
			return b.staticView(c, word(1), word(2), word(3))
		case staticSliceKind:
			return b.refer(kind, b.plains(word(1), word(2), word(3))...)
		case staticPointerKind:
			if kind.sentinel != nil {
				return b.refer(kind, b.plains(word(1), word(2))...)
			}
		}
		return b.refer(variants[i].kind, b.plain(word(1)))
	}
	if len(variants) == 1 {
		return loadAs(0)
	}
	numbers := make([]int64, len(variants))
	for i, v := range variants {
		numbers[i] = int64(v.number)
	}
	return b.search(word(0), numbers, loadAs)
}

func (staticPointerKind) store(b *builder, _ []value, _ types.Type, _ value) { b.bailOnStaticWrite() }

// staticSliceKind is a slice whose elements are in a column of words.
type staticSliceKind struct {
	span
	in column
}

func (staticSliceKind) label() string { return "StaticSlice" }

func (k staticSliceKind) element(b *builder, payload []value, t types.Type, index core.Operand) value {
	return b.refer(staticPointerKind{in: k.in}, b.plain(k.find(b, payload, b.statics.sizeOf(t), index)))
}

func (k staticSliceKind) reslice(b *builder, payload []value, t types.Type, at bounds) value {
	return b.refer(k, k.cut(b, payload, b.statics.sizeOf(t), at)...)
}
