package values

import (
	"bytes"
	"encoding"
	"io"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// A Scene is the arguments of one call, and what happens to them.
type Scene struct {
	// Types are what an interface may hold, by name.
	Types map[string]reflect.Type
	// Sentinels are the errors that count by identity, by name. TextOnly compares errors by their texts alone.
	Sentinels map[string]error
	TextOnly  bool
	// Show describes the arguments that a fake is called with.
	Show func(...reflect.Value) string

	// built has each slice, pointer and map of the arguments. A slice or a map joins it only once it is filled, so that
	// none holds itself: to print such a value ends the program.
	built []reflect.Value
	// calls describes each call of a function that is among the arguments. functions counts those.
	calls     []string
	functions int
}

// Arguments builds arguments for a function, from the parts of a node.
func (s *Scene) Arguments(function reflect.Type, input *Node) []reflect.Value {
	s.built, s.calls, s.functions = nil, nil, 0
	arguments := make([]reflect.Value, function.NumIn())
	for i := range arguments {
		arguments[i] = s.build(function.In(i), input.Part(i))
	}
	return arguments
}

func (s *Scene) build(t reflect.Type, n *Node) reflect.Value {
	v := reflect.New(t).Elem()
	s.fill(v, n)
	return v
}

// fill sets a zero value.
func (s *Scene) fill(v reflect.Value, n *Node) {
	if n.Given != nil {
		v.Set(*n.Given)
		return
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(n.Bits&1 == 1)
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		v.SetInt(int64(n.Bits))
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		v.SetUint(n.Bits)
	case reflect.Float32, reflect.Float64:
		v.SetFloat(math.Float64frombits(n.Bits))
	case reflect.Complex64, reflect.Complex128:
		v.SetComplex(complex(math.Float64frombits(n.Part(0).Bits), math.Float64frombits(n.Part(1).Bits)))
	case reflect.String:
		v.SetString(n.Text)
	case reflect.Array:
		s.fillElements(v, n)
	case reflect.Slice:
		s.fillSlice(v, n)
	case reflect.Struct:
		s.fillStruct(v, n)
	case reflect.Pointer:
		if len(n.Parts) > 0 && !s.share(v, n) {
			v.Set(reflect.New(v.Type().Elem()))
			s.built = append(s.built, v.Elem().Addr().Convert(v.Type()))
			s.fill(v.Elem(), n.Part(0))
		}
	case reflect.Map:
		s.fillMap(v, n)
	case reflect.Interface:
		if held := s.Types[n.Part(0).Text]; held != nil && held.Implements(v.Type()) {
			v.Set(s.build(held, n.Part(1)))
		}
	case reflect.Func:
		s.fillFunction(v, n)
	case reflect.Chan:
		s.fillChannel(v, n)
	}
}

func (s *Scene) fillSlice(v reflect.Value, n *Node) {
	if length := len(n.Parts) + len(n.Text); !n.Nil && !s.share(v, n) {
		v.Set(reflect.MakeSlice(v.Type(), length, length+int(n.Bits%4096)))
		s.fillElements(v, n)
		s.built = append(s.built, v.Slice(0, v.Cap()))
		// The first slice of a type can start inside its own array, so that a later one can start before it.
		s.share(v, n)
	}
}

// share sets a value to the last one of its type, if the node says so and there is one.
func (s *Scene) share(v reflect.Value, n *Node) bool {
	for i := len(s.built) - 1; i >= 0 && n.Shared > 0; i-- {
		last := s.built[i]
		if last.Type() != v.Type() {
			continue
		}
		if v.Kind() == reflect.Slice {
			last = last.Slice(int(n.Shared-1)%(last.Len()+1), last.Len())
			if length := len(n.Parts) + len(n.Text); length < last.Len() {
				last = last.Slice(0, length)
			}
		}
		v.Set(last)
		return true
	}
	return false
}

func (s *Scene) fillElements(v reflect.Value, n *Node) {
	if v.Type().Elem().Kind() == reflect.Uint8 {
		copy(v.Bytes(), n.Text)
	}
	for i := 0; i < v.Len() && i < len(n.Parts); i++ {
		s.fill(v.Index(i), &n.Parts[i])
	}
}

func (s *Scene) fillStruct(v reflect.Value, n *Node) {
	for i := 0; i < v.NumField() && i < len(n.Parts) && v.Type() != reflect.TypeFor[time.Time](); i++ {
		s.fill(reflect.NewAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer()).Elem(), &n.Parts[i])
	}
	if n.Text == "" && v.Type() != reflect.TypeFor[time.Time]() {
		return
	}
	// A text that is no encoding leaves the zero value.
	switch hidden := v.Addr().Interface().(type) {
	case *time.Time:
		*hidden = time.Unix(int64(n.Part(0).Bits), int64(n.Part(1).Bits%1e9)).UTC()
		if minutes := int(int64(n.Part(2).Bits) % (24 * 60)); minutes != 0 {
			*hidden = hidden.In(time.FixedZone("", 60*minutes))
		}
	case encoding.BinaryUnmarshaler:
		_ = hidden.UnmarshalBinary([]byte(n.Text))
	case encoding.TextUnmarshaler:
		_ = hidden.UnmarshalText([]byte(n.Text))
	case *bytes.Buffer, *strings.Builder:
		_, _ = io.WriteString(hidden.(io.Writer), n.Text)
	case *bytes.Reader:
		hidden.Reset([]byte(n.Text))
	case *strings.Reader:
		hidden.Reset(n.Text)
	}
}

func (s *Scene) fillMap(v reflect.Value, n *Node) {
	if n.Nil || s.share(v, n) {
		return
	}
	v.Set(reflect.MakeMap(v.Type()))
	for _, pair := range n.Parts {
		if key := s.build(v.Type().Key(), pair.Part(0)); key.Comparable() {
			v.SetMapIndex(key, s.build(v.Type().Elem(), pair.Part(1)))
		}
	}
	s.built = append(s.built, reflect.ValueOf(v.Interface()))
}

// fillFunction makes a fake, which records its calls. When it has run out of results it returns zeros.
func (s *Scene) fillFunction(v reflect.Value, n *Node) {
	if n.Nil {
		return
	}
	s.functions++
	t, name, turn := v.Type(), "function "+strconv.Itoa(s.functions), 0
	v.Set(reflect.MakeFunc(t, func(arguments []reflect.Value) (results []reflect.Value) {
		if len(s.calls) > 1000 {
			panic("a fake is called too often")
		}
		s.calls = append(s.calls, name+" with ("+s.Show(arguments...)+")")
		for i := range t.NumOut() {
			results = append(results, s.build(t.Out(i), n.Part(turn).Part(i)))
		}
		turn++
		return results
	}))
}

// fillChannel makes a channel with room to spare, and closes it if it can only be received from.
func (s *Scene) fillChannel(v reflect.Value, n *Node) {
	channel := reflect.MakeChan(reflect.ChanOf(reflect.BothDir, v.Type().Elem()), len(n.Parts)+4096)
	for i := range n.Parts {
		channel.Send(s.build(v.Type().Elem(), &n.Parts[i]))
	}
	if v.Type().ChanDir() == reflect.RecvDir {
		channel.Close()
	}
	v.Set(channel.Convert(v.Type()))
}

// Call calls a function, with any variadic arguments as one slice. It returns what that returns or panics with.
func Call(function reflect.Value, arguments []reflect.Value) (results []reflect.Value, panicked interface{}) {
	defer func() { panicked = recover() }()
	if function.Type().IsVariadic() {
		return function.CallSlice(arguments), nil
	}
	return function.Call(arguments), nil
}
