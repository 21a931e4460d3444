package r1

import "github.com/nauxflow/nauxflow/canon"

// This file notes which term of the source each term of the residual was made at, so that Go which is printed from
// it can have the lines of the original. Only a source of profile X3 has such lines.

// A sourcePoint is a term of the source, with the calls that were unfolded on the way to it.
type sourcePoint struct {
	at     *term
	caller *sourcePoint
}

// originOf returns where a frame is now, or nil if there is no frame.
func (s *specializer) originOf(f *frame) *sourcePoint {
	if f == nil || !s.inX3 {
		return nil
	}
	if f.lastOrigin == nil || f.lastOrigin.at != f.term() {
		f.lastOrigin = &sourcePoint{f.term(), s.originOf(f.caller)}
	}
	return f.lastOrigin
}

// An originTable lists origins for the report, each once.
type originTable struct {
	all       []canon.R1Origin
	numbers   map[canon.R1Origin]uint32
	addresses map[*sourcePoint]uint32
}

func newOriginTable() *originTable {
	return &originTable{numbers: map[canon.R1Origin]uint32{}, addresses: map[*sourcePoint]uint32{}}
}

// number counts from 1, and is 0 for nil.
func (t *originTable) number(o *sourcePoint) uint32 {
	if o == nil || t.addresses[o] != 0 {
		return t.addresses[o]
	}
	listed := canon.R1Origin{Function: o.at.function.original.ID, Node: uint32(o.at.node), Caller: t.number(o.caller)}
	if t.numbers[listed] == 0 {
		t.all = append(t.all, listed)
		t.numbers[listed] = uint32(len(t.all))
	}
	t.addresses[o] = t.numbers[listed]
	return t.addresses[o]
}
