package search

import (
	"math"
	"reflect"
	"slices"
)

// longest bounds a text or a list that the search makes.
const longest = 4096

// mutate changes one place of an input blindly. It may take a part from another input.
func (m *inventor) mutate(input, other tree) *node {
	at := m.random.IntN(len(input))
	if at == 0 && len(input) > 1 {
		at = 1 + m.random.IntN(len(input)-1)
	}
	n, of := *input[at].node, input[at].shape
	alike := m.alike(of, pick(m.random, input, other, other))
	mayShare := of.kind == reflect.Slice || of.kind == reflect.Map || of.kind == reflect.Pointer
	switch {
	case n.Nil || n.Given != nil || m.oneIn(8):
		n = m.invent(of)
	case m.oneIn(8) && alike != nil:
		n = *alike
	case mayShare && m.oneIn(10):
		n.Shared = pick[int32](m.random, 0, 1, 1, 2, 1+m.random.Int32N(16))
	case of.kind == reflect.Slice && m.oneIn(12):
		n.Bits = pick[uint64](m.random, 0, 1, 4, 64)
	case of.form == integerForm && !m.oneIn(3):
		n.Bits = of.fit(pick(m.random, n.Bits+1, n.Bits-1, -n.Bits, n.Bits*2, n.Bits^1<<m.random.IntN(16)))
	case of.form == floatForm && m.oneIn(3):
		x := math.Float64frombits(n.Bits)
		// The sign of a NaN that arithmetic makes depends on the machine.
		if !math.IsNaN(x) {
			n.Bits = of.fit(math.Float64bits(pick(m.random, -x, x*2, x/2, x+1, math.Floor(x))))
		}
	case of.form == textForm:
		n.Text = m.mutateText(n.Text, alike)
	case of.form == listForm && of.kind != reflect.Array:
		n.Parts = m.mutateList(n.Parts, of.element)
	default:
		n = m.invent(of)
	}
	return input.with(at, n)
}

// alike returns some node of an input that has a shape, or nil.
func (m *inventor) alike(of *shape, input tree) *node {
	start := m.random.IntN(len(input))
	for i := range input {
		if at := input[(start+i)%len(input)]; at.shape == of {
			return at.node
		}
	}
	return nil
}

func (m *inventor) mutateText(text string, alike *node) string {
	from := m.random.IntN(len(text) + 1)
	to := min(len(text), from+1+m.random.IntN(4))
	switch style := m.random.IntN(10); {
	case style == 0:
		text = text[:from]
	case style == 1:
		text = text[:from] + text[to:]
	case style == 2:
		text = text[:from] + m.piece() + text[from:]
	case style == 3:
		text += m.piece()
	case style == 4:
		text = text[:from] + m.characters() + text[min(from+1, len(text)):]
	case style == 5:
		// A false start, as in "ap" before "app", sends a matcher back.
		text = text[:m.random.IntN(len(text)-from+1)+from] + text[from:]
	case style < 8 && alike != nil:
		text = text[:pick(m.random, from, len(text))] + alike.Text[m.random.IntN(len(alike.Text)+1):]
	case from < len(text):
		changed := pick(m.random, 0, 0xff, text[from]+1, text[from]-1, text[from]^1<<m.random.IntN(8))
		text = text[:from] + string([]byte{changed}) + text[from+1:]
	}
	return text[:min(len(text), longest)]
}

func (m *inventor) mutateList(parts []node, element *shape) []node {
	at := m.random.IntN(len(parts) + 1)
	switch style := m.random.IntN(6); {
	case style == 0 || len(parts) >= longest:
		return parts[:at:at]
	case style == 1 && at < len(parts):
		return slices.Concat(parts[:at], parts[at+1:])
	case style == 2 && at < len(parts):
		return slices.Concat(parts[:min(len(parts), at+1+m.random.IntN(4))], parts[at:])
	case style == 3:
		at = len(parts)
	}
	return slices.Concat(parts[:at], []node{m.invent(element)}, parts[at:])
}

// resize returns a text or a list with another length.
func (m *inventor) resize(n node, of *shape, length int) node {
	n.Nil = false
	if of.form == textForm {
		missing := max(0, length-len(n.Text))
		n.Text = n.Text[:length-missing] + m.letters(missing)
		return n
	}
	n.Parts = slices.Clone(n.Parts[:min(length, len(n.Parts))])
	for len(n.Parts) < length {
		n.Parts = append(n.Parts, m.invent(of.element))
	}
	return n
}

// nudge changes one number or byte by a little, or in one bit, or to a value at the edge of ASCII.
func (m *inventor) nudge(input tree) *node {
	knobs := input.knobs()
	if len(knobs) == 0 {
		return input[0].node
	}
	k := pick(m.random, knobs...)
	n := *input[k.at].node
	if input[k.at].shape.form != textForm {
		return input.turn(k, pick(m.random, 1.0, -1))
	}
	text, bit := []byte(n.Text), byte(1)<<m.random.IntN(8)
	text[k.offset] = pick(m.random, text[k.offset]^bit, text[k.offset]^bit, text[k.offset]+1, text[k.offset]-1, 0x80)
	n.Text = string(text)
	return input.with(k.at, n)
}
