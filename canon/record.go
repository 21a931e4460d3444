package canon

import (
	"io"

	"github.com/nauxflow/nauxflow/core"
)

// The domains of B2's record, of B1's, and of the evaluation that a record names.
const (
	RecordDomain      Domain = ownPrefix + "r0b2-record:v1"
	LocalRecordDomain Domain = ownPrefix + "r0b1-record:v1"
	EvaluationDomain  Domain = nauxPrefix + "mixed-static-evaluation:r0b2:v1"
)

// A Reason says why a node was not executed.
type Reason uint8

// The reasons.
const (
	DynamicDependency Reason = iota
	DeniedByCertificate
	InterproceduralDeferred
	UnavailableStaticValue
)

func (r Reason) String() string {
	names := []string{"DynamicDependency", "DeniedByCertificate", "InterproceduralDeferred", "UnavailableStaticValue"}
	return names[r]
}

// A Stop is a node that was not executed.
type Stop struct {
	Node   Node
	Reason Reason
}

// A Fact is the value that a local of the entry had when the evaluation halted.
type Fact struct {
	Local core.Local
	Value Value
}

// An Outcome is Complete if it has a Value, and otherwise a Frontier.
type Outcome struct {
	Value    Value
	Frontier Stop
	Facts    []Fact
}

// A Record is all of a B2 evaluation but its trace.
type Record struct {
	Request Hash
	Outcome Outcome
	Steps   uint64
	Skipped []Stop
	// Evaluation is the identity of the whole evaluation, trace included.
	Evaluation Hash
}

// A LocalRecord is the result of B1. Its outcome has no facts.
type LocalRecord struct {
	Request Hash
	Outcome Outcome
	Steps   uint64
}

// Encode returns the encoding of c.
func (c *Record) Encode() []byte {
	w := c.head(RecordDomain)
	writeList(w, c.Skipped, w.stop)
	w.hash(c.Evaluation)
	return w.b
}

// WriteEvaluation writes the evaluation that c describes to a hash, or to another
// writer that cannot fail. trace must write the [Node] of each step in turn.
func (c *Record) WriteEvaluation(to io.Writer, trace func()) {
	w := c.head(EvaluationDomain)
	w.u32(uint32(c.Steps))
	_, _ = to.Write(w.b)
	trace()
	w = &writer{}
	writeList(w, c.Skipped, w.stop)
	_, _ = to.Write(w.b)
}

// DecodeRecord reads B2's record. Nothing says that it is true.
func DecodeRecord(b []byte) (*Record, error) {
	r := newReader(b, RecordDomain)
	return decoded(r, &Record{
		Request: r.hash(), Outcome: r.outcome(), Steps: r.u64(), Skipped: readList(r, r.stop), Evaluation: r.hash(),
	})
}

// Encode returns the encoding of c.
func (c *LocalRecord) Encode() []byte {
	return (&Record{Request: c.Request, Outcome: c.Outcome, Steps: c.Steps}).head(LocalRecordDomain).b
}

// DecodeLocalRecord reads B1's record.
func DecodeLocalRecord(b []byte) (*LocalRecord, error) {
	r := newReader(b, LocalRecordDomain)
	return decoded(r, &LocalRecord{Request: r.hash(), Outcome: r.outcome(), Steps: r.u64()})
}

// head writes the fields that a record, a local record and an evaluation all start with.
func (c *Record) head(d Domain) *writer {
	w := newWriter(d)
	w.hash(c.Request)
	value := func(v Value) { w.nested(func() { w.wholeValue(v) }) }
	w.bool(c.Outcome.Value == nil)
	if c.Outcome.Value != nil {
		value(c.Outcome.Value)
	} else {
		w.stop(c.Outcome.Frontier)
		writeList(w, c.Outcome.Facts, func(f Fact) {
			w.local(f.Local)
			value(f.Value)
		})
	}
	w.u64(c.Steps)
	return w
}

func (r *reader) outcome() Outcome {
	value := func() (v Value) {
		r.nested(func() { v = r.wholeP1V0Value() })
		return v
	}
	if r.tag("outcome", 2) == 0 {
		return Outcome{Value: value()}
	}
	return Outcome{Frontier: r.stop(), Facts: readList(r, func() Fact { return Fact{r.local(), value()} })}
}

func (w *writer) stop(s Stop) { w.b = append(append(w.b, s.Node...), byte(s.Reason)) }

func (r *reader) stop() Stop {
	return Stop{r.node(), Reason(r.tag("reason", uint8(UnavailableStaticValue)+1))}
}
