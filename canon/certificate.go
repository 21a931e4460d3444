package canon

import (
	"encoding/binary"
	"iter"

	"github.com/nauxflow/nauxflow/core"
)

// CertificateDomain opens a [Certificate].
const CertificateDomain Domain = nauxPrefix + "binding-time-certificate:b0:v1"

// An Eligibility says whether a node may be run early. Joining two is their
// bitwise or.
type Eligibility uint8

// The eligibilities.
const (
	EligiblePure Eligibility = iota
	Denied
)

func (e Eligibility) String() string { return [...]string{"EligiblePure", "Denied"}[e] }

// A Certificate is B0's answer to a request. Its file is sealed: see [Seal].
type Certificate struct {
	Schema    Version
	Source    Hash
	Semantics Hash
	Policy    Hash
	Request   Hash
	Entry     core.FunctionID
	Times     []Time
	Judgments Judgments
	Summaries []Summary
	Declared  B0Budget
	Used      B0Budget
}

// A Judgment is what B0 found of one node.
type Judgment struct {
	Node        Node
	Kind        core.NodeKind
	Time        Time
	Eligibility Eligibility
}

// JudgmentSize returns the length of the judgment on a node at this depth.
func JudgmentSize(depth int) int { return NodeSize(depth) + 3 }

// Judgments is a list of judgments, held in its encoded form.
type Judgments struct {
	count int
	b     []byte
}

// Len returns the number of judgments.
func (l *Judgments) Len() int { return l.count }

// Pop takes the first judgment off l, if there is one. A copy of l keeps it.
func (l *Judgments) Pop() (Judgment, bool) {
	if l.count == 0 {
		return Judgment{}, false
	}
	b := l.b
	end := 4 + int(binary.BigEndian.Uint32(b))
	l.count, l.b = l.count-1, b[end+3:]
	return Judgment{b[:end:end], core.NodeKind(b[end]), Time(b[end+1]), Eligibility(b[end+2])}, true
}

// All yields each judgment in turn.
func (l *Judgments) All() iter.Seq[Judgment] {
	return func(yield func(Judgment) bool) {
		for rest := *l; ; {
			if j, ok := rest.Pop(); !ok || !yield(j) {
				return
			}
		}
	}
}

// A Summary is what B0 found of one function, over all its calls.
type Summary struct {
	Function    core.FunctionID
	Reachable   bool
	Params      []Time
	Control     Time
	Result      Time
	Eligibility Eligibility
}

// Encode returns the encoding of c, without a seal.
func (c *Certificate) Encode() []byte { return c.EncodeWith(c.Judgments.All(), len(c.Judgments.b)) }

// EncodeWith is Encode with other judgments than c's, which it writes as they come.
// It makes room for size bytes of them.
func (c *Certificate) EncodeWith(judgments iter.Seq[Judgment], size int) []byte {
	tail := &writer{}
	writeList(tail, c.Summaries, func(s Summary) {
		tail.u32(uint32(s.Function))
		tail.bool(s.Reachable)
		writeList(tail, s.Params, tail.time)
		tail.b = append(tail.b, byte(s.Control), byte(s.Result), byte(s.Eligibility))
	})
	tail.b0Budget(c.Declared)
	tail.b0Budget(c.Used)

	w := newWriter(CertificateDomain)
	w.version(c.Schema)
	for _, h := range []Hash{c.Source, c.Semantics, c.Policy, c.Request} {
		w.hash(h)
	}
	w.u32(uint32(c.Entry))
	writeList(w, c.Times, w.time)
	w.count(0)
	start, count := len(w.b), uint32(0)
	w.grow(size + len(tail.b) + len(Hash{})) // with room for the seal
	for j := range judgments {
		w.b = append(append(w.b, j.Node...), byte(j.Kind), byte(j.Time), byte(j.Eligibility))
		count++
	}
	binary.BigEndian.PutUint32(w.b[start-4:], count)
	return append(w.b, tail.b...)
}

// DecodeCertificate reads a certificate, without its seal. The judgments share b.
func DecodeCertificate(b []byte) (*Certificate, error) {
	r := newReader(b, CertificateDomain)
	return decoded(r, &Certificate{
		Schema: r.version(), Source: r.hash(), Semantics: r.hash(), Policy: r.hash(), Request: r.hash(),
		Entry: core.FunctionID(r.u32()), Times: readList(r, r.time), Judgments: r.judgments(),
		Summaries: readList(r, func() Summary {
			return Summary{core.FunctionID(r.u32()), r.bool(), readList(r, r.time), r.time(), r.time(), r.eligibility()}
		}),
		Declared: r.b0Budget(), Used: r.b0Budget(),
	})
}

func (r *reader) eligibility() Eligibility { return Eligibility(r.tag("eligibility", 2)) }

func (r *reader) judgments() Judgments {
	count := r.u32()
	start := r.at
	for i := uint32(0); i < count && r.err == nil; i++ {
		r.node()
		r.tag("kind of node", uint8(core.OperandNode)+1)
		r.time()
		r.eligibility()
	}
	return Judgments{int(count), r.b[start:r.at:r.at]}
}
