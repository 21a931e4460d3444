// Package inputs makes seeded arguments for a program, leaning to the values at which
// programs go wrong.
package inputs

import (
	"math"
	"math/rand/v2"

	"github.com/nauxflow/nauxflow/core"
)

// A Source makes values of any type.
type Source struct {
	*rand.Rand
	// SpareCapacity lets an array be the front of a longer one, as a Go slice may be.
	SpareCapacity bool

	// The constants that it has been shown.
	integers []int64
	floats   []float64
	texts    [][]byte
	seen     map[core.Value]bool
	// longest is the largest constant that could be an index.
	longest int
}

// New returns a source that gives the same values for the same seed.
func New(seed uint64) *Source {
	return &Source{Rand: rand.New(rand.NewPCG(seed, seed)), seen: map[core.Value]bool{}}
}

// LearnProgram notes the constants of a program, whose neighbours are worth trying.
func (s *Source) LearnProgram(p *core.Program) {
	for _, f := range p.Functions {
		for n := range f.Nodes() {
			if n.Kind == core.OperandNode && !n.Operand.IsLocal() {
				s.Learn(n.Operand.Value())
			}
			if n.Kind == core.RValueNode && n.Let.Value.Kind == core.Constant && n.Let.Type.Equal(core.Text) {
				s.Learn(core.ArrayValue(n.Let.Value.Array))
			}
		}
	}
}

// Learn notes the numbers and texts in a value.
func (s *Source) Learn(v core.Value) {
	const mostElements, longestArray = 256, 2048
	if s.seen[v] {
		return
	}
	s.seen[v] = true
	switch v.Kind() {
	case core.KindI64:
		s.integers = append(s.integers, v.I64())
		if v.I64() < longestArray {
			s.longest = max(s.longest, int(max(v.I64(), 0)))
		}
	case core.KindF64:
		s.floats = append(s.floats, v.F64())
	case core.KindArray:
		if v.Array().Element == core.KindChar {
			s.texts = append(s.texts, v.Array().Bytes[:min(v.Array().Len(), longestArray)])
		}
		for i := range min(v.Array().Len(), mostElements) {
			s.Learn(v.Array().At(i))
		}
	case core.KindTuple, core.KindSum:
		for _, field := range v.Fields() {
			s.Learn(field)
		}
	default:
	}
}

var (
	edgeIntegers = []int64{
		0, 1, -1, math.MaxInt64, math.MinInt64, math.MaxInt64 - 1, math.MinInt64 + 1, 1 << 31, 1 << 32, 63, 64,
	}
	edgeFloats = []float64{
		0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), 1, -1,
		math.MaxFloat64, -math.MaxFloat64, math.SmallestNonzeroFloat64, 1 << 53, 1 << 63, -1 << 63,
	}
	// edgeTexts has characters of each length in UTF-8, and bytes that are not UTF-8.
	edgeTexts = []string{"a", "b", "ab", "A", "0", " ", "\n", "\x00", "é", "世", "😀", "\xff", "\xe4\xb8"}
)

// Pick returns one of some choices.
func Pick[T any](s *Source, choices []T) T { return choices[s.IntN(len(choices))] }

func (s *Source) integer() int64 {
	switch roll := s.IntN(8); {
	case roll < 2:
		return Pick(s, edgeIntegers)
	case roll < 5 && len(s.integers) > 0:
		return Pick(s, s.integers) + s.Int64N(3) - 1
	case roll < 7:
		return s.Int64N(14) - 3
	}
	return int64(s.Uint64()) >> s.IntN(64)
}

func (s *Source) float() float64 {
	switch roll := s.IntN(8); {
	case roll < 2:
		return Pick(s, edgeFloats)
	case roll < 5 && len(s.floats) > 0:
		x := Pick(s, s.floats)
		return math.Nextafter(x, Pick(s, []float64{math.Inf(-1), x, math.Inf(1)}))
	case roll < 7:
		return float64(s.IntN(41)-20) / 4
	}
	return math.Float64frombits(s.Uint64())
}

// Values returns a value of each type.
func (s *Source) Values(types []*core.Type) []core.Value {
	values := make([]core.Value, len(types))
	for i, t := range types {
		values[i] = s.Value(t)
	}
	return values
}

// Arguments returns a value for each parameter of p's entry.
func (s *Source) Arguments(p *core.Program) (values []core.Value) {
	for _, param := range p.Function(p.Entry).Params {
		values = append(values, s.Value(param.Type))
	}
	return values
}

// Value returns a value of a type. A foreign value, which Core cannot hold, is just a number.
func (s *Source) Value(t *core.Type) core.Value {
	switch t.Kind() {
	case core.KindBool:
		return core.BoolValue(s.IntN(2) == 0)
	case core.KindI64:
		return core.I64Value(s.integer())
	case core.KindF64:
		return core.F64Value(s.float())
	case core.KindTuple:
		return core.TupleValue(s.Values(t.Fields())...)
	case core.KindSum:
		c := s.IntN(len(t.Constructors()))
		return core.SumValue(uint32(c), s.Values(t.Constructors()[c].Fields)...)
	case core.KindArray:
		if t.Element().Kind() == core.KindChar {
			return s.text()
		}
		return core.ArrayValue(s.array(t.Element().Kind()))
	case core.KindBuffer:
		return s.buffer(t.Element())
	case core.KindByte:
		return core.I64Value(s.integer() & 0xff)
	case core.KindForeign:
		return core.I64Value(s.Int64())
	default:
		return core.Value{}
	}
}

// length leans to the short, and to what is just enough for the program's constants.
func (s *Source) length() int {
	return Pick(s, []int{0, 1 + s.IntN(4), 1 + s.IntN(8), s.IntN(s.longest + 2), s.longest + 1})
}

func (s *Source) array(element core.Kind) *core.Array {
	a := &core.Array{Element: element}
	for range s.length() {
		switch element {
		case core.KindF64:
			a.F64 = append(a.F64, s.float())
		case core.KindI64:
			a.I64 = append(a.I64, s.integer())
		default:
			a.Bytes = append(a.Bytes, byte(s.integer()))
		}
	}
	if s.SpareCapacity && s.IntN(4) == 0 {
		return a.View(0, s.IntN(a.Len()+1))
	}
	return a
}

// text joins the program's texts, parts of them, its numbers as bytes, and awkward characters.
func (s *Source) text() core.Value {
	var text []byte
	for range Pick(s, []int{0, 1, 1, 2, 4, 8}) {
		switch roll := s.IntN(8); {
		case roll < 3 && len(s.texts) > 0:
			text = append(text, Pick(s, s.texts)...)
		case roll < 4 && len(s.texts) > 0:
			whole := Pick(s, s.texts)
			end := s.IntN(len(whole) + 1)
			text = append(text, whole[s.IntN(end+1):end]...)
		case roll < 6:
			text = append(text, Pick(s, edgeTexts)...)
		default:
			text = append(text, byte(s.integer()))
		}
	}
	return core.TextValue(string(text))
}

func (s *Source) buffer(element *core.Type) core.Value {
	elements := make([]core.Value, s.length())
	for i := range elements {
		elements[i] = s.Value(element)
	}
	return core.BufferValue(elements...)
}
