package canon

import (
	"cmp"
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// A [Witness] is encoded under the first domain that fits it. Version 2 adds callers, lengths, Text,
// views and buffers. Version 3 adds kept calls, objects, and the patterns of references.
const (
	WitnessDomain   Domain = ownPrefix + "equiv-witness:v1"
	WitnessV2Domain Domain = ownPrefix + "equiv-witness:v2"
	WitnessV3Domain Domain = ownPrefix + "equiv-witness:v3"
)

// MaxHeldElements is how many elements of a buffer can be set before the checker stops
// following them one by one.
const MaxHeldElements = 1024

// A Witness tells the equivalence checker why a residual matches its source. It
// is untrusted: a wrong one can make the check fail, but never pass.
type Witness struct {
	// Patterns is a table that claims and later patterns refer to by position.
	Patterns []Pattern
	// Claims has one claim for each residual function, in the same order.
	Claims []Claim
	// Kept has the questions of core.OpKeep that are answered with true, in increasing order.
	Kept []KeptCall
}

// A KeptCall is a call that the residual leaves to the host, wherever just these of its arguments are opaque.
type KeptCall struct {
	// Call is the first operand of core.OpKeep.
	Call uint32
	// Opaque has bit i set if nothing is known of argument i. Arguments past the 64th do not count.
	Opaque uint64
}

// Compare gives the order of [Witness.Kept].
func (k KeptCall) Compare(other KeptCall) int {
	return cmp.Or(cmp.Compare(k.Call, other.Call), cmp.Compare(k.Opaque, other.Opaque))
}

// An Object is a virtual object of the source, which a call hands over to its callee.
type Object struct {
	// New and Count are the operands of the core.OpNew that made it.
	New, Count uint32
	// Cells has at least those that are set. The others are zero.
	Cells []Cell
}

// A Cell is a place in an object, and what it holds.
type Cell struct {
	// Path leads from the object to the cell.
	Path []PathStep
	// Store is the n of a core.OpStore that can set the cell, which gives its type. Value is a pattern.
	Store, Value uint32
}

// A PathStep is a core.OpField, whose Index is 0, or a core.OpElement.
type PathStep struct {
	Glue, Index uint32
}

// A Claim says that calling a residual function does what calling the Source
// function on Arguments does.
type Claim struct {
	Residual, Source core.FunctionID
	// Arguments has a pattern for each of the source function's parameters.
	Arguments []uint32
	// Hints has a hint for each call in the residual function, in node order.
	Hints []Hint
	// Callers wait for the Source function, innermost first. The residual function does
	// the rest of their work too.
	Callers []Caller
	// Lengths are what the residual function assumes of its arrays, and its callers prove.
	Lengths []LeastLength
	// Objects are the distinct virtual objects that the patterns of this claim refer to.
	Objects []Object
}

// A Caller is a source function that waits at one of its calls.
type Caller struct {
	Function core.FunctionID
	// Call counts among the function's calls that are not tail calls, in node order.
	Call uint32
	// Locals has a pattern for each local in scope there, in the order that they were bound.
	Locals []uint32
}

// A LeastLength says that a residual function's parameter is an array at least so long.
type LeastLength struct {
	Parameter, Length uint32
}

// A Hint says how to match a residual call: [Run], or else the number of source
// calls to unfold before the one that it pairs with.
type Hint uint32

// Run is the hint to evaluate a call whose arguments are known.
const Run Hint = 1<<32 - 1

// A PatternKind is the form of a [Pattern].
type PatternKind uint8

// The patterns, with the fields that each one uses.
const (
	KnownPattern       PatternKind = iota // Value, a scalar or an array
	ParameterPattern                      // Index, among the residual function's parameters
	TuplePattern                          // Parts
	ConstructorPattern                    // Index, Parts
	StaticPattern                         // Index: the value of that slot of the declaration
	FieldPattern                          // Index, Parts[0]: that field of a static or field pattern
	AnyPattern                            // any value at all: one that makes no difference
	ViewPattern                           // Length elements from Index, of the known array Parts[0]
	BufferPattern                         // Length elements: Parts[1+i] at Indexes[i], and Parts[0] at every other
	ZeroPattern                           // the zero of a foreign type
	WrapPattern                           // a wrap, a field or an element of glue Index; Parts are its other operands
	ObjectPattern                         // Index, among the claim's objects
)

// A Pattern describes a value in terms of a residual function's parameters.
type Pattern struct {
	Kind  PatternKind
	Value Value
	Index uint32
	// Parts are the positions of earlier patterns.
	Parts  []uint32
	Length uint32
	// Indexes increase.
	Indexes []uint32
}

func (p *Witness) needsV2() bool {
	patternNeedsV2 := func(p Pattern) bool {
		_, isText := p.Value.(ArrayChar)
		return isText || p.Kind > AnyPattern
	}
	claimNeedsV2 := func(c Claim) bool { return len(c.Callers) > 0 || len(c.Lengths) > 0 }
	return slices.ContainsFunc(p.Patterns, patternNeedsV2) || slices.ContainsFunc(p.Claims, claimNeedsV2)
}

func (p *Witness) needsV3() bool {
	return len(p.Kept) > 0 ||
		slices.ContainsFunc(p.Patterns, func(p Pattern) bool { return p.Kind > BufferPattern }) ||
		slices.ContainsFunc(p.Claims, func(c Claim) bool { return len(c.Objects) > 0 })
}

func (p *Witness) domain() Domain {
	switch {
	case p.needsV3():
		return WitnessV3Domain
	case p.needsV2():
		return WitnessV2Domain
	}
	return WitnessDomain
}

// Encode returns the encoding of p.
func (p *Witness) Encode() []byte {
	domain := p.domain()
	w := newWriter(domain)
	writeList(w, p.Patterns, w.pattern)
	writeList(w, p.Claims, func(c Claim) {
		w.u32(uint32(c.Residual))
		w.u32(uint32(c.Source))
		writeList(w, c.Arguments, w.u32)
		writeList(w, c.Hints, func(h Hint) { w.u32(uint32(h)) })
		if domain != WitnessDomain {
			writeList(w, c.Callers, w.caller)
			writeList(w, c.Lengths, w.leastLength)
		}
		if domain == WitnessV3Domain {
			writeList(w, c.Objects, w.object)
		}
	})
	if domain == WitnessV3Domain {
		writeList(w, p.Kept, func(k KeptCall) {
			w.u32(k.Call)
			w.u64(k.Opaque)
		})
	}
	return w.b
}

func (w *writer) object(o Object) {
	w.u32(o.New)
	w.u32(o.Count)
	writeList(w, o.Cells, func(c Cell) {
		writeList(w, c.Path, func(step PathStep) {
			w.u32(step.Glue)
			w.u32(step.Index)
		})
		w.u32(c.Store)
		w.u32(c.Value)
	})
}

func (w *writer) caller(c Caller) {
	w.u32(uint32(c.Function))
	w.u32(c.Call)
	writeList(w, c.Locals, w.u32)
}

func (w *writer) leastLength(l LeastLength) {
	w.u32(l.Parameter)
	w.u32(l.Length)
}

func (w *writer) pattern(p Pattern) {
	w.u8(uint8(p.Kind))
	switch p.Kind {
	case KnownPattern:
		w.value(p.Value)
	case ParameterPattern, StaticPattern, ObjectPattern:
		w.u32(p.Index)
	case TuplePattern:
		writeList(w, p.Parts, w.u32)
	case ConstructorPattern, WrapPattern:
		w.u32(p.Index)
		writeList(w, p.Parts, w.u32)
	case FieldPattern:
		w.u32(p.Index)
		w.u32(p.Parts[0])
	case ViewPattern:
		w.u32(p.Index)
		w.u32(p.Length)
		w.u32(p.Parts[0])
	case BufferPattern:
		w.u32(p.Length)
		writeList(w, p.Indexes, w.u32)
		for _, part := range p.Parts {
			w.u32(part)
		}
	}
}

// DecodeWitness reads a witness. Every reference in it points at a pattern, and
// those within patterns point backwards.
func DecodeWitness(b []byte) (*Witness, error) {
	domain := WitnessDomain
	if found := DomainOf(b); found == WitnessV2Domain || found == WitnessV3Domain {
		domain = found
	}
	r := newReader(b, domain)
	r.x1, r.x2, r.x3 = true, domain != WitnessDomain, domain == WitnessV3Domain
	var defined uint32
	reference := func() uint32 {
		position := r.u32()
		if position >= defined {
			r.malformed("pattern %d is not yet defined", position)
		}
		return position
	}
	patterns := readList(r, func() Pattern {
		p := r.pattern(reference)
		defined++
		return p
	})
	witness := &Witness{Patterns: patterns, Claims: readList(r, func() Claim { return r.claim(reference) })}
	if r.x3 {
		witness.Kept = r.keptCalls()
	}
	if witness.domain() != domain {
		r.malformed("a witness that fits an earlier version is encoded as a later one")
	}
	return decoded(r, witness)
}

func (r *reader) keptCalls() []KeptCall {
	kept := readList(r, func() KeptCall { return KeptCall{r.u32(), r.u64()} })
	for i := 1; i < len(kept); i++ {
		if kept[i-1].Compare(kept[i]) >= 0 {
			r.malformed("the kept calls are out of order")
		}
	}
	return kept
}

func (r *reader) object(reference func() uint32) Object {
	step := func() PathStep { return PathStep{r.u32(), r.u32()} }
	cell := func() Cell { return Cell{readList(r, step), r.u32(), reference()} }
	return Object{r.u32(), r.u32(), readList(r, cell)}
}

func (r *reader) claim(reference func() uint32) Claim {
	c := Claim{
		Residual: core.FunctionID(r.u32()), Source: core.FunctionID(r.u32()),
		Arguments: readList(r, reference), Hints: readList(r, func() Hint { return Hint(r.u32()) }),
	}
	if r.x2 {
		c.Callers = readList(r, func() Caller {
			return Caller{core.FunctionID(r.u32()), r.u32(), readList(r, reference)}
		})
		c.Lengths = readList(r, func() LeastLength { return LeastLength{r.u32(), r.u32()} })
	}
	if r.x3 {
		c.Objects = readList(r, func() Object { return r.object(reference) })
	}
	return c
}

func (r *reader) pattern(reference func() uint32) Pattern {
	last := AnyPattern
	switch {
	case r.x3:
		last = ObjectPattern
	case r.x2:
		last = BufferPattern
	}
	p := Pattern{Kind: PatternKind(r.tag("pattern tag", uint8(last)+1))}
	switch p.Kind {
	case KnownPattern:
		tag := r.u8()
		if tag < tupleTag {
			p.Value = scalarOf(r.scalar(tag))
		} else {
			p.Value = r.array(tag)
		}
	case ParameterPattern, StaticPattern, ObjectPattern:
		p.Index = r.u32()
	case TuplePattern:
		p.Parts = readList(r, reference)
	case ConstructorPattern, WrapPattern:
		p.Index, p.Parts = r.u32(), readList(r, reference)
	case FieldPattern:
		p.Index, p.Parts = r.u32(), []uint32{reference()}
	case ViewPattern:
		p.Index, p.Length, p.Parts = r.u32(), r.u32(), []uint32{reference()}
	case BufferPattern:
		p.Length, p.Indexes = r.u32(), readList(r, r.u32)
		for i, index := range p.Indexes {
			if index >= p.Length || i > 0 && index <= p.Indexes[i-1] {
				r.malformed("a buffer's indexes are out of order or out of range")
			}
		}
		for range 1 + len(p.Indexes) {
			p.Parts = append(p.Parts, reference())
		}
	}
	return p
}
