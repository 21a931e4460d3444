package search

import (
	"maps"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/values"
)

// A node is never changed once it is part of an input, so inputs share their parts.
type node = values.Node

// A form is what the nodes of a type hold.
type form int

const (
	// formless is for a value that is left zero.
	formless form = iota
	boolForm
	integerForm
	floatForm
	// textForm is for a string, for bytes, and for a type with hidden fields, which is decoded from bytes.
	textForm
	// tupleForm has a fixed number of parts, and listForm any number.
	tupleForm
	listForm
	pointerForm
	interfaceForm
)

// A shape says what the nodes of one type hold.
type shape struct {
	form form
	// goType is nil for a tuple that is no Go type, such as a map's key and value.
	goType reflect.Type
	kind   reflect.Kind
	// fields are the parts of a tuple. element is each part of a list or an array, or that of a pointer.
	fields  []*shape
	element *shape
	// held are the names of the types that an interface may hold.
	held []string
}

// shapes has the shapes of a function's arguments.
type shapes struct {
	// arguments is the tuple that an input is.
	arguments *shape
	byType    map[reflect.Type]*shape
	// named has the types that an interface may hold. Those that only samples hold are not inventable.
	named      map[string]reflect.Type
	inventable []string
	standard   []string
}

var timeType = reflect.TypeFor[time.Time]()

func newShapes(function reflect.Type, named map[string]reflect.Type, standard []string) *shapes {
	s := &shapes{byType: map[reflect.Type]*shape{}, named: named, standard: standard}
	s.inventable = slices.Sorted(maps.Keys(named))
	s.arguments = s.tuple(function.NumIn(), function.In)
	return s
}

func (s *shapes) tuple(n int, field func(int) reflect.Type) *shape {
	tuple := &shape{form: tupleForm}
	for i := range n {
		tuple.fields = append(tuple.fields, s.of(field(i)))
	}
	return tuple
}

func (s *shapes) of(t reflect.Type) *shape {
	if known := s.byType[t]; known != nil {
		return known
	}
	made := &shape{goType: t, kind: t.Kind()}
	s.byType[t] = made
	switch zero := reflect.Zero(t); {
	case made.kind == reflect.Bool:
		made.form = boolForm
	case zero.CanInt() || zero.CanUint():
		made.form = integerForm
	case zero.CanFloat():
		made.form = floatForm
	case zero.CanComplex():
		made.form, made.fields = tupleForm, slices.Repeat([]*shape{s.of(reflect.TypeFor[float64]())}, 2)
	case made.kind == reflect.String:
		made.form = textForm
	default:
		s.compose(made, t)
	}
	return made
}

func (s *shapes) compose(made *shape, t reflect.Type) {
	switch made.kind {
	case reflect.Array, reflect.Slice, reflect.Chan:
		made.form, made.element = listForm, s.of(t.Elem())
		if made.kind != reflect.Chan && t.Elem().Kind() == reflect.Uint8 {
			made.form = textForm
		}
	case reflect.Map:
		made.form, made.element = listForm, &shape{form: tupleForm, fields: []*shape{s.of(t.Key()), s.of(t.Elem())}}
	case reflect.Func:
		made.form, made.element = listForm, s.tuple(t.NumOut(), t.Out)
	case reflect.Pointer:
		if !values.IsOpaque(t.Elem()) {
			made.form, made.element = pointerForm, s.of(t.Elem())
		}
	case reflect.Interface:
		made.form = interfaceForm
		for _, name := range s.inventable {
			if s.named[name].Implements(t) {
				made.held = append(made.held, name)
			}
		}
	case reflect.Struct:
		s.composeStruct(made, t)
	}
}

// composeStruct leaves alone the hidden fields of the standard library's types, which arbitrary values would corrupt.
func (s *shapes) composeStruct(made *shape, t reflect.Type) {
	switch {
	case t == timeType:
		// These are the seconds, the nanoseconds, and the zone's offset in minutes.
		made.form, made.fields = tupleForm, slices.Repeat([]*shape{s.of(reflect.TypeFor[int64]())}, 3)
	case values.IsOpaque(t):
	case s.isSealed(t):
		made.form = textForm
	default:
		made.form = tupleForm
		for i := range t.NumField() {
			field := &shape{}
			if path := t.Field(i).PkgPath; t.Field(i).Name != "_" && !slices.Contains(s.standard, path) {
				field = s.of(t.Field(i).Type)
			}
			made.fields = append(made.fields, field)
		}
	}
}

// isSealed reports whether a struct has fields, and the standard library hides them all.
func (s *shapes) isSealed(t reflect.Type) bool {
	for i := range t.NumField() {
		if !slices.Contains(s.standard, t.Field(i).PkgPath) {
			return false
		}
	}
	return t.NumField() > 0
}

var nameShape = &shape{}

// part returns the shape of one of a node's parts.
func (s *shapes) part(whole *shape, n *node, i int) *shape {
	switch {
	case whole.form == tupleForm:
		return whole.fields[i]
	case whole.form != interfaceForm:
		return whole.element
	case i == 0:
		return nameShape
	}
	return s.of(s.named[n.Parts[0].Text])
}

// isSigned reports whether a shape is that of a signed integer.
func (s *shape) isSigned() bool { return s.kind >= reflect.Int && s.kind <= reflect.Int64 }

// fit returns what a number becomes in a shape's type.
func (s *shape) fit(number uint64) uint64 {
	switch {
	case s.form == boolForm:
		return number & 1
	case s.kind == reflect.Float32:
		return math.Float64bits(float64(float32(math.Float64frombits(number))))
	case s.isSigned():
		return uint64(int64(number) << (64 - s.goType.Bits()) >> (64 - s.goType.Bits()))
	}
	return number << (64 - s.goType.Bits()) >> (64 - s.goType.Bits())
}

// A place is one node of an input.
type place struct {
	node  *node
	shape *shape
	// parent is the index of the place that holds this one, as its part at index.
	parent, index int
}

// A tree is the places of an input, each after its parent.
type tree []place

func (s *shapes) treeOf(input *node) tree {
	places := tree{{node: input, shape: s.arguments, parent: -1}}
	for at := 0; at < len(places); at++ {
		whole := places[at]
		for i := range whole.node.Parts {
			if part := s.part(whole.shape, whole.node, i); part.form != formless {
				places = append(places, place{&whole.node.Parts[i], part, at, i})
			}
		}
	}
	return places
}

// with returns the input with another node in one place.
func (t tree) with(at int, replacement node) *node {
	for ; t[at].parent >= 0; at = t[at].parent {
		whole := *t[t[at].parent].node
		whole.Parts = slices.Clone(whole.Parts)
		whole.Parts[t[at].index] = replacement
		replacement = whole
	}
	return &replacement
}

// numberBits returns the size of the input's largest integer.
func (t tree) numberBits() (most int) {
	for _, at := range t {
		if at.shape.form == integerForm {
			number := int64(at.node.Bits)
			most = max(most, bits.Len64(uint64(max(number, -number))))
		}
	}
	return most
}

// sizeOf measures what it costs to build and describe an input.
func sizeOf(n *node) int {
	size := 1 + len(n.Text)/16
	for i := range n.Parts {
		size += sizeOf(&n.Parts[i])
	}
	return size
}

// hashOf is the same in every run of the program. It does not see values that are given.
func hashOf(n *node) uint64 {
	hash := mix(mix(n.Bits, uint64(n.Shared)), uint64(len(n.Parts)))
	if n.Text != "" {
		hash = mix(hash, hashOfText([]byte(n.Text)))
	}
	if n.Nil {
		hash++
	}
	for i := range n.Parts {
		hash = mix(hash, hashOf(&n.Parts[i]))
	}
	return hash
}

// hashOfText is FNV-1a.
func hashOfText(text []byte) uint64 {
	hash := uint64(14695981039346656037)
	for _, c := range text {
		hash = (hash ^ uint64(c)) * 1099511628211
	}
	return hash
}

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xc2b2ae3d27d4eb4f)
	return high ^ low
}

// format writes an input as [values.Parse] reads it, in ASCII and with no backquote.
func (s *shapes) format(input *node) string {
	text := s.formatNode(s.arguments, input)
	return text[1 : len(text)-1]
}

func (s *shapes) formatNode(of *shape, n *node) string {
	var text string
	switch {
	case of == nameShape:
		return strconv.QuoteToASCII(n.Text)
	case n.Nil || of.form == formless:
		return "nil"
	case of.form == boolForm || of.form == integerForm:
		return strconv.FormatInt(int64(n.Bits), 10)
	case of.form == floatForm:
		text = strconv.FormatFloat(math.Float64frombits(n.Bits), 'g', -1, 64)
		if !strings.ContainsAny(text, ".eNI") {
			text += ".0"
		}
		return strings.TrimPrefix(text, "+")
	case of.form == textForm:
		text = strings.ReplaceAll(strconv.QuoteToASCII(n.Text), "`", `\x60`)
	default:
		var parts []string
		for i := range n.Parts {
			parts = append(parts, s.formatNode(s.part(of, n, i), &n.Parts[i]))
		}
		text = "{" + strings.Join(parts, " ") + "}"
	}
	if n.Bits > 0 {
		text += " +" + strconv.FormatUint(n.Bits, 10)
	}
	if n.Shared > 0 {
		text += " @" + strconv.Itoa(int(n.Shared))
	}
	return text
}
