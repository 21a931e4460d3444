package canon

import (
	"slices"

	"github.com/nauxflow/nauxflow/diag"
)

// B0RequestDomain opens a [B0Request].
const B0RequestDomain Domain = nauxPrefix + "binding-time-request:b0:v1"

// A Time says when a value is known. Joining two is their bitwise or.
type Time uint8

// The binding times.
const (
	Static Time = iota
	Dynamic
)

func (t Time) String() string { return [...]string{"Static", "Dynamic"}[t] }

// A B0Budget bounds a binding-time analysis, or says how much of that it used.
type B0Budget struct {
	Nodes      uint64
	CallEdges  uint64
	Iterations uint32
}

// MaxB0Budget returns B0's hard caps.
func MaxB0Budget() B0Budget {
	return B0Budget{Nodes: 1_000_000, CallEdges: 1_000_000, Iterations: 65_536}
}

// Check reports each budget that is zero or above its cap.
func (b B0Budget) Check() diag.List {
	caps := MaxB0Budget()
	return slices.Concat(
		checkBudget("max_analysis_nodes", b.Nodes, caps.Nodes),
		checkBudget("max_call_edges", b.CallEdges, caps.CallEdges),
		checkBudget("max_fixpoint_iterations", uint64(b.Iterations), uint64(caps.Iterations)),
	)
}

// A B0Request asks for the binding times of a source.
type B0Request struct {
	Schema        Version
	Source        Hash
	Semantics     Hash
	PolicyVersion Version
	Policy        Hash
	// Times has one time for each of the entry's parameters.
	Times  []Time
	Budget B0Budget
}

// NewB0Request returns the request for a source whose entry has these slots.
func NewB0Request(source Hash, slots []Slot, budget B0Budget) *B0Request {
	policies := FixedPolicies()
	q := &B0Request{
		Schema: V1(), Source: source, Semantics: policies.Semantics, PolicyVersion: V1(), Policy: policies.B0,
		Budget: budget,
	}
	for _, slot := range slots {
		q.Times = append(q.Times, slot.Time())
	}
	return q
}

// Time returns Static for a slot with a value.
func (s Slot) Time() Time {
	if s.Static == nil {
		return Dynamic
	}
	return Static
}

// Encode returns the encoding of q.
func (q *B0Request) Encode() []byte {
	w := newWriter(B0RequestDomain)
	w.version(q.Schema)
	w.hash(q.Source)
	w.hash(q.Semantics)
	w.version(q.PolicyVersion)
	w.hash(q.Policy)
	writeList(w, q.Times, w.time)
	w.b0Budget(q.Budget)
	return w.b
}

// DecodeB0Request reads a B0 request.
func DecodeB0Request(b []byte) (*B0Request, error) {
	r := newReader(b, B0RequestDomain)
	return decoded(r, &B0Request{
		Schema: r.version(), Source: r.hash(), Semantics: r.hash(), PolicyVersion: r.version(), Policy: r.hash(),
		Times: readList(r, r.time), Budget: r.b0Budget(),
	})
}

func (w *writer) time(t Time) { w.u8(uint8(t)) }
func (r *reader) time() Time  { return Time(r.tag("binding time", 2)) }

func (w *writer) b0Budget(b B0Budget) {
	w.u64(b.Nodes)
	w.u64(b.CallEdges)
	w.u32(b.Iterations)
}

func (r *reader) b0Budget() B0Budget { return B0Budget{r.u64(), r.u64(), r.u32()} }
