//go:build go1.26

package compare

import (
	"math"
	"math/rand/v2"
	"reflect"
)

// A maker makes the arguments of one call. Two with the same seed make equal arguments, which
// share memory among themselves in the same way.
type maker struct {
	*rand.Rand
	words []string
	// overlap lets a slice or a pointer be in memory that another has too.
	overlap bool
	// arrays has all the memory that was made, as slices.
	arrays []reflect.Value
}

var (
	oddIntegers = []int64{
		math.MinInt64, math.MaxInt64, math.MinInt32, math.MaxInt32, 1 << 32, 1<<32 - 1, -32768, 65535, -128, 127, 255,
		256, 31, 32, 63, 64, -1, 0xD800, 0x10FFFF, 'é', 'A', 'z',
	}
	oddFloats = []float64{
		math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0, 1 << 31, -1 << 31, 1 << 63, -1 << 63, 1 << 64,
		math.MaxFloat64, math.SmallestNonzeroFloat64, 0.1, 255.9, -0.9,
	}
	oddWords = []string{"", "a", "b", "ab", "/", "é", "世界", "\xff", "\xe4\xb8", "\x00", "A", " ", "0", "12", "\uFFFD"}
)

func pick[T any](m *maker, choices []T) T { return choices[m.IntN(len(choices))] }

func (m *maker) integer() int64 {
	switch m.IntN(8) {
	case 0:
		return pick(m, oddIntegers)
	case 1:
		return int64(m.Uint64()) >> m.IntN(64)
	}
	return m.Int64N(14) - 3
}

func (m *maker) text() (text string) {
	for range pick(m, []int{0, 1, 1, 1, 1, 2, 2, 3, 5}) {
		if len(m.words) > 0 && m.IntN(4) > 0 {
			text += pick(m, m.words)
		} else {
			text += pick(m, oddWords)
		}
	}
	return text
}

func (m *maker) value(t reflect.Type, depth int) reflect.Value {
	v := reflect.New(t).Elem()
	isNil := depth > 4 || m.IntN(24) == 0
	switch kind := t.Kind(); {
	case v.CanInt():
		v.SetInt(m.integer())
	case v.CanUint():
		v.SetUint(uint64(m.integer()))
	case v.CanFloat() && m.IntN(4) == 0:
		v.SetFloat(pick(m, oddFloats))
	case v.CanFloat():
		v.SetFloat(float64(m.IntN(80)-20) / 4)
	case kind == reflect.Bool:
		v.SetBool(m.IntN(2) == 0)
	case kind == reflect.String:
		v.SetString(m.text())
	case kind == reflect.Array:
		for i := range t.Len() {
			v.Index(i).Set(m.value(t.Elem(), depth+1))
		}
	case kind == reflect.Struct:
		for i := range t.NumField() {
			field := v.Field(i)
			reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Set(m.value(field.Type(), depth+1))
		}
	case isNil:
	case kind == reflect.Slice:
		array := m.array(t.Elem(), depth)
		low := m.IntN(2)
		high := max(low, array.Len()-m.IntN(4))
		v.Set(array.Slice3(low, high, max(high, array.Len()-m.IntN(2))))
	case kind == reflect.Pointer:
		array := m.array(t.Elem(), depth)
		v.Set(array.Index(m.IntN(min(2, array.Len()))).Addr())
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range m.IntN(8) {
			v.SetMapIndex(m.value(t.Key(), depth+1), m.value(t.Elem(), depth+1))
		}
	case kind == reflect.Interface && t.NumMethod() == 0:
		example := pick(m, []any{0, 0, 0.0, "", "", false, int64(0), []byte{}, new(int)})
		v.Set(m.value(reflect.TypeOf(example), depth+1))
	}
	return v
}

// array returns memory for some elements.
func (m *maker) array(element reflect.Type, depth int) reflect.Value {
	for _, array := range m.arrays {
		if m.overlap && array.Type().Elem() == element {
			return array
		}
	}
	length := max(1, pick(m, []int{1, 4, 5, 6, 6, 7, 8, 9, 12, 24})>>depth)
	array := reflect.MakeSlice(reflect.SliceOf(element), length, length)
	m.arrays = append(m.arrays, array)
	for i := range length {
		array.Index(i).Set(m.value(element, depth+1))
	}
	if bytes, ok := array.Interface().([]byte); ok && m.IntN(2) == 0 {
		copy(bytes, m.text()+m.text())
	}
	return array
}
