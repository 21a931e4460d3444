// Package r0a is R0's request boundary. It binds static values and budgets to a
// certified source, and admits the four artifacts that every later slice starts from.
//
// It is trusted, as a part of r0d.validate. It is right because nothing else makes an [Admitted], and it makes one
// only when the certificate is that of this source, and each static value has the type of its parameter.
package r0a

import (
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/stages/b0"
	"github.com/nauxflow/nauxflow/stages/internal/layer"
)

// An Admitted request has passed all four layers. Only [Admit] makes one.
type Admitted struct {
	*b0.Certified
	request  *canon.R0Request
	identity canon.Hash
}

// Request returns the R0 request, which the caller must not change, and its identity.
func (a *Admitted) Request() (*canon.R0Request, canon.Hash) { return a.request, a.identity }

// Admit checks the inputs named source, b0_request, certificate and r0_request.
func Admit(inputs map[string][]byte) (*Admitted, error) {
	certified, err := b0.Verify(inputs["source"], inputs["b0_request"], inputs["certificate"])
	if err != nil {
		return nil, err
	}
	q, err := canon.DecodeR0Request(inputs["r0_request"])
	if err != nil {
		return nil, layer.Place(layer.R0Request, err)
	}
	if err := check(certified, q); err != nil {
		return nil, err
	}
	return &Admitted{certified, q, canon.HashOf(inputs["r0_request"])}, nil
}

// newRequest returns the request for these slots, which may not fit.
func newRequest(c *b0.Certified, slots []canon.Slot, budget canon.R0Budget) *canon.R0Request {
	policies := canon.FixedPolicies()
	q := &canon.R0Request{
		Schema: canon.V1(), Semantics: policies.Semantics, B0PolicyVersion: canon.V1(), B0Policy: policies.B0,
		PolicyVersion: canon.V1(), Policy: policies.R0, Entry: c.Source().Entry, Slots: slots, Budget: budget,
	}
	q.Source, q.B0Request, q.Certificate = c.Identities()
	return q
}

// check is the fourth layer.
func check(c *b0.Certified, q *canon.R0Request) error {
	want := newRequest(c, nil, q.Budget)
	faults := &layer.Faults{Layer: layer.R0Request}
	layer.Same(faults, "UnsupportedRequestSchema", "the schema's version", q.Schema, want.Schema)
	layer.Same(faults, "SourceProgramHashMismatch", "the source's identity", q.Source, want.Source)
	layer.Same(faults, "InterpreterSemanticsHashMismatch", "the identity of the semantics", q.Semantics, want.Semantics)
	layer.Same(faults, "BindingTimePolicyVersionMismatch", "the version of B0's policy", q.B0PolicyVersion,
		want.B0PolicyVersion)
	layer.Same(faults, "BindingTimePolicyHashMismatch", "the identity of B0's policy", q.B0Policy, want.B0Policy)
	layer.Same(faults, "BindingTimeRequestHashMismatch", "the B0 request's identity", q.B0Request, want.B0Request)
	layer.Same(faults, "BindingTimeCertificateHashMismatch", "the certificate's identity", q.Certificate,
		want.Certificate)
	layer.Same(faults, "UnsupportedPolicyVersion", "the policy's version", q.PolicyVersion, want.PolicyVersion)
	layer.Same(faults, "PolicyHashMismatch", "the policy's identity", q.Policy, want.Policy)
	layer.Same(faults, "EntryFunctionMismatch", "the entry", q.Entry, want.Entry)
	faults.List = append(faults.List, q.Budget.Check()...)

	entry, slots := c.Source().Function(want.Entry), slices.Clone(q.Slots)
	for i, time := range c.Times()[:min(len(slots), len(c.Times()))] {
		if slots[i].Time() != time {
			faults.Need(false, "StaticDynamicMismatch", "%s was certified as %s, but its slot is %s",
				entry.ID.LocalPlace(entry.Params[i].Local), time, slots[i].Time())
			slots[i] = canon.Slot{}
		}
	}
	faults.List = append(faults.List, canon.CheckSlots(slots, entry, q.Budget)...)
	return faults.Err()
}
