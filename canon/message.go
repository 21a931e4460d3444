package canon

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
)

// A Message is the format of an artifact that passes between the host and a stage of one release, and is
// never stored. Its layout follows from the Go type T, so a new field needs no new code. The encoding
// starts with a hash of that layout, so one release never misreads the message of another.
//
// T is made of bools, integers, strings, slices, maps, pointers, and structs whose fields are all exported. A map's
// keys are strings or signed integers. A string may hold any bytes. An empty slice or map is the same value as a
// nil one, and decodes as nil.
//
// An unsigned integer or a length has seven bits to the byte, lowest first, in as few bytes as will do. A signed n
// is the unsigned 2n, or -2n-1 if it is negative. A string, a slice or a map is its length and then its items, a
// map's by ascending key. A pointer is a bool and then any value, and a struct is its fields in order.
type Message[T any] struct {
	Domain Domain
}

// Encode returns the encoding of v. It panics if T has a part that no message may have.
func (m Message[T]) Encode(v *T) []byte {
	w := newWriter(m.Domain)
	w.hash(m.layout())
	w.part(reflect.ValueOf(v).Elem())
	return w.b
}

// Decode is the reverse of [Message.Encode].
func (m Message[T]) Decode(b []byte) (*T, error) {
	r := newReader(b, m.Domain)
	if r.hash() != m.layout() {
		r.fail(diag.New(Malformed, "this %s is of another release", m.Domain).
			Try("use a host and plugins of the same release"))
	}
	v := new(T)
	r.part(reflect.ValueOf(v).Elem(), 0)
	return decoded(r, v)
}

func (Message[T]) layout() Hash { return HashOf([]byte(layoutOf(reflect.TypeFor[T](), nil))) }

// layoutOf describes a type by its kinds and the names of its fields. enclosing has the types that it is part of.
func layoutOf(t reflect.Type, enclosing []reflect.Type) string {
	if at := slices.Index(enclosing, t); at >= 0 {
		return fmt.Sprint("enclosing ", at)
	}
	enclosing = append(enclosing, t)
	switch kind := t.Kind(); {
	case kind == reflect.String, reflect.Bool <= kind && kind <= reflect.Uint64:
		return kind.String()
	case kind == reflect.Slice, kind == reflect.Pointer:
		return kind.String() + " " + layoutOf(t.Elem(), enclosing)
	case kind == reflect.Map && (t.Key().Kind() == reflect.String || reflect.Zero(t.Key()).CanInt()):
		return "map " + t.Key().Kind().String() + " " + layoutOf(t.Elem(), enclosing)
	// A struct with no fields would take no bytes, and a list of such could be of any length.
	case kind == reflect.Struct && t.NumField() > 0:
		var fields []string
		for field := range t.Fields() {
			if !field.IsExported() {
				panic(fmt.Sprintf("canon: a message cannot have the unexported field %v.%s", t, field.Name))
			}
			fields = append(fields, field.Name+" "+layoutOf(field.Type, enclosing))
		}
		return "{" + strings.Join(fields, ";") + "}"
	}
	panic(fmt.Sprintf("canon: a message cannot have a %v", t))
}

func compareKeys(a, b reflect.Value) int {
	if a.CanInt() {
		return cmp.Compare(a.Int(), b.Int())
	}
	return cmp.Compare(a.String(), b.String())
}

func isBytes(v reflect.Value) bool {
	return v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8
}

// part writes a message, or a part of one. Numbers are varints, since a snapshot has millions and most are small.
func (w *writer) part(v reflect.Value) {
	w.grow(binary.MaxVarintLen64)
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		w.bool(v.Bool())
	case v.CanInt():
		w.b = binary.AppendVarint(w.b, v.Int())
	case v.CanUint():
		w.varint(v.Uint())
	case kind == reflect.String:
		w.varint(uint64(v.Len()))
		w.b = append(w.b, v.String()...)
	case isBytes(v):
		w.varint(uint64(v.Len()))
		w.b = append(w.b, v.Bytes()...)
	case kind == reflect.Slice:
		w.varint(uint64(v.Len()))
		for i := range v.Len() {
			w.part(v.Index(i))
		}
	case kind == reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, compareKeys)
		w.varint(uint64(len(keys)))
		for _, key := range keys {
			w.part(key)
			w.part(v.MapIndex(key))
		}
	case kind == reflect.Pointer:
		w.bool(!v.IsNil())
		if !v.IsNil() {
			w.part(v.Elem())
		}
	default:
		for i := range v.NumField() {
			w.part(v.Field(i))
		}
	}
}

func (w *writer) varint(n uint64) { w.b = binary.AppendUvarint(w.b, n) }

// part reads into v, which is zero.
func (r *reader) part(v reflect.Value, depth int) {
	if r.tooDeep("a message", depth) {
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(r.bool())
	case v.CanInt():
		// The sign is in the lowest bit, and the other bits of a negative number are inverted.
		bits := r.varint()
		n := int64(bits>>1) ^ -int64(bits&1)
		if v.OverflowInt(n) {
			r.malformed("%d is no %v", n, kind)
		}
		v.SetInt(n)
	case v.CanUint():
		n := r.varint()
		if v.OverflowUint(n) {
			r.malformed("%d is no %v", n, kind)
		}
		v.SetUint(n)
	case kind == reflect.String:
		v.SetString(string(r.take(r.varint())))
	case isBytes(v):
		v.SetBytes(append([]byte(nil), r.take(r.varint())...))
	case kind == reflect.Slice:
		// The slice grows only as items really arrive.
		for left := r.varint(); left > 0 && r.err == nil; left-- {
			v.Grow(1)
			v.SetLen(v.Len() + 1)
			r.part(v.Index(v.Len()-1), depth+1)
		}
	case kind == reflect.Map:
		r.entries(v, depth+1)
	case kind == reflect.Pointer:
		if r.bool() {
			v.Set(reflect.New(v.Type().Elem()))
			r.part(v.Elem(), depth+1)
		}
	default:
		for i := range v.NumField() {
			r.part(v.Field(i), depth+1)
		}
	}
}

// entries reads a map, whose keys must ascend.
func (r *reader) entries(m reflect.Value, depth int) {
	var previous reflect.Value
	for left := r.varint(); left > 0 && r.err == nil; left-- {
		key, element := reflect.New(m.Type().Key()).Elem(), reflect.New(m.Type().Elem()).Elem()
		r.part(key, depth)
		if m.IsNil() {
			m.Set(reflect.MakeMap(m.Type()))
		} else if compareKeys(key, previous) <= 0 {
			r.malformed("the keys of a map do not ascend")
		}
		r.part(element, depth)
		m.SetMapIndex(key, element)
		previous = key
	}
}

// varint reads a number of seven bits to the byte, lowest first, in no more bytes than it needs.
func (r *reader) varint() uint64 {
	n, size := binary.Uvarint(r.b[r.at:])
	switch {
	case size == 0:
		r.malformed("the data ends too soon")
	case size < 0:
		r.malformed("a number has more than 64 bits")
	case size > 1 && r.b[r.at+size-1] == 0:
		r.malformed("a number has more bytes than it needs")
	}
	if r.err != nil {
		return 0
	}
	r.at += size
	return n
}
