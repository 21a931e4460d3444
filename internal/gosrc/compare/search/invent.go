package search

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
)

// An inventor makes up nodes.
type inventor struct {
	shapes *shapes
	words  *words
	random *rand.Rand
	// numberBits, if set, bounds integers, for a function that does not finish on large ones.
	numberBits int
	// room is how many more elements the node that is being made may have.
	room int
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (m *inventor) oneIn(n int) bool { return m.random.IntN(n) == 0 }

// invent returns a new node of a shape.
func (m *inventor) invent(of *shape) node {
	m.room = 256
	return m.node(of, 0)
}

func (m *inventor) node(of *shape, depth int) (n node) {
	const deepest = 8
	mayBeNil := of.form == pointerForm || of.form == interfaceForm ||
		of.kind == reflect.Slice || of.kind == reflect.Map || of.kind == reflect.Func
	if mayBeNil && (depth > deepest || m.room <= 0 || m.oneIn(16)) {
		return node{Nil: true}
	}
	switch of.form {
	case boolForm:
		n.Bits = m.random.Uint64N(2)
	case integerForm:
		n.Bits = of.fit(m.integer())
	case floatForm:
		n.Bits = of.fit(math.Float64bits(m.float()))
	case textForm:
		n.Text = m.textOf(of)
	case tupleForm:
		for _, field := range of.fields {
			n.Parts = append(n.Parts, m.node(field, depth+1))
		}
		if of.goType == timeType && !m.oneIn(3) {
			const year2000, fortyYears = 946_684_800, 40 * 365 * 24 * 3600
			n.Parts[0].Bits = year2000 + m.random.Uint64N(fortyYears)
		}
	case listForm:
		for range m.length(of, depth) {
			n.Parts = append(n.Parts, m.node(of.element, depth+1))
		}
	case pointerForm:
		m.room--
		n.Parts = []node{m.node(of.element, depth+1)}
	case interfaceForm:
		if len(of.held) > 0 {
			m.room--
			name := pick(m.random, of.held...)
			n.Parts = []node{{Text: name}, m.node(m.shapes.of(m.shapes.named[name]), depth+2)}
		}
	}
	if of.kind == reflect.Slice && m.oneIn(4) {
		n.Bits = pick[uint64](m.random, 1, 4, 64)
	}
	if of.kind == reflect.Slice && m.oneIn(12) {
		n.Shared = 1 + m.random.Int32N(3)
	}
	return n
}

func (m *inventor) length(of *shape, depth int) int {
	if of.kind == reflect.Array {
		return min(of.goType.Len(), 256)
	}
	n := m.random.IntN(5)
	if depth <= 1 && m.oneIn(3) {
		n = m.random.IntN(pick(m.random, 12, 12, 40))
	}
	n = max(0, min(n, m.room))
	m.room -= n
	return n
}

func (m *inventor) integer() uint64 {
	number := m.random.Uint64N(12)
	switch style := m.random.IntN(10); {
	case style < 3 && len(m.words.integers.all) > 0:
		number = pick(m.random, m.words.integers.all...) + uint64(pick(m.random, 0, 0, 0, 1, -1))
	case style < 5:
	case style < 7:
		number = m.random.Uint64N(300) - 20
	case style < 8:
		// These are the ends of each sized type, and their neighbours.
		number = 1<<pick(m.random, 7, 8, 15, 16, 31, 32, 63, 63) + m.random.Uint64N(3) - 1
	case style < 9:
		number = -number
	default:
		number = uint64(int64(m.random.Uint64()) >> m.random.IntN(64))
	}
	if m.numberBits > 0 {
		number &= 1<<m.numberBits - 1
	}
	return number
}

// float uses no operation whose rounding may differ from one machine to another.
func (m *inventor) float() float64 {
	switch style := m.random.IntN(16); {
	case style < 5 && len(m.words.floats.all) > 0:
		word := math.Float64frombits(pick(m.random, m.words.floats.all...))
		return math.Nextafter(word, pick(m.random, word, math.Inf(1), math.Inf(-1)))
	case style < 8:
		return float64(m.random.IntN(24)-4) / 2
	case style < 15:
		return float64(m.random.IntN(6000)-2000) / pick(m.random, 10_000.0, 1000, 1000, 100, 10, 1)
	}
	return pick(m.random,
		math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1), 0, math.MaxFloat64, 5e-324, 1<<31, 1<<63)
}

// isOrdinary reports whether a float leaves room for others in a sum.
func isOrdinary(x float64) bool { return math.Abs(x) < 1e9 }

// ordinary returns a node that is like another, but whose floats are all ordinary.
func (m *inventor) ordinary(of *shape, n node) node {
	for of.form == floatForm && !isOrdinary(math.Float64frombits(n.Bits)) {
		n = m.invent(of)
	}
	n.Parts = slices.Clone(n.Parts)
	for i := range n.Parts {
		n.Parts[i] = m.ordinary(m.shapes.part(of, &n, i), n.Parts[i])
	}
	return n
}

func (m *inventor) textOf(of *shape) string {
	switch {
	case of.kind == reflect.Array:
		return m.bytes(min(of.goType.Len(), 1024))
	case of.kind == reflect.Struct && m.oneIn(2):
		// These are the sizes of an address, a prefix, and an address with a port.
		return m.bytes(pick(m.random, 4, 4, 16, 5, 17, 6, 18))
	case of.kind == reflect.Slice && m.oneIn(3):
		return m.bytes(m.random.IntN(100))
	}
	return m.text()
}

func (m *inventor) bytes(n int) string {
	text := make([]byte, n)
	for i := range text {
		text[i] = byte(m.random.Uint32())
	}
	return string(text)
}

// letters are seldom alike, so that a comparison's operand shows which of them it came from.
func (m *inventor) letters(n int) string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	text := make([]byte, n)
	for i := range text {
		text[i] = alphabet[m.random.IntN(len(alphabet))]
	}
	return string(text)
}

// text joins words, parts of them and other characters.
func (m *inventor) text() string {
	var text strings.Builder
	for range pick(m.random, 0, 1, 1, 1, 1, 1, 1, 2, 2, 3, 6) {
		text.WriteString(m.piece())
	}
	return text.String()
}

func (m *inventor) piece() string {
	style := m.random.IntN(10)
	if style < 3 || len(m.words.texts.all) == 0 {
		return m.characters()
	}
	word := pick(m.random, m.words.texts.all...)
	cut := m.random.IntN(len(word) + 1)
	switch style {
	case 3:
		return word[:cut]
	case 4:
		return word[:cut] + m.characters() + word[min(cut+1, len(word)):]
	case 5:
		return m.fillPattern(word)
	}
	return word
}

func (m *inventor) characters() string {
	if m.oneIn(3) {
		return m.letters(1 + m.random.IntN(8))
	}
	return pick(m.random,
		"a", "b", "z", "A", "0", "7", "42", "/", ".", "-", " ", ",", "\n", "\x00", "é", "世", "😀", "\xff", "\xe4\xb8")
}

// fillPattern guesses at text that a word would match, if it is a pattern.
func (m *inventor) fillPattern(pattern string) string {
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
