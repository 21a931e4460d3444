package canon

import (
	"slices"

	"github.com/nauxflow/nauxflow/core"
)

// An [R1Report] is encoded under R1ReportV2Domain only if it has a lookup, and under R1ReportV3Domain only if it has
// origins.
const (
	R1ReportDomain   Domain = ownPrefix + "r1-report:v1"
	R1ReportV2Domain Domain = ownPrefix + "r1-report:v2"
	R1ReportV3Domain Domain = ownPrefix + "r1-report:v3"
)

// An R1Report is the R1 specializer's account of what it did. It is for people,
// and no validator checks it.
type R1Report struct {
	// Steps is the use of the specialization step budget.
	Steps uint64
	// Functions has every source function that was reached, by increasing id.
	Functions []R1Function
	// Origins is empty unless the source is of profile X3.
	Origins R1Origins
}

// R1Origins say at which term of the source each term of the residual was made.
type R1Origins struct {
	// All are referred to by number, from 1. The number 0 stands for none.
	All []R1Origin
	// Residual has one element for each function of the residual, in order.
	Residual []R1Made
}

// An R1Origin is a term of the source, by the number of its node.
type R1Origin struct {
	Function core.FunctionID
	Node     uint32
	// Caller is the origin that waits for the function's result, if that call was unfolded. It has a lesser number.
	Caller uint32
}

// An R1Made has the numbers of the origins of one residual function.
type R1Made struct {
	// Locals is indexed by the local that a Let binds, and Exits is in node order.
	Locals, Exits []uint32
}

// An R1Function says what became of one source function.
type R1Function struct {
	ID core.FunctionID
	// Unfolded counts the calls that were replaced by the function's body.
	Unfolded uint64
	Variants []R1Variant
	// Widened has the parameters that were known at some call, and made unknown.
	Widened []R1Widening
	// Fates has one entry for each node, in node order. An rvalue or an operand
	// shares the fate of its term.
	Fates []Fate
	// Lookups are in node order.
	Lookups []R1Lookup
}

// An R1Lookup is a place where the residual still reads static data at an unknown index.
type R1Lookup struct {
	// Node is the number of the read's Let.
	Node uint32
	// TooManyValues says that the index depends on a parameter that took too many values
	// to specialize for each. If not, the index depends on the dynamic input.
	TooManyValues bool
	// Function and Position name that parameter.
	Function core.FunctionID
	Position uint32
}

// An R1Variant is one copy of a function, for one set of known arguments.
type R1Variant struct {
	// Inlined says that the copy's one caller absorbed it. If not, Residual is
	// its id in the residual.
	Inlined  bool
	Residual core.FunctionID
	// Arguments has a short text for each parameter, with "_" for what is unknown.
	Arguments []string
}

// An R1Widening is a parameter that a variant does not keep known, because its calls
// pass different values.
type R1Widening struct {
	Position uint32
	// Caller and Node, a node number, name a call that changes it.
	Caller core.FunctionID
	Node   uint32
}

// A Fate is a set of the things that happened to a term, over all the times that
// the specializer met it. It is empty if the term was never reached.
type Fate uint8

// The members of a [Fate].
const (
	Folded Fate = 1 << iota // done while specializing
	Kept                    // left for the residual to do
)

// Encode returns the encoding of p.
func (p *R1Report) Encode() []byte {
	domain := R1ReportDomain
	if p.hasLookups() {
		domain = R1ReportV2Domain
	}
	if len(p.Origins.Residual) > 0 {
		domain = R1ReportV3Domain
	}
	w := newWriter(domain)
	w.u64(p.Steps)
	writeList(w, p.Functions, func(f R1Function) {
		w.u32(uint32(f.ID))
		w.u64(f.Unfolded)
		writeList(w, f.Variants, func(v R1Variant) {
			w.bool(v.Inlined)
			w.u32(uint32(v.Residual))
			writeList(w, v.Arguments, w.str)
		})
		writeList(w, f.Widened, func(x R1Widening) {
			w.u32(x.Position)
			w.u32(uint32(x.Caller))
			w.u32(x.Node)
		})
		writeList(w, f.Fates, func(fate Fate) { w.u8(uint8(fate)) })
		if domain != R1ReportDomain {
			writeList(w, f.Lookups, w.lookup)
		}
	})
	if domain == R1ReportV3Domain {
		w.origins(p.Origins)
	}
	return w.b
}

func (w *writer) origins(origins R1Origins) {
	writeList(w, origins.All, func(o R1Origin) {
		w.u32(uint32(o.Function))
		w.u32(o.Node)
		w.u32(o.Caller)
	})
	writeList(w, origins.Residual, func(made R1Made) {
		writeList(w, made.Locals, w.u32)
		writeList(w, made.Exits, w.u32)
	})
}

func (r *reader) origins() R1Origins {
	return R1Origins{
		All:      readList(r, func() R1Origin { return R1Origin{core.FunctionID(r.u32()), r.u32(), r.u32()} }),
		Residual: readList(r, func() R1Made { return R1Made{readList(r, r.u32), readList(r, r.u32)} }),
	}
}

func (p *R1Report) hasLookups() bool {
	return slices.ContainsFunc(p.Functions, func(f R1Function) bool { return len(f.Lookups) > 0 })
}

func (w *writer) lookup(l R1Lookup) {
	w.u32(l.Node)
	w.bool(l.TooManyValues)
	w.u32(uint32(l.Function))
	w.u32(l.Position)
}

// DecodeR1Report reads a report. Nothing says that it describes any one program.
func DecodeR1Report(b []byte) (*R1Report, error) {
	domain := R1ReportDomain
	if stated := DomainOf(b); stated == R1ReportV2Domain || stated == R1ReportV3Domain {
		domain = stated
	}
	r := newReader(b, domain)
	id := func() core.FunctionID { return core.FunctionID(r.u32()) }
	report := &R1Report{Steps: r.u64(), Functions: readList(r, func() R1Function {
		f := R1Function{
			ID: id(), Unfolded: r.u64(),
			Variants: readList(r, func() R1Variant { return R1Variant{r.bool(), id(), readList(r, r.str)} }),
			Widened:  readList(r, func() R1Widening { return R1Widening{r.u32(), id(), r.u32()} }),
			Fates:    readList(r, func() Fate { return Fate(r.tag("fate", uint8(Folded|Kept)+1)) }),
		}
		if domain != R1ReportDomain {
			f.Lookups = readList(r, func() R1Lookup { return R1Lookup{r.u32(), r.bool(), id(), r.u32()} })
		}
		return f
	})}
	if domain == R1ReportV2Domain && !report.hasLookups() {
		r.malformed("a report that fits version 1 is encoded as version 2")
	}
	if domain == R1ReportV3Domain {
		report.Origins = r.origins()
		if len(report.Origins.Residual) == 0 {
			r.malformed("a report with no origins is encoded as version 3")
		}
	}
	return decoded(r, report)
}
