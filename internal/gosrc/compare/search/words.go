package search

import (
	"cmp"
	"encoding"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/values"
)

// words are values that a function is likely to treat specially.
type words struct {
	texts wordList[string]
	// floats are given by their bits.
	integers, floats wordList[uint64]
}

// A wordList has distinct values, in the order in which they were met.
type wordList[T comparable] struct {
	all []T
	has map[T]bool
}

func (l *wordList[T]) add(word T) {
	const most = 20_000
	if l.has == nil {
		l.has = map[T]bool{}
	}
	if len(l.all) < most && !l.has[word] {
		l.all, l.has[word] = append(l.all, word), true
	}
}

func (w *words) addText(text string) {
	const longest = 512
	if text != "" && len(text) <= longest {
		w.texts.add(text)
	}
}

func (w *words) addAll(other *words) {
	for _, text := range other.texts.all {
		w.texts.add(text)
	}
	for _, integer := range other.integers.all {
		w.integers.add(integer)
	}
	for _, float := range other.floats.all {
		w.floats.add(float)
	}
}

// learnFrom adds the strings and numbers that a static value or a variable reaches.
func (w *words) learnFrom(value reflect.Value) {
	const mostVisits, mostElements = 50_000, 1024
	seen := map[uintptr]bool{}
	for queue, visits := []reflect.Value{value}, 0; len(queue) > 0; queue, visits = queue[1:], visits+1 {
		v := addressable(queue[0])
		w.learnValue(v)
		if visits+len(queue) > mostVisits {
			continue
		}
		switch v.Kind() {
		case reflect.Struct:
			for i := 0; i < v.NumField() && !values.IsOpaque(v.Type()); i++ {
				queue = append(queue, fieldOf(v, i))
			}
		case reflect.Array, reflect.Slice:
			for i := 0; i < v.Len(); i += 1 + v.Len()/mostElements {
				queue = append(queue, v.Index(i))
			}
		case reflect.Map:
			for _, key := range sortedKeys(v) {
				if element := v.MapIndex(key); element.IsValid() {
					queue = append(queue, key, element)
				}
			}
		case reflect.Pointer:
			if !v.IsNil() && !seen[v.Pointer()] {
				seen[v.Pointer()], queue = true, append(queue, v.Elem())
			}
		case reflect.Interface:
			if !v.IsNil() {
				queue = append(queue, v.Elem())
			}
		}
	}
}

func (w *words) learnValue(v reflect.Value) {
	switch {
	case v.CanInt():
		w.integers.add(uint64(v.Int()))
	case v.CanUint():
		w.integers.add(v.Uint())
	case v.CanFloat():
		w.floats.add(math.Float64bits(v.Float()))
	case v.Kind() == reflect.String:
		w.addText(v.String())
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		w.addText(string(v.Bytes()))
	case v.Type() == timeType:
		w.integers.add(uint64(v.Interface().(time.Time).Unix()))
	case v.Type().PkgPath() == "net/netip":
		if marshaler, ok := v.Interface().(encoding.BinaryMarshaler); ok {
			encoded, _ := marshaler.MarshalBinary()
			w.addText(string(encoded))
		}
	}
}

// sortedKeys puts a map's keys in the same order each time, if they are strings or numbers.
func sortedKeys(table reflect.Value) []reflect.Value {
	keys := table.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int {
		switch {
		case a.Kind() == reflect.String:
			return cmp.Compare(a.String(), b.String())
		case a.CanInt():
			return cmp.Compare(a.Int(), b.Int())
		case a.CanUint():
			return cmp.Compare(a.Uint(), b.Uint())
		}
		return cmp.Compare(fmt.Sprintf("%#v", a), fmt.Sprintf("%#v", b))
	})
	return keys
}

// addressable returns a value, or a copy of it that has an address.
func addressable(v reflect.Value) reflect.Value {
	if v.CanAddr() {
		return v
	}
	return copyOf(v)
}

func copyOf(v reflect.Value) reflect.Value {
	fresh := reflect.New(v.Type()).Elem()
	fresh.Set(v)
	return fresh
}

// fieldOf returns a field of a struct that has an address, as if it were exported.
func fieldOf(v reflect.Value, i int) reflect.Value {
	return reflect.NewAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer()).Elem()
}
