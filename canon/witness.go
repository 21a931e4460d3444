package canon

import "github.com/nauxflow/nauxflow/core"

// WitnessDomain opens a [Witness].
const WitnessDomain Domain = ownPrefix + "equiv-witness:v1"

// A Witness tells the equivalence checker why a residual matches its source. It
// is untrusted: a wrong one can make the check fail, but never pass.
type Witness struct {
	// Patterns is a table that claims and later patterns refer to by position.
	Patterns []Pattern
	// Claims has one claim for each residual function, in the same order.
	Claims []Claim
}

// A Claim says that calling a residual function does what calling the Source
// function on Arguments does.
type Claim struct {
	Residual, Source core.FunctionID
	// Arguments has a pattern for each of the source function's parameters.
	Arguments []uint32
	// Hints has a hint for each call in the residual function, in node order.
	Hints []Hint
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
)

// A Pattern describes a value in terms of a residual function's parameters.
type Pattern struct {
	Kind  PatternKind
	Value Value
	Index uint32
	// Parts are the positions of earlier patterns.
	Parts []uint32
}

// Encode returns the encoding of p.
func (p *Witness) Encode() []byte {
	w := newWriter(WitnessDomain)
	writeList(w, p.Patterns, w.pattern)
	writeList(w, p.Claims, func(c Claim) {
		w.u32(uint32(c.Residual))
		w.u32(uint32(c.Source))
		writeList(w, c.Arguments, w.u32)
		writeList(w, c.Hints, func(h Hint) { w.u32(uint32(h)) })
	})
	return w.b
}

func (w *writer) pattern(p Pattern) {
	w.u8(uint8(p.Kind))
	switch p.Kind {
	case KnownPattern:
		w.value(p.Value)
	case ParameterPattern, StaticPattern:
		w.u32(p.Index)
	case TuplePattern:
		writeList(w, p.Parts, w.u32)
	case ConstructorPattern:
		w.u32(p.Index)
		writeList(w, p.Parts, w.u32)
	case FieldPattern:
		w.u32(p.Index)
		w.u32(p.Parts[0])
	}
}

// DecodeWitness reads a witness. Every reference in it points at a pattern, and
// those within patterns point backwards.
func DecodeWitness(b []byte) (*Witness, error) {
	r := newReader(b, WitnessDomain)
	r.x1 = true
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
	return decoded(r, &Witness{patterns, readList(r, func() Claim {
		return Claim{
			Residual: core.FunctionID(r.u32()), Source: core.FunctionID(r.u32()),
			Arguments: readList(r, reference), Hints: readList(r, func() Hint { return Hint(r.u32()) }),
		}
	})})
}

func (r *reader) pattern(reference func() uint32) Pattern {
	p := Pattern{Kind: PatternKind(r.tag("pattern tag", uint8(AnyPattern)+1))}
	switch p.Kind {
	case KnownPattern:
		if tag := r.u8(); tag < tupleTag {
			p.Value = scalarOf(r.scalar(tag))
		} else {
			p.Value = r.array(tag)
		}
	case ParameterPattern, StaticPattern:
		p.Index = r.u32()
	case TuplePattern:
		p.Parts = readList(r, reference)
	case ConstructorPattern:
		p.Index, p.Parts = r.u32(), readList(r, reference)
	case FieldPattern:
		p.Index, p.Parts = r.u32(), []uint32{reference()}
	}
	return p
}
