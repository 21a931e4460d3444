package search

import (
	"encoding/binary"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/trace"
)

// A solver guesses how to change an input so that one comparison comes out otherwise. It looks for either operand
// in the input, and puts there what the other operand calls for. A wrong guess costs only a call.
type solver struct {
	*inventor
	input tree
	// likely are guesses that found an operand whole, and possible the others.
	likely, possible []guess
}

// A guess makes a new node for one place.
type guess struct {
	at    int
	build func() node
}

// solve returns up to a number of inputs, on which an event may have the wanted outcome.
func (m *inventor) solve(input tree, record *trace.Record, event trace.Event, want trace.Outcome, most int) []*node {
	s := &solver{inventor: m, input: input}
	// The second operand must move the other way.
	step := uint64(int64(want) - int64(trace.Equal))
	switch event.Kind {
	case trace.Integers:
		s.replaceInteger(event.X, event.Y+step, event.Width)
		s.replaceInteger(event.Y, event.X-step, event.Width)
	case trace.Floats:
		s.replaceFloat(event.X, math.Float64frombits(event.Y), int64(step))
		s.replaceFloat(event.Y, math.Float64frombits(event.X), -int64(step))
	case trace.Texts, trace.Search:
		s.solveTexts(string(record.Text(event.X)), string(record.Text(event.Y)), event.Kind, want)
	case trace.TextKey:
		s.toggleKey(textForm, node{Text: string(record.Text(event.X))})
	case trace.IntegerKey:
		s.toggleKey(integerForm, node{Bits: event.X})
	}
	var inputs []*node
	for len(inputs) < most && len(s.likely)+len(s.possible) > 0 {
		from := &s.likely
		if len(s.likely) == 0 || len(s.possible) > 0 && m.oneIn(6) {
			from = &s.possible
		}
		i := m.random.IntN(len(*from))
		inputs = append(inputs, input.with((*from)[i].at, (*from)[i].build()))
		*from = slices.Delete(*from, i, i+1)
	}
	return inputs
}

func (s *solver) add(to *[]guess, at int, build func() node) {
	const most = 256
	if len(*to) < most && s.input[at].node.Given == nil {
		*to = append(*to, guess{at, build})
	}
}

func (s *solver) setNumber(to *[]guess, at int, number uint64) {
	s.add(to, at, func() node { return node{Bits: s.input[at].shape.fit(number)} })
}

// splice guesses a text with another in place of length bytes at an offset.
func (s *solver) splice(to *[]guess, at, offset, length int, text string) {
	s.add(to, at, func() node {
		n := *s.input[at].node
		n.Text, n.Nil = n.Text[:offset]+text+n.Text[offset+length:], false
		return n
	})
}

// replaceEach guesses at each place where a text has old.
func (s *solver) replaceEach(to *[]guess, at int, old, text string) {
	whole := s.input[at].node.Text
	for offset := 0; old != "" && old != text; offset++ {
		found := strings.Index(whole[offset:], old)
		if found < 0 {
			return
		}
		offset += found
		s.splice(to, at, offset, len(old), text)
	}
}

func (s *solver) replaceInteger(old, number uint64, width uint8) {
	unknown := 64 - 8*width
	for at, place := range s.input {
		switch n := place.node; place.shape.form {
		case integerForm, boolForm:
			if n.Bits<<unknown == old<<unknown {
				s.setNumber(&s.likely, at, number)
			}
		case floatForm:
			if math.Trunc(math.Float64frombits(n.Bits)) == float64(int64(old)) {
				s.setNumber(&s.possible, at, math.Float64bits(float64(int64(number))))
			}
		case listForm:
			s.replaceLength(at, len(n.Parts), int64(old), int64(number))
		case textForm:
			s.replaceLength(at, len(n.Text), int64(old), int64(number))
			s.replaceBytes(at, old, number)
		}
	}
}

// replaceLength takes old for the length of a text or a list, or for that of its end, or for its capacity.
func (s *solver) replaceLength(at, length int, old, number int64) {
	const nearby = 16
	place, wanted := s.input[at], int64(length)+number-old
	if place.shape.kind == reflect.Array || old < 0 || number < 0 || number > longest {
		return
	}
	resize := func() node { return s.resize(*place.node, place.shape, int(wanted)) }
	switch {
	case old == int64(length):
		s.add(&s.likely, at, resize)
	case old < int64(length) && wanted <= longest && max(old-number, number-old) <= nearby:
		s.add(&s.possible, at, resize)
	case old == int64(length)+int64(place.node.Bits) && number >= int64(length):
		s.add(&s.likely, at, func() node {
			n := *place.node
			n.Bits = uint64(number-int64(length)) % longest
			return n
		})
	}
}

// replaceBytes takes old for a byte of a text, a rune, several bytes in either order, or decimal digits.
func (s *solver) replaceBytes(at int, old, number uint64) {
	if old < 256 && number < 256 {
		s.replaceEach(&s.likely, at, string([]byte{byte(old)}), string([]byte{byte(number)}))
	}
	if larger := max(old, number); larger >= utf8.RuneSelf && larger <= utf8.MaxRune {
		s.replaceEach(&s.possible, at, string(rune(old)), string(rune(number)))
	}
	if old > 9 || number > 9 {
		s.replaceEach(&s.possible, at, strconv.FormatInt(int64(old), 10), strconv.FormatInt(int64(number), 10))
	}
	if old < 256 && number < 256 {
		return
	}
	for _, size := range []int{2, 3, 4, 8} {
		if size < 8 && max(old, number)>>(8*size) > 0 {
			continue
		}
		big := func(x uint64) string { return string(binary.BigEndian.AppendUint64(nil, x)[8-size:]) }
		little := func(x uint64) string { return string(binary.LittleEndian.AppendUint64(nil, x)[:size]) }
		s.replaceEach(&s.likely, at, big(old), big(number))
		s.replaceEach(&s.likely, at, little(old), little(number))
	}
}

// replaceFloat guesses the float that is a number of steps from a bound.
func (s *solver) replaceFloat(oldBits uint64, bound float64, steps int64) {
	old := math.Float64frombits(oldBits)
	for at, place := range s.input {
		held := math.Float64frombits(place.node.Bits)
		switch {
		case place.shape.form == floatForm && (held == old || math.IsNaN(held) && math.IsNaN(old)):
			s.setNumber(&s.likely, at, math.Float64bits(beside(bound, steps, place.shape.kind)))
		case place.shape.form == floatForm && held == -old:
			s.setNumber(&s.possible, at, math.Float64bits(beside(-bound, -steps, place.shape.kind)))
		case place.shape.form == integerForm && float64(int64(place.node.Bits)) == old && math.Abs(bound) < 1<<62:
			s.setNumber(&s.likely, at, uint64(int64(bound)+steps))
		}
	}
}

// beside returns a bound or a neighbour of it. More than two steps ask for a NaN, and two for a float far away.
func beside(bound float64, steps int64, kind reflect.Kind) float64 {
	towards := math.Inf(int(steps))
	switch {
	case steps > 2 || steps < -2 || math.IsNaN(bound):
		return math.NaN()
	case steps == 0:
		return bound
	case steps%2 == 0:
		return bound + float64(steps/2)
	case kind == reflect.Float32:
		return float64(math.Nextafter32(float32(bound), float32(towards)))
	}
	return math.Nextafter(bound, towards)
}

func (s *solver) solveTexts(x, y string, kind trace.Kind, want trace.Outcome) {
	switch {
	case want == trace.Equal:
		s.replaceText(x, y)
		s.replaceText(y, x)
	case kind == trace.Search && want == trace.JustBelow:
		s.replaceText(x, y+s.letters(2))
		s.replaceText(x, y+x)
	case kind == trace.Search && want == trace.JustAbove:
		s.replaceText(x, s.letters(2)+y)
		s.replaceText(x, x+y)
	case kind == trace.Search && want == trace.FarAbove:
		s.replaceText(x, s.letters(2)+y+s.letters(2))
	case y == "" || x == "":
		s.replaceText(x, x+s.letters(5))
	default:
		// This is a near miss, of the same length.
		near := []byte(y)
		near[len(near)-1] += byte(want) - byte(trace.Equal)
		s.replaceText(x, string(near))
	}
}

func (s *solver) replaceText(old, text string) {
	for at, place := range s.input {
		switch whole := place.node.Text; {
		case place.shape.form != textForm || len(whole)+len(text) > longest || old == text:
		case strings.EqualFold(whole, old):
			s.splice(&s.likely, at, 0, len(whole), text)
		case old == "":
			s.splice(&s.possible, at, len(whole), 0, text)
		default:
			s.replaceEach(&s.possible, at, old, text)
		}
	}
}

// toggleKey adds a key to each map that lacks it, and takes it from each that has it. If the key
// itself came from the input, then the map may be static, and have some word for a key.
func (s *solver) toggleKey(keyForm form, key node) {
	for at, place := range s.input {
		if place.shape.kind != reflect.Map || place.shape.element.fields[0].form != keyForm {
			continue
		}
		s.add(&s.likely, at, func() node {
			isKey := func(pair node) bool { return pair.Parts[0].Text == key.Text && pair.Parts[0].Bits == key.Bits }
			table := node{Parts: slices.DeleteFunc(slices.Clone(place.node.Parts), isKey)}
			if len(table.Parts) == len(place.node.Parts) || s.oneIn(2) {
				value := s.invent(place.shape.element.fields[1])
				table.Parts = append(table.Parts, node{Parts: []node{key, value}})
			}
			return table
		})
	}
	switch {
	case len(s.likely) > 0:
	case keyForm == textForm && len(s.words.texts.all) > 0:
		s.replaceText(key.Text, pick(s.random, s.words.texts.all...))
	case keyForm == integerForm:
		s.replaceInteger(key.Bits, s.integer(), 8)
	}
}
