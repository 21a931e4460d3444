package canon

import "github.com/nauxflow/nauxflow/core"

// R1ReportDomain opens an [R1Report].
const R1ReportDomain Domain = ownPrefix + "r1-report:v1"

// An R1Report is the R1 specializer's account of what it did. It is for people,
// and no validator checks it.
type R1Report struct {
	// Steps is the use of the specialization step budget.
	Steps uint64
	// Functions has every source function that was reached, by increasing id.
	Functions []R1Function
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

// An R1Widening is a parameter that a recursive function's variants do not keep
// known, because it is neither invariant nor marked static.
type R1Widening struct {
	Position uint32
	// Caller and Node, a node number, name a call in the cycle that changes it.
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
	w := newWriter(R1ReportDomain)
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
	})
	return w.b
}

// DecodeR1Report reads a report. Nothing says that it describes any one program.
func DecodeR1Report(b []byte) (*R1Report, error) {
	r := newReader(b, R1ReportDomain)
	id := func() core.FunctionID { return core.FunctionID(r.u32()) }
	return decoded(r, &R1Report{Steps: r.u64(), Functions: readList(r, func() R1Function {
		return R1Function{
			ID: id(), Unfolded: r.u64(),
			Variants: readList(r, func() R1Variant { return R1Variant{r.bool(), id(), readList(r, r.str)} }),
			Widened:  readList(r, func() R1Widening { return R1Widening{r.u32(), id(), r.u32()} }),
			Fates:    readList(r, func() Fate { return Fate(r.tag("fate", uint8(Folded|Kept)+1)) }),
		}
	})})
}
