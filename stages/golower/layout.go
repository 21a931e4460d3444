package golower

import (
	"fmt"
	"go/types"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/goinput"
)

// This file turns one instance's snapshot into the columns that static.go reads. Each
// object is laid out once, so pointers are equal exactly when their addresses are. In words:
//
//	a number or a bool   its value, or the bits of its float64
//	a string             its start in the text, and its length
//	a struct             its fields
//	an array             its elements; or for numbers and bools, their start in their column
//	a slice              its variant's number, its start, its length and its capacity
//	a pointer            its variant's number, an address, and which variable holds it, if any does
//	any other reference  its variant's number, and an address
//	anything else        a word that is never read

type layout struct {
	*statics
	heap     *goinput.Heap
	snapshot *goinput.Snapshot

	roots    []int64
	words    map[column][]int64 // wordsColumn and mapsColumn
	integers []int64
	floats   []float64
	bytes    []byte
	text     []byte

	// Where each thing that has been laid out begins.
	objects map[int]int64
	loose   map[extent]int64
	runs    map[extent]int64
	strings map[string]int64
	tables  map[int]int64
	// unfilled has the words that have been reserved and not yet filled.
	unfilled []func()

	// heldAt has the package-level variables that hold a pointer to an address.
	heldAt map[goinput.Address][]heldPointer
}

// An extent is some values of one type, side by side in the snapshot.
type extent struct {
	start goinput.Address
	typ   types.Type
	count int64
}

func newLayout(s *statics, heap *goinput.Heap, snapshot *goinput.Snapshot) *layout {
	l := &layout{
		statics: s, heap: heap, snapshot: snapshot,
		words:   map[column][]int64{},
		objects: map[int]int64{},
		loose:   map[extent]int64{},
		runs:    map[extent]int64{},
		strings: map[string]int64{},
		tables:  map[int]int64{},
		heldAt:  map[goinput.Address][]heldPointer{},
	}
	l.findHeldPointers()
	return l
}

func (l *layout) columns() canon.Value {
	return canon.Tuple{
		canon.ArrayI64(l.roots), canon.ArrayI64(l.words[wordsColumn]), canon.ArrayI64(l.words[mapsColumn]),
		canon.ArrayI64(l.integers), canon.ArrayF64(l.floats), canon.ArrayByte(l.bytes), canon.ArrayChar(l.text),
	}
}

// sizeOf returns how many words a value of a type takes up.
func (s *statics) sizeOf(t types.Type) int64 {
	size, known := s.sizes[t]
	if known {
		return size
	}
	switch under := t.Underlying().(type) {
	case *types.Struct:
		size = s.fieldOffset(under, under.NumFields())
	case *types.Array:
		size = under.Len() * s.sizeOf(under.Elem())
		if _, ok := columnFor(under.Elem()); ok {
			size = 1
		}
	case *types.Slice:
		size = 4
	case *types.Pointer:
		size = 3
	default:
		size = 1
		if isReference(t) || is(t, types.IsString) {
			size = 2
		}
	}
	s.sizes[t] = size
	return size
}

func (s *statics) fieldOffset(t *types.Struct, field int) int64 {
	offset := int64(0)
	for i := range field {
		offset += s.sizeOf(t.Field(i).Type())
	}
	return offset
}

// addRoot lays out a root and all that it leads to. It reports whether the root is there.
func (l *layout) addRoot(root goinput.Value, recorded bool) bool {
	address := int64(-1)
	if recorded {
		address = l.addressOf(root, 1)
	}
	l.roots = append(l.roots, address)
	for len(l.unfilled) > 0 {
		fill := l.unfilled[0]
		l.unfilled = l.unfilled[1:]
		fill()
	}
	return address >= 0
}

func (l *layout) appendWords(c column, words ...int64) (address int64) {
	address = int64(len(l.words[c]))
	l.words[c] = append(l.words[c], words...)
	return address
}

// reserve makes room for count values, the i-th of which is nth(i), and fills it later.
func (l *layout) reserve(c column, t types.Type, count int64, nth func(i int64) goinput.Value) (address int64) {
	size := l.sizeOf(t)
	address = l.appendWords(c, make([]int64, count*size)...)
	if size > 0 {
		l.unfilled = append(l.unfilled, func() {
			for i := range count {
				l.fill(c, address+i*size, nth(i))
			}
		})
	}
	return address
}

// addressOf returns where in the words a value is, with the count-1 that follow it in its
// array. It returns -1 if they are not a part of their object's type.
func (l *layout) addressOf(v goinput.Value, count int64) int64 {
	if count == 0 || l.lowering.Sizes.Sizeof(v.Type) == 0 {
		return l.reserve(wordsColumn, v.Type, count, v.Next)
	}
	object := l.snapshot.Objects[v.Address.Object]
	objectType := l.heap.Type(object.Type)
	if offset, ok := l.offsetIn(types.NewArray(objectType, object.Len), v.Address.Offset, v.Type, count); ok {
		if _, done := l.objects[v.Address.Object]; !done {
			first := l.heap.At(goinput.Address{Object: v.Address.Object}, objectType)
			l.objects[v.Address.Object] = l.reserve(wordsColumn, objectType, object.Len, first.Next)
		}
		return l.objects[v.Address.Object] + offset
	}
	// A number in an array has no word there, so one that is pointed to gets a word of its own.
	numbers := v.Type
	if array, ok := v.Type.Underlying().(*types.Array); ok {
		numbers = array.Elem()
	}
	if _, ok := columnFor(numbers); !ok || count > 1 {
		return -1
	}
	key := extent{v.Address, l.lowering.canonical(v.Type.Underlying()), 1}
	if _, done := l.loose[key]; !done {
		l.loose[key] = l.reserve(wordsColumn, v.Type, 1, v.Next)
	}
	return l.loose[key]
}

// offsetIn turns the offset in bytes of count values of the type part, within a value of
// the type whole, into one in words.
func (l *layout) offsetIn(whole types.Type, offset int64, part types.Type, count int64) (int64, bool) {
	isPart := func(t types.Type) bool { return types.IdenticalIgnoreTags(t.Underlying(), part.Underlying()) }
	sizes := l.lowering.Sizes
	switch whole := whole.Underlying().(type) {
	case *types.Array:
		size := sizes.Sizeof(whole.Elem())
		if _, isApart := columnFor(whole.Elem()); isApart || size == 0 {
			return 0, false
		}
		index, rest := offset/size, offset%size
		if rest == 0 && isPart(whole.Elem()) {
			return index * l.sizeOf(whole.Elem()), index+count <= whole.Len()
		}
		within, ok := l.offsetIn(whole.Elem(), rest, part, count)
		return index*l.sizeOf(whole.Elem()) + within, ok
	case *types.Struct:
		for i, start := range l.lowering.Offsets(whole) {
			field := whole.Field(i).Type()
			if offset == start && isPart(field) {
				return l.fieldOffset(whole, i), count == 1
			}
			if start <= offset && offset < start+sizes.Sizeof(field) {
				within, ok := l.offsetIn(field, offset-start, part, count)
				return l.fieldOffset(whole, i) + within, ok
			}
		}
	}
	return 0, false
}

func (l *layout) fill(c column, address int64, v goinput.Value) {
	var words []int64
	switch t := v.Type.Underlying().(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			l.fill(c, address, v.Field(i))
			address += l.sizeOf(t.Field(i).Type())
		}
	case *types.Array:
		if _, ok := columnFor(t.Elem()); ok {
			words = []int64{l.startOfNumbers(v.Index(0), t.Len())}
			break
		}
		size := l.sizeOf(t.Elem())
		for i := int64(0); i < t.Len() && size > 0; i++ {
			l.fill(c, address+i*size, v.Index(i))
		}
	default:
		words = l.wordsOfLeaf(v)
	}
	copy(l.words[c][address:], words)
}

func (l *layout) wordsOfLeaf(v goinput.Value) []int64 {
	switch {
	case is(v.Type, types.IsBoolean):
		return []int64{int64(v.Memory(1)[0])}
	case is(v.Type, types.IsInteger):
		return []int64{v.Int()}
	case is(v.Type, types.IsFloat):
		return []int64{int64(math.Float64bits(v.Float()))}
	case is(v.Type, types.IsString):
		text := v.Text()
		if _, done := l.strings[text]; !done {
			l.strings[text] = int64(len(l.text))
			l.text = append(l.text, text...)
		}
		return []int64{l.strings[text], int64(len(text))}
	case !isReference(v.Type):
		return nil
	}
	k, payload := l.reference(v)
	if slices.Contains(payload, -1) {
		k = opaqueKind{"a use of a static " + describe(v.Type) + " that points into a value of another type"}
		payload = nil
	}
	chosen := l.lowering.variantOf(k)
	learn(l.lowering, l.variantsOf(v.Type), chosen)
	return append([]int64{int64(chosen.number)}, payload...)
}

// startOfNumbers returns where count numbers or bools are in their column.
func (l *layout) startOfNumbers(v goinput.Value, count int64) int64 {
	if count == 0 {
		return 0
	}
	first, length := v.Run()
	index := (v.Address.Offset - first.Address.Offset) / l.lowering.Sizes.Sizeof(v.Type)
	if index+count > length {
		first, length, index = v, count, 0
	}
	key := extent{first.Address, l.lowering.canonical(v.Type.Underlying()), length}
	if _, done := l.runs[key]; !done {
		l.runs[key] = l.appendNumbers(first, length)
	}
	return l.runs[key] + index
}

func (l *layout) appendNumbers(first goinput.Value, count int64) int64 {
	c, _ := columnFor(first.Type)
	var start int
	switch c {
	case bytesColumn:
		start, l.bytes = len(l.bytes), append(l.bytes, first.Memory(count)...)
	case floatsColumn:
		start, l.floats = len(l.floats), slices.Grow(l.floats, int(count))
		for i := range count {
			l.floats = append(l.floats, first.Next(i).Float())
		}
	default:
		start, l.integers = len(l.integers), slices.Grow(l.integers, int(count))
		for i := range count {
			l.integers = append(l.integers, first.Next(i).Int())
		}
	}
	return int64(start)
}

// reference returns the kind of a reference, and its payload. An address of -1 is unknown.
func (l *layout) reference(v goinput.Value) (kind, []int64) {
	switch {
	case v.IsNil():
		return nilKind{}, nil
	case v.Opaque() != "":
		return opaqueKind{"a use of a static value that could not be recorded (" + v.Opaque() + ")"}, nil
	}
	switch t := v.Type.Underlying().(type) {
	case *types.Pointer:
		return l.pointer(v)
	case *types.Slice:
		if c, ok := columnFor(t.Elem()); ok {
			view := viewKind{columnsType.Fields()[c], theSnapshot, true}
			return view, []int64{l.startOfNumbers(v.Index(0), v.Cap()), v.Len(), v.Cap()}
		}
		return staticSliceKind{in: wordsColumn}, []int64{l.addressOf(v.Index(0), v.Cap()), v.Len(), v.Cap()}
	case *types.Map:
		return staticMapKind{}, []int64{l.addressOfMap(v, t)}
	case *types.Interface:
		return staticBoxKind{l.lowering.canonical(v.Elem().Type)}, []int64{l.addressOf(v.Elem(), 1)}
	}
	return l.function(v.Function())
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

func (l *layout) function(f *goinput.Function) (kind, []int64) {
	unknown := opaqueKind{fmt.Sprintf("a call to a static function value whose source is not known (%s.%s)",
		f.Package, f.Name)}
	function := l.codeOf(f)
	switch {
	case function == nil:
		return unknown, nil
	case f.Receiver != 0 && len(f.Captured) == 1:
		receiver, _ := l.receiverOf(f)
		return staticMethodKind{function}, []int64{l.addressOf(receiver, 1)}
	case len(function.FreeVars) == 0:
		return closureKind{function}, nil
	}
	var addresses []int64
	for _, free := range function.FreeVars {
		i := slices.IndexFunc(f.Captured, func(c goinput.Capture) bool { return c.Name == free.Name() })
		if i < 0 || !types.Identical(l.heap.Type(f.Captured[i].Type), pointee(free.Type())) {
			return unknown, nil
		}
		addresses = append(addresses, l.addressOf(l.captured(f.Captured[i]), 1))
	}
	if slices.Contains(addresses, -1) {
		return unknown, nil
	}
	return staticClosureKind{function}, []int64{l.appendWords(wordsColumn, addresses...)}
}
