package canon

import "github.com/nauxflow/nauxflow/core"

// R0RequestDomain opens an [R0Request].
const R0RequestDomain Domain = nauxPrefix + "specialization-request:r0:v1"

// An R0Request binds static values and budgets to a source and its certificate.
type R0Request struct {
	Schema          Version
	Source          Hash
	Semantics       Hash
	B0PolicyVersion Version
	B0Policy        Hash
	B0Request       Hash
	Certificate     Hash
	PolicyVersion   Version
	Policy          Hash
	Entry           core.FunctionID
	Slots           []Slot
	Budget          R0Budget
}

// Encode returns the encoding of q.
func (q *R0Request) Encode() []byte {
	w := newWriter(R0RequestDomain)
	w.version(q.Schema)
	w.hash(q.Source)
	w.hash(q.Semantics)
	w.version(q.B0PolicyVersion)
	w.hash(q.B0Policy)
	w.hash(q.B0Request)
	w.hash(q.Certificate)
	w.version(q.PolicyVersion)
	w.hash(q.Policy)
	w.u32(uint32(q.Entry))
	writeList(w, q.Slots, w.slot)
	w.r0Budget(q.Budget)
	return w.b
}

// DecodeR0Request reads an R0 request.
func DecodeR0Request(b []byte) (*R0Request, error) {
	r := newReader(b, R0RequestDomain)
	return decoded(r, &R0Request{
		Schema: r.version(), Source: r.hash(), Semantics: r.hash(),
		B0PolicyVersion: r.version(), B0Policy: r.hash(), B0Request: r.hash(), Certificate: r.hash(),
		PolicyVersion: r.version(), Policy: r.hash(),
		Entry: core.FunctionID(r.u32()), Slots: readList(r, r.slot), Budget: r.r0Budget(),
	})
}
