package goinput

import (
	"encoding/binary"
	"go/types"
	"math"
	"slices"
)

// A Heap is a snapshot, read in the types of a program.
type Heap struct {
	program  *Program
	snapshot *Snapshot
	types    []types.Type
	// offsets remembers the layout of structs, which is slow to work out.
	offsets map[*types.Struct][]int64
}

// Open prepares a snapshot for reading.
func (p *Program) Open(snapshot *Snapshot) (*Heap, error) {
	resolved, err := p.Resolve(snapshot.Types)
	if err != nil {
		return nil, err
	}
	return &Heap{program: p, snapshot: snapshot, types: resolved, offsets: map[*types.Struct][]int64{}}, nil
}

// Type returns the type that a Function or a Capture names.
func (h *Heap) Type(id TypeID) types.Type { return h.types[id] }

// At returns the value of a type that is at an address.
func (h *Heap) At(address Address, t types.Type) Value { return Value{h, address, t} }

// Parameter returns the value of the instance's i-th Static, which has the type t.
func (h *Heap) Parameter(i int, t types.Type) Value { return h.At(h.snapshot.Parameters[i], t) }

// Variable returns the value of a package-level variable, if it was recorded.
func (h *Heap) Variable(variable *types.Var) (Value, bool) {
	for _, v := range h.snapshot.Variables {
		if v.Name == variable.Name() && v.Package == variable.Pkg().Path() {
			return h.At(v.Address, variable.Type()), true
		}
	}
	return Value{}, false
}

// A Value is a typed place in a heap. As with reflect.Value, a method may only be
// called on a value of a type that it suits.
type Value struct {
	heap    *Heap
	Address Address
	Type    types.Type
}

// Memory returns the bytes of n values like v, from v on. It is how to read a
// long slice of numbers, which are little-endian.
func (v Value) Memory(n int64) []byte {
	data := v.heap.snapshot.Objects[v.Address.Object].Data
	return data[v.Address.Offset:][:n*v.heap.program.Sizes.Sizeof(v.Type)]
}

// Next returns the value that is n places after v in its array.
func (v Value) Next(n int64) Value {
	return v.heap.At(v.Address.Plus(n*v.heap.program.Sizes.Sizeof(v.Type)), v.Type)
}

// Run returns the first value and the length of the whole array that v is an
// element of, or v and 1 if there is none. Every slice that holds v lies within it.
func (v Value) Run() (first Value, n int64) {
	object := v.heap.snapshot.Objects[v.Address.Object]
	whole := types.NewArray(v.heap.types[object.Type], object.Len)
	start, n, ok := v.heap.program.FindRun(whole, v.Address.Offset, v.Type)
	if !ok {
		return v, 1
	}
	return v.heap.At(Address{v.Address.Object, start}, v.Type), n
}

// Bool returns the value of a bool.
func (v Value) Bool() bool { return v.bits() != 0 }

// Int returns an integer of any type, extended as its type says.
func (v Value) Int() int64 {
	if v.Type.Underlying().(*types.Basic).Info()&types.IsUnsigned != 0 {
		return int64(v.bits())
	}
	spare := 64 - 8*len(v.Memory(1))
	return int64(v.bits()) << spare >> spare
}

// Float returns the value of a float64 or a float32.
func (v Value) Float() float64 {
	if len(v.Memory(1)) == 4 {
		return float64(math.Float32frombits(uint32(v.bits())))
	}
	return math.Float64frombits(v.bits())
}

func (v Value) bits() uint64 {
	var word [8]byte
	copy(word[:], v.Memory(1))
	return binary.LittleEndian.Uint64(word[:])
}

// Field returns a field of a struct.
func (v Value) Field(i int) Value {
	record := v.Type.Underlying().(*types.Struct)
	offsets, ok := v.heap.offsets[record]
	if !ok {
		offsets = v.heap.program.Offsets(record)
		v.heap.offsets[record] = offsets
	}
	return v.heap.At(v.Address.Plus(offsets[i]), record.Field(i).Type())
}

// Index returns an element of an array, or of a slice up to its capacity.
func (v Value) Index(i int64) Value {
	if slice, ok := v.Type.Underlying().(*types.Slice); ok {
		return v.heap.At(v.reference().Address, slice.Elem()).Next(i)
	}
	return v.heap.At(v.Address, v.Type.Underlying().(*types.Array).Elem()).Next(i)
}

// Identity is 0 for nil and "". Otherwise, values with one identity are the same
// map, function value or interface value. (Equal interfaces may differ in it.)
func (v Value) Identity() int { return int(binary.LittleEndian.Uint32(v.Memory(1))) }

// IsNil reports whether a pointer, slice, map, interface, function or channel is nil.
func (v Value) IsNil() bool { return v.Identity() == 0 }

func (v Value) reference() Reference {
	if v.IsNil() {
		return Reference{}
	}
	return v.heap.snapshot.References[v.Identity()-1]
}

// Opaque says why a pointer, slice, map, interface, function or channel could not
// be recorded, or is "" if it was. Nothing but IsNil may be asked of an opaque value.
func (v Value) Opaque() string { return v.reference().Opaque }

// Described returns the type that a pointer of package reflect describes, or nil if that is not known.
func (v Value) Described() types.Type { return v.heap.types[v.reference().Type] }

// Text returns the value of a string.
func (v Value) Text() string { return v.reference().Text }

// Len returns the length of a slice or a map.
func (v Value) Len() int64 { return v.reference().Len }

// Cap returns the capacity of a slice.
func (v Value) Cap() int64 { return v.reference().Cap }

// Elem returns what a pointer points to, or what an interface holds. It must not be nil.
func (v Value) Elem() Value {
	reference := v.reference()
	if pointer, ok := v.Type.Underlying().(*types.Pointer); ok {
		return v.heap.At(reference.Address, pointer.Elem())
	}
	return v.heap.At(reference.Address, v.heap.types[reference.Type])
}

// Entry returns the i-th entry of a map. Keys that are strings or numbers ascend.
func (v Value) Entry(i int64) (key, value Value) {
	reference, t := v.reference(), v.Type.Underlying().(*types.Map)
	return v.heap.At(reference.Address, t.Key()).Next(i), v.heap.At(reference.Values, t.Elem()).Next(i)
}

// Function describes a function value that is not nil.
func (v Value) Function() *Function { return v.reference().Function }

// Offsets returns where each field of a struct is.
func (p *Program) Offsets(record *types.Struct) []int64 {
	return p.Sizes.Offsetsof(slices.Collect(record.Fields()))
}

// FindRun looks in a value of the type whole for one of the type part at an offset.
// It returns the offset and length of the array that the part is an element of,
// or the part's own offset and 1. Types that a pointer conversion can exchange
// count as the same.
func (p *Program) FindRun(whole types.Type, offset int64, part types.Type) (start, n int64, ok bool) {
	if offset == 0 && sameLayout(whole, part) {
		return 0, 1, true
	}
	switch whole := whole.Underlying().(type) {
	case *types.Array:
		size := p.Sizes.Sizeof(whole.Elem())
		if size == 0 || offset >= size*whole.Len() {
			return 0, 0, false
		}
		if offset%size == 0 && sameLayout(whole.Elem(), part) {
			return 0, whole.Len(), true
		}
		start, n, ok = p.FindRun(whole.Elem(), offset%size, part)
		return offset - offset%size + start, n, ok
	case *types.Struct:
		for i, at := range p.Offsets(whole) {
			field := whole.Field(i).Type()
			if at <= offset && offset < at+p.Sizes.Sizeof(field) {
				start, n, ok = p.FindRun(field, offset-at, part)
				return at + start, n, ok
			}
		}
	}
	return 0, 0, false
}

func sameLayout(a, b types.Type) bool {
	return types.IdenticalIgnoreTags(a.Underlying(), b.Underlying())
}
