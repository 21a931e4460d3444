package helper

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// Hints are values that a function is likely to treat specially: those in its
// static values and in its code.
type Hints struct {
	Texts    [][]byte
	Integers []int64
	// Sequence has integers other than zero in the order in which they lie, repeats included.
	Sequence []int64
	// Floats are given by their bits.
	Floats []uint64
}

// An inputMaker makes arguments from a tape of choices. The same tape gives the same
// arguments, and a small change to it a small change to them.
type inputMaker struct {
	hints *Hints
	// tame keeps numbers small, for a function that takes too long on large ones.
	tame bool
	tape []byte
	used int
	// more extends the tape when it runs out. If it is nil, the choices are zero.
	more *rand.Rand
	// room is how many more elements the arguments may have.
	room int
}

// choose returns a number below n, which is at most 65,536.
func (m *inputMaker) choose(n int) int {
	for len(m.tape) < m.used+2 {
		if m.more == nil {
			return 0
		}
		m.tape = append(m.tape, byte(m.more.Uint32()))
	}
	m.used += 2
	return int(binary.LittleEndian.Uint16(m.tape[m.used-2:])) % n
}

// bits returns 64 bits that one choice decides.
func (m *inputMaker) bits() uint64 { return rand.NewPCG(uint64(m.choose(1<<16)), 1).Uint64() }

func (m *inputMaker) integer() int64 {
	style, bits := m.choose(10), m.bits()
	value := int64(bits % 12)
	switch {
	case style < 3 && len(m.hints.Integers) > 0:
		value = m.hints.Integers[bits%uint64(len(m.hints.Integers))] + []int64{0, 0, 0, 1, -1}[bits>>32%5]
	case style < 5:
	case style < 7:
		value = int64(bits%300) - 20
	case style < 8:
		// The ends of each sized type, and their neighbours.
		value = 1<<[]int{7, 8, 15, 16, 31, 32, 63, 63}[bits%8] + int64(bits>>8%3) - 1
	case style < 9:
		value = -value
	default:
		value = int64(bits) >> (bits % 64)
	}
	if m.tame {
		return value & 15
	}
	return value
}

func (m *inputMaker) float() float64 {
	style, bits := m.choose(16), m.bits()
	switch {
	case style < 7 && len(m.hints.Floats) > 0 && !m.tame:
		hint := math.Float64frombits(m.hints.Floats[bits%uint64(len(m.hints.Floats))])
		return math.Nextafter(hint, []float64{hint, math.Inf(1), math.Inf(-1)}[bits>>32%3])
	case style < 10 || m.tame:
		return float64(int64(bits%24)-4) / 2
	case style < 15:
		return rand.New(rand.NewPCG(bits, 2)).NormFloat64() * math.Pow(10, float64(bits%6)-2)
	}
	edges := []float64{
		math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0, math.MaxFloat64, 5e-324, 1 << 31, 1 << 63,
	}
	return edges[bits%uint64(len(edges))]
}

// text joins hints, parts of them and other characters.
func (m *inputMaker) text() string {
	var text strings.Builder
	for range []int{0, 1, 1, 1, 1, 2, 2, 3, 6}[m.choose(9)] {
		style := m.choose(8)
		if style == 0 || len(m.hints.Texts) == 0 {
			text.WriteString(m.characters())
			continue
		}
		hint := string(m.hints.Texts[m.choose(min(len(m.hints.Texts), 1<<16))])
		cut := m.choose(min(len(hint)+1, 1<<16))
		switch style {
		case 1:
			hint = hint[:cut]
		case 2:
			hint = hint[:cut] + m.characters() + hint[min(cut+1, len(hint)):]
		case 3:
			hint = m.fillPattern(hint)
		}
		text.WriteString(hint)
	}
	return text.String()
}

func (m *inputMaker) characters() string {
	choices := []string{"a", "b", "z", "A", "0", "7", "42", "/", ".", "-", " ", "\n", "\x00", "é", "世", "\xff", "abc"}
	return choices[m.choose(len(choices))]
}

// fillPattern guesses at text that a hint would match, if it is a pattern.
func (m *inputMaker) fillPattern(pattern string) string {
	var text strings.Builder
	for i := 0; i < len(pattern); i++ {
		class := strings.IndexByte(pattern[i:], ']')
		switch {
		case pattern[i] == '*' || pattern[i] == '?':
			text.WriteString(m.characters())
		case pattern[i] == '[' && class > 1:
			text.WriteByte(pattern[i+1])
			i += class
		default:
			text.WriteByte(pattern[i])
		}
	}
	return text.String()
}

// record guesses at bytes that have fields at fixed offsets, such as a packet. It takes a hint
// for an offset, and one that came soon after it for the value that is wanted there.
func (m *inputMaker) record() []byte {
	const mostFields, nearby = 48, 4
	record, hints := make([]byte, 64+m.choose(64)), m.hints.Sequence
	distance := 1 + m.choose(nearby)
	first := m.choose(2) * m.choose(len(hints)+1)
	for i := min(len(hints), first+mostFields) - 1; i >= first; i-- {
		if hints[i] < 0 || hints[i] >= int64(len(record)) || m.choose(6) == 0 {
			continue
		}
		value := uint64(hints[(i+distance+m.choose(8)/7)%len(hints)])
		field := bytes.TrimLeft(binary.BigEndian.AppendUint64(nil, value), "\x00")
		switch m.choose(8) {
		case 0:
			slices.Reverse(field)
		case 1, 2, 3:
			field = append([]byte{0}, field...)
		}
		copy(record[hints[i]:], field)
	}
	return record
}

func (m *inputMaker) length() int {
	style, n := m.choose(4), m.choose(1<<16)
	switch {
	case style == 0 && len(m.hints.Integers) > 0:
		n = int(uint64(m.hints.Integers[n%len(m.hints.Integers)]+int64(n>>15)) % 2048)
	case style == 1:
		n %= 130
	case style == 2:
		n %= 3
	default:
		n %= 12
	}
	n = min(n, m.room)
	m.room -= n
	return n
}

// fill sets a zero value. Functions and channels stay nil.
func (m *inputMaker) fill(v reflect.Value, depth int) {
	const deepest = 6
	if depth > deepest {
		return
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(m.choose(2) == 1)
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		v.SetInt(m.integer())
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		v.SetUint(uint64(m.integer()))
	case reflect.Float32, reflect.Float64:
		v.SetFloat(m.float())
	case reflect.String:
		v.SetString(m.text())
	case reflect.Array:
		for i := range v.Len() {
			m.fill(v.Index(i), depth+1)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			field := v.Field(i)
			if field.CanSet() || mayFillUnexported(v.Type()) {
				m.fill(reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem(), depth+1)
			}
		}
	case reflect.Pointer:
		if m.choose(8) > 0 {
			v.Set(reflect.New(v.Type().Elem()))
			m.fill(v.Elem(), depth+1)
		}
	case reflect.Slice:
		m.fillSlice(v, depth)
	case reflect.Map:
		m.fillMap(v, depth)
	case reflect.Interface:
		held := []any{nil, "", 0, 0.0, false, int64(0)}[m.choose(6)]
		if held != nil && v.NumMethod() == 0 {
			value := reflect.New(reflect.TypeOf(held)).Elem()
			m.fill(value, depth+1)
			v.Set(value)
		}
	}
}

// mayFillUnexported is false for the standard types that arbitrary fields would lock or corrupt.
func mayFillUnexported(t reflect.Type) bool {
	first, _, _ := strings.Cut(t.PkgPath(), "/")
	return !slices.Contains(strings.Fields("sync time reflect runtime os net strings bytes bufio math context"), first)
}

func (m *inputMaker) fillSlice(v reflect.Value, depth int) {
	if v.Type().Elem() == reflect.TypeFor[byte]() {
		switch m.choose(4) {
		case 0:
			v.SetBytes(slices.Clip([]byte(m.text())))
			return
		case 1, 2:
			v.SetBytes(m.record())
			return
		}
	}
	n, spare := m.length(), []int{0, 0, 0, 1, 4, 64}[m.choose(6)]
	if n == 0 && spare == 1 {
		return
	}
	spare = min(spare, m.room)
	m.room -= spare
	v.Set(reflect.MakeSlice(v.Type(), n+spare, n+spare))
	for i := range v.Len() {
		m.fill(v.Index(i), depth+1)
	}
	v.SetLen(n)
}

func (m *inputMaker) fillMap(v reflect.Value, depth int) {
	n := min(m.choose(12), m.room)
	if n == 0 {
		return
	}
	m.room -= n
	v.Set(reflect.MakeMap(v.Type()))
	for range n - 1 {
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		m.fill(key, depth+1)
		m.fill(value, depth+1)
		v.SetMapIndex(key, value)
	}
}
