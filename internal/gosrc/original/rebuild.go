package original

import (
	"encoding/binary"
	"go/types"
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/gotype"
)

// This file copies a static value from the snapshot into the generated file, less all that the original cannot
// read. Go compiles large literals slowly, so the copy is a string, and reader.go writes a function for each
// type that reads it back. The two files go through a value in the same order.
//
// A pointer, a slice, a map or an interface is written once, and later named by a number, which keeps sharing
// and cycles. Memory that is reached in two different ways, such as a field and a pointer to it, is copied
// twice. Nothing changes a static value, so only its address could tell. Where that can be seen, there is no copy.
//
// Each value is written with the access to its path. If that is nil, the zero value is written in its place.

// A rebuilder copies the static values of all the instances of a job.
type rebuilder struct {
	*file
	readable *readable
	readers  []*reader
	readerOf map[types.Type]*reader
	// inVariables has the types that package-level variables reach, once that is needed.
	inVariables map[types.Type]bool
}

// A reader says how the values of one type are copied.
type reader struct {
	t      types.Type
	number int
	// possible is false if the generated file can make only the zero value.
	possible bool
	// showsAddress says that the original can tell where such a value is.
	showsAddress bool
	// fields are those of a struct that are read.
	fields []int
	// held has the types that an interface was seen to hold, and functions the values of a function type.
	held      []*reader
	functions []*types.Func
}

func newRebuilder(f *file) *rebuilder {
	return &rebuilder{file: f, readable: findReadable(f.job), readerOf: map[types.Type]*reader{}}
}

func (b *rebuilder) reader(t types.Type) *reader {
	if b.readerOf[t] == nil {
		same := b.canonical(t)
		if b.readerOf[same] == nil {
			b.readerOf[same] = b.newReader(same)
		}
		b.readerOf[t] = b.readerOf[same]
	}
	return b.readerOf[t]
}

func (b *rebuilder) newReader(t types.Type) *reader {
	r := &reader{t: t, number: len(b.readers), possible: b.CanName(t)}
	b.readers = append(b.readers, r)
	pointer := b.readable.key(types.NewPointer(t))
	r.showsAddress = b.Sizes.Sizeof(t) > 0 && (b.readable.escapes[pointer] || b.readable.compared[pointer])
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			if t.Field(i).Name() != "_" && b.readable.readsField(t, i) {
				r.fields = append(r.fields, i)
			}
		}
	case *types.Pointer, *types.Slice, *types.Array, *types.Map:
		for _, part := range componentsOf(t) {
			r.possible = r.possible && b.CanName(part)
		}
	case *types.Basic:
		r.possible = r.possible && gotype.Is(t, types.IsBoolean|types.IsOrdered)
	case *types.Chan:
		r.possible = false
	}
	return r
}

// A valueCopy is one static value, as it is being written.
type valueCopy struct {
	*rebuilder
	value staticValue
	data  []byte
	// numbers has the references that were met, and isMade those that the reader has by now.
	numbers map[copiedReference]uint64
	isMade  map[uint64]bool
	// texts has the position of each string that was written, among those.
	texts map[string]uint64
	// placed has the values that were copied and whose addresses can be seen.
	placed map[copiedPlace]bool
	// size is how much memory the copy takes, in all its slices.
	size   int64
	whyNot string
}

type copiedReference struct {
	identity int
	reader   *reader
	path     *access
}

type copiedPlace struct {
	address goinput.Address
	reader  *reader
}

// rebuild returns a statement that makes a static value, or says why it cannot.
func (b *rebuilder) rebuild(value staticValue, path *access) (statement, whyNot string) {
	c := &valueCopy{
		rebuilder: b, value: value, texts: map[string]uint64{},
		numbers: map[copiedReference]uint64{}, isMade: map[uint64]bool{}, placed: map[copiedPlace]bool{},
	}
	c.write(value.recorded, path)
	stream := template("&$shared_stream{%+q, map[uint64]interface{}{}, nil}", c.data)
	return b.reading(value.recorded.Type, stream, "&"+madeValue), c.whyNot
}

// plainLiteral returns a string, a bool or a small integer as a constant, and is empty for anything else.
func plainLiteral(v goinput.Value, path *access) string {
	switch {
	case gotype.Is(v.Type, types.IsString):
		return code("%+q", path.standIn(v.Text()))
	case gotype.Is(v.Type, types.IsBoolean):
		return code("%t", v.Bool())
	case gotype.Is(v.Type, types.IsInteger) && v.Int()>>31 == 0:
		return code("%d", v.Int())
	}
	return ""
}

func (c *valueCopy) giveUp(format string, args ...any) {
	if c.whyNot == "" {
		c.whyNot = code(format, args...)
	}
}

// A number is written five bits at a time, the lowest first, in characters that need no escape.
const (
	lastDigit  = '0'
	otherDigit = ']'
)

func (c *valueCopy) number(n uint64) {
	for ; n >= 32; n >>= 5 {
		c.data = append(c.data, otherDigit+byte(n%32))
	}
	c.data = append(c.data, lastDigit+byte(n))
}

// text writes each string once, so that the copy fills no more of the processor's cache than the value did.
// An even number is twice the length of a new string, and an odd one names an earlier string.
func (c *valueCopy) text(text string) {
	if position, isWritten := c.texts[text]; isWritten {
		c.number(2*position + 1)
		return
	}
	c.texts[text] = uint64(len(c.texts))
	c.number(2 * uint64(len(text)))
	c.data = append(c.data, text...)
}

func isZero(v goinput.Value) bool {
	return !slices.ContainsFunc(v.Memory(1), func(b byte) bool { return b != 0 })
}

func (c *valueCopy) write(v goinput.Value, path *access) {
	r := c.reader(v.Type)
	if r.showsAddress && path == byTypes {
		place := copiedPlace{v.Address, r}
		if c.placed[place] {
			c.giveUp("it reaches one %s in two ways, and %s can tell by its address",
				gotype.Describe(r.t), c.Wanted.Entry)
		}
		c.placed[place] = true
	}
	if len(c.data) > 2*goinput.MaxSnapshotBytes || c.size > 2*goinput.MaxSnapshotBytes {
		c.giveUp("the copy would be too large")
	}
	if !r.possible && path != nil && !isZero(v) {
		c.giveUp("it holds a %s, which the generated file cannot make", gotype.Describe(r.t))
	}
	if c.whyNot != "" || !r.possible {
		return
	}
	switch t := r.t.Underlying().(type) {
	case *types.Basic:
		c.writeBasic(v, path)
	case *types.Struct:
		c.writeFields(v, path, r, t)
	case *types.Array:
		c.writeElements(v, path, t.Len())
	default:
		c.writeReference(v, path, r)
	}
}

func (c *valueCopy) writeBasic(v goinput.Value, path *access) {
	switch {
	case gotype.Is(v.Type, types.IsString):
		c.text(path.standIn(v.Text()))
	case path == nil:
		c.number(0)
	case gotype.Is(v.Type, types.IsInteger):
		c.number(uint64(v.Int()))
	default:
		var bits [8]byte
		copy(bits[:], v.Memory(1))
		c.number(binary.LittleEndian.Uint64(bits[:]))
	}
}

func (c *valueCopy) writeFields(v goinput.Value, path *access, r *reader, record *types.Struct) {
	for _, i := range r.fields {
		switch field := record.Field(i); {
		case c.CanSelect(field):
			c.write(v.Field(i), path.at(i))
		case path.at(i) != nil && !isZero(v.Field(i)):
			c.giveUp("it holds a %s, whose field %s is not exported", gotype.Describe(r.t), field.Name())
		}
	}
}

// writeElements writes the first n elements of an array or a slice.
func (c *valueCopy) writeElements(v goinput.Value, path *access, n int64) {
	if n == 0 {
		return
	}
	first := v.Index(0)
	if gotype.IsKind(first.Type, types.Byte) {
		if c.reader(first.Type).showsAddress && path.at(inside) == byTypes {
			c.giveUp("%s can tell its bytes by their addresses", c.Wanted.Entry)
		}
		c.data = append(c.data, c.readable.bytesRead(v, path, n, c.value.heap)...)
		return
	}
	for i := int64(0); i < n && c.whyNot == ""; i++ {
		c.write(first.Next(i), c.readable.elementAt(path, i, c.value.heap))
	}
}

func (c *valueCopy) writeReference(v goinput.Value, path *access, r *reader) {
	if path == nil || v.IsNil() {
		c.number(0)
		return
	}
	if v.Opaque() != "" {
		c.giveUp("it holds %s", v.Opaque())
		return
	}
	if _, isFunction := r.t.Underlying().(*types.Signature); isFunction {
		c.writeFunction(v.Function(), r)
		return
	}
	path = sharedPath(r.t, path)
	key := copiedReference{v.Identity(), r, path}
	if c.numbers[key] == 0 {
		c.numbers[key] = uint64(len(c.numbers) + 1)
	}
	number := c.numbers[key]
	c.number(number)
	if c.isMade[number] {
		return
	}
	// An interface can be made only after what it holds, which may lead back to it through a pointer.
	c.isMade[number] = !types.IsInterface(r.t)
	switch r.t.Underlying().(type) {
	case *types.Pointer:
		if c.value.Call != "" && path == byTypes && c.reader(gotype.Pointee(r.t)).showsAddress &&
			c.mayBeInVariable(r.t) {
			c.giveUp("it holds a %s that a package-level variable may hold too", gotype.Describe(r.t))
		}
		c.write(v.Elem(), path.at(inside))
	case *types.Slice:
		c.writeSlice(v, path)
	case *types.Map:
		c.writeMap(v, path)
	case *types.Interface:
		c.writeHeld(v.Elem(), path.at(inside), r)
	}
	c.isMade[number] = true
}

// sharedPath makes a pointer one and the same on all the paths that leave its target to the types.
func sharedPath(reference types.Type, path *access) *access {
	if _, isPointer := reference.Underlying().(*types.Pointer); isPointer && path.at(inside) == byTypes {
		return byTypes
	}
	return path
}

func (c *valueCopy) writeSlice(v goinput.Value, path *access) {
	capacity := c.readable.capacityRead(v, path)
	c.size += capacity * c.Sizes.Sizeof(gotype.ElementOf(v.Type))
	c.number(uint64(v.Len()))
	c.number(uint64(capacity))
	c.writeElements(v, path, capacity)
}

func (c *valueCopy) writeMap(v goinput.Value, path *access) {
	var kept []int64
	for i := range v.Len() {
		if key, _ := v.Entry(i); c.readable.readsEntry(v.Type, path, key, c.value.heap) {
			kept = append(kept, i)
		}
	}
	c.number(uint64(len(kept)))
	for _, i := range kept {
		key, element := v.Entry(i)
		c.write(key, byTypes)
		c.write(element, path.at(inside))
	}
}

func (c *valueCopy) writeHeld(held goinput.Value, path *access, r *reader) {
	dynamic := c.reader(held.Type)
	if !c.CanName(held.Type) {
		c.giveUp("it holds a %s, which the generated file cannot name", gotype.Describe(held.Type))
		return
	}
	if !slices.Contains(r.held, dynamic) {
		r.held = append(r.held, dynamic)
	}
	c.number(uint64(slices.Index(r.held, dynamic)))
	c.write(held, path)
}

func (c *valueCopy) writeFunction(recorded *goinput.Function, r *reader) {
	if recorded.Literal != (goinput.Place{}) || recorded.Receiver != 0 {
		c.giveUp("it holds a function literal or a method")
		return
	}
	function := c.Package(recorded.Package).Types.Scope().Lookup(recorded.Name).(*types.Func)
	if !c.CanRefer(function) {
		c.giveUp("it holds the function %s, which the generated file cannot name", function.FullName())
		return
	}
	if !slices.Contains(r.functions, function) {
		r.functions = append(r.functions, function)
	}
	c.number(uint64(slices.Index(r.functions, function) + 1))
}

// mayBeInVariable reports whether, going by types, a pointer may be to a package-level variable or be held by one.
// Of the standard library's variables, only the exported ones count.
func (b *rebuilder) mayBeInVariable(pointer types.Type) bool {
	if b.inVariables == nil {
		b.inVariables = map[types.Type]bool{}
		for _, checked := range b.Packages {
			scope, isStandard := checked.Types.Scope(), b.Standard[checked.Types]
			for _, name := range scope.Names() {
				if variable, ok := scope.Lookup(name).(*types.Var); ok && (!isStandard || variable.Exported()) {
					b.addInVariables(variable.Type(), isStandard)
				}
			}
		}
	}
	return b.inVariables[b.canonical(gotype.Pointee(pointer))] || mayBeIn(b.inVariables, pointer)
}

// mayBeIn reports whether one of the interfaces in a set of types can hold a type.
func mayBeIn(set map[types.Type]bool, held types.Type) bool {
	for t := range set {
		if methods, ok := t.(*types.Interface); ok && types.Implements(held, methods) {
			return true
		}
	}
	return false
}

// addInVariables adds a type and all that it reaches. The standard library's interfaces hold nothing of the user's.
func (b *rebuilder) addInVariables(t types.Type, isStandard bool) {
	if named, ok := types.Unalias(t).(*types.Named); ok && !types.IsInterface(t) && named.TypeArgs() == nil {
		isStandard = isStandard || b.Standard[named.Obj().Pkg()]
	}
	if types.IsInterface(t) {
		t = t.Underlying()
	}
	t = b.canonical(t)
	if b.inVariables[t] || isStandard && types.IsInterface(t) {
		return
	}
	b.inVariables[t] = true
	for _, part := range componentsOf(t) {
		b.addInVariables(part, isStandard)
	}
}
