package b0

import (
	"bytes"
	"iter"
	"slices"
	"sync"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/stages/internal/layer"
)

// maxJudgmentBytes bounds a certificate. Each judgment spells out its node's path, so
// a small source that is both deep and wide can call for over a gigabyte.
const maxJudgmentBytes = 512 << 20

// certify returns the sealed certificate for a request.
func certify(q *request) ([]byte, error) {
	a, err := analyse(q)
	if err != nil {
		return nil, err
	}
	size := 0
	for i, f := range q.source.Functions {
		if a.summaries[i].Reachable {
			for n := range f.Nodes() {
				size += canon.JudgmentSize(n.Depth)
			}
		}
	}
	if size > maxJudgmentBytes {
		return nil, diag.New("CertificateTooLarge", "the certificate would take %d bytes, and the limit is %d",
			size, maxJudgmentBytes).
			Try(`split long functions into short ones, or set pipeline = "r1", which needs no certificate`)
	}
	c := &canon.Certificate{
		Schema: canon.V1(), Source: q.Source, Semantics: q.Semantics, Policy: q.Policy, Request: q.identity,
		Entry: q.source.Entry, Times: q.Times, Summaries: a.summaries, Declared: q.Budget, Used: a.used,
	}
	return canon.Seal(c.EncodeWith(a.all(), size)), nil
}

// all yields the judgments as a certificate holds them.
func (a *analysis) all() iter.Seq[canon.Judgment] {
	return func(yield func(canon.Judgment) bool) {
		for i, f := range a.source.Functions {
			rest := a.judgments[i]
			if rest == nil {
				continue
			}
			for n, path := range canon.Nodes(f) {
				j := canon.Judgment{Node: path, Kind: n.Kind, Time: rest[0].Time, Eligibility: rest[0].Eligibility}
				if !yield(j) {
					return
				}
				rest = rest[1:]
			}
		}
	}
}

// A Certified source has a certificate that B0, run again, agrees with.
// Only [Verify] makes one.
type Certified struct {
	analysis *analysis
	identity canon.Hash
}

// Source returns the source.
func (c *Certified) Source() *core.Program { return c.analysis.source }

// Linked returns the source as [core.Link] does.
func (c *Certified) Linked() (functions []core.Linked, entry int) {
	return c.analysis.linked, c.analysis.entry
}

// Times returns the times that were asked for the entry's parameters.
func (c *Certified) Times() []canon.Time { return c.analysis.Times }

// Judgments returns those of the function at a position, by node number.
func (c *Certified) Judgments(function int) []Judgment { return c.analysis.judgments[function] }

// Identities returns those of the source, the B0 request and the certificate.
func (c *Certified) Identities() (source, request, certificate canon.Hash) {
	return c.analysis.Source, c.analysis.identity, c.identity
}

// Verify checks the first three layers of admission.
func Verify(source, request, certificate []byte) (*Certified, error) {
	encoding, declared := canon.Unseal(certificate)
	// The certificate is by far the largest file, so it is hashed and decoded while the source is.
	var (
		reading  sync.WaitGroup
		identity canon.Hash
		c        *canon.Certificate
		damage   error
	)
	reading.Go(func() { identity = canon.HashOf(encoding) })
	reading.Go(func() { c, damage = canon.DecodeCertificate(encoding) })
	q, err := admit(source, request)
	if err != nil {
		return nil, err
	}
	reading.Wait()
	if damage != nil {
		return nil, layer.Place(layer.Certificate, damage)
	}
	faults := &layer.Faults{Layer: layer.Certificate}
	layer.Same(faults, "CertificateHashMismatch", "its own identity", declared, identity)
	q.checkForm(c, faults)
	if faults.Err() != nil {
		return nil, faults.Err()
	}
	a, err := analyse(q)
	faults.Replayed("B0", err)
	if err == nil {
		faults.Need(slices.EqualFunc(c.Summaries, a.summaries, sameSummary), "FunctionSummariesMismatch",
			"its summaries are not those that B0 finds")
		faults.Need(a.hasJudgments(&c.Judgments), "JudgmentsMismatch", "its judgments are not those that B0 makes")
		layer.Same(faults, "BudgetUsageMismatch", "the nodes, call edges and rounds used", c.Used, a.used)
	}
	if err := faults.Err(); err != nil {
		return nil, err
	}
	return &Certified{a, identity}, nil
}

// checkForm makes the checks that need no analysis.
func (q *request) checkForm(c *canon.Certificate, faults *layer.Faults) {
	layer.Same(faults, "UnsupportedCertificateSchema", "the schema's version", c.Schema, canon.V1())
	layer.Same(faults, "SourceProgramHashMismatch", "the source's identity", c.Source, q.Source)
	layer.Same(faults, "InterpreterSemanticsHashMismatch", "the identity of the semantics", c.Semantics, q.Semantics)
	layer.Same(faults, "PolicyHashMismatch", "the policy's identity", c.Policy, q.Policy)
	layer.Same(faults, "RequestHashMismatch", "the B0 request's identity", c.Request, q.identity)
	layer.Same(faults, "EntryFunctionMismatch", "the entry", c.Entry, q.source.Entry)
	faults.Need(slices.Equal(c.Times, q.Times), "EntryManifestMismatch",
		"its times for the entry's parameters are not the request's")
	layer.Same(faults, "DeclaredBudgetMismatch", "the budget", c.Declared, q.Budget)

	faults.Need(summariesAreInOrder(c.Summaries), "NonCanonicalSummaryOrder", "its summaries are not in order")
	describes := func(s canon.Summary, f *core.Function) bool { return s.Function == f.ID }
	faults.Need(slices.EqualFunc(c.Summaries, q.source.Functions, describes),
		"FunctionSummarySetMismatch", "it does not have one summary for each function")
	faults.Need(judgmentsAreInOrder(&c.Judgments), "NonCanonicalJudgmentOrder", "its judgments are not in node order")
}

func summariesAreInOrder(summaries []canon.Summary) bool {
	for i := 1; i < len(summaries); i++ {
		if summaries[i-1].Function >= summaries[i].Function {
			return false
		}
	}
	return true
}

func judgmentsAreInOrder(judgments *canon.Judgments) bool {
	var last canon.Node
	for j := range judgments.All() {
		if last != nil && last.Compare(j.Node) >= 0 {
			return false
		}
		last = j.Node
	}
	return true
}

func sameSummary(s, t canon.Summary) bool {
	return s.Reachable == t.Reachable && slices.Equal(s.Params, t.Params) &&
		s.Control == t.Control && s.Result == t.Result && s.Eligibility == t.Eligibility
}

// hasJudgments reports whether the judgments that a certificate states are those of a.
func (a *analysis) hasJudgments(stated *canon.Judgments) bool {
	rest := *stated
	for found := range a.all() {
		j, ok := rest.Pop()
		if !ok || j.Kind != found.Kind || j.Time != found.Time || j.Eligibility != found.Eligibility ||
			!bytes.Equal(j.Node, found.Node) {
			return false
		}
	}
	return rest.Len() == 0
}
