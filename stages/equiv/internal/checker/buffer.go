package checker

import (
	"maps"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

// A heldBuffer was made with a known length, and has been set only at known indexes.
// It never changes: setting one gives another. A Byte is cut to eight bits as it is read.
type heldBuffer struct {
	length  int64
	ofBytes bool
	// fill is every element that is not in elements.
	fill     term
	elements map[int64]term
}

func newHeldBuffer(t *core.Type, length int64, fill term) *heldBuffer {
	ofBytes := t.Element().Kind() == core.KindByte
	return &heldBuffer{length: length, ofBytes: ofBytes, fill: fill, elements: map[int64]term{}}
}

func (b *heldBuffer) term() term { return term{node: &node{form: held, buffer: b}} }

func (b *heldBuffer) at(index int64) term {
	if element, ok := b.elements[index]; ok {
		return element
	}
	return b.fill
}

// heldBufferOf returns nil unless t is a held buffer.
func heldBufferOf(t term) *heldBuffer {
	if t.isKnown() {
		return nil
	}
	return t.node.buffer
}

func (s *side) makeBuffer(length, fill term, t *core.Type) outcome {
	switch {
	case !length.isKnown():
		return undecided
	case uint64(length.known.I64()) > core.MaxBufferLength:
		return outcome{fault: core.Bounds}
	}
	s.runErrand(bufferErrand(t, length.known.I64()))
	return gives(newHeldBuffer(t, length.known.I64(), fill).term())
}

// useBuffer does len, get or set, whose first operand is b.
func (ts *terms) useBuffer(op *core.Operation, b *heldBuffer, args []term) outcome {
	switch {
	case op == core.OpLen:
		return gives(integer(b.length))
	case !args[1].isKnown():
		return undecided
	}
	index := args[1].known.I64()
	switch {
	case uint64(index) >= uint64(b.length):
		return outcome{fault: core.Bounds}
	case op == core.OpSet:
		return ts.setElement(b, index, args[2])
	case b.ofBytes:
		return ts.primitive(core.I64And, b.at(index), integer(0xff))
	}
	return gives(b.at(index))
}

func (ts *terms) setElement(b *heldBuffer, index int64, element term) outcome {
	_, wasSet := b.elements[index]
	if !wasSet && len(b.elements) >= canon.MaxHeldElements {
		return undecided
	}
	ts.spent += uint64(len(b.elements)) / 16
	changed := *b
	changed.elements = maps.Clone(b.elements)
	changed.elements[index] = element
	return gives(changed.term())
}

func (ts *terms) equalBuffers(a, b *heldBuffer) bool {
	return a.length == b.length && a.ofBytes == b.ofBytes && ts.equal(a.fill, b.fill) &&
		ts.agreesWhereSet(a, b) && ts.agreesWhereSet(b, a)
}

// agreesWhereSet reports whether b has each element that was set in a.
func (ts *terms) agreesWhereSet(a, b *heldBuffer) bool {
	for index, element := range a.elements {
		if !ts.equal(element, b.at(index)) {
			return false
		}
	}
	return true
}
