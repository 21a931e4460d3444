// Package b0 is R0's binding-time analysis. It decides which nodes of a source are
// static and safe to run early, writes that down as a certificate, and checks a
// certificate by running the analysis again.
//
// It is trusted, as a part of r0d.validate. It is right because it errs on one side: a node is static only if all
// that it depends on is, and a certificate counts only if the analysis gives the same again.
package b0

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/stages/internal/layer"
)

// A request is a verified P1V0 source and a B0 request that fits it.
type request struct {
	*canon.B0Request
	identity canon.Hash
	source   *core.Program
	linked   []core.Linked
	entry    int
}

// adviseR1 adds to a complaint about the profile that another pipeline would take the program.
func adviseR1(err error) error {
	faults := diag.From(err)
	for i := range faults {
		advice := `set pipeline = "r1", which takes profile X1`
		if faults[i].Hint != "" {
			advice += "; or " + faults[i].Hint
		}
		faults[i].Hint = advice
	}
	return faults.Err()
}

// admit checks the first two layers.
func admit(sourceFile, requestFile []byte) (*request, error) {
	source, err := canon.DecodeVerified(sourceFile)
	if err == nil && canon.DomainOf(sourceFile) != canon.ProgramDomain {
		err = adviseR1(core.CheckP1V0(source))
	}
	if err != nil {
		return nil, layer.Place(layer.Source, err)
	}
	q, err := canon.DecodeB0Request(requestFile)
	if err != nil {
		return nil, layer.Place(layer.B0Request, err)
	}
	policies := canon.FixedPolicies()
	faults := &layer.Faults{Layer: layer.B0Request}
	layer.Same(faults, "UnsupportedRequestSchema", "the schema's version", q.Schema, canon.V1())
	layer.Same(faults, "SourceProgramHashMismatch", "the source's identity", q.Source, canon.HashOf(sourceFile))
	layer.Same(faults, "InterpreterSemanticsHashMismatch", "the identity of the semantics", q.Semantics,
		policies.Semantics)
	layer.Same(faults, "UnsupportedPolicyVersion", "the policy's version", q.PolicyVersion, canon.V1())
	layer.Same(faults, "PolicyHashMismatch", "the policy's identity", q.Policy, policies.B0)
	layer.Same(faults, "EntryManifestArity", "the number of the entry's parameters", len(q.Times),
		len(source.Function(source.Entry).Params))
	faults.List = append(faults.List, q.Budget.Check()...)
	if err := faults.Err(); err != nil {
		return nil, err
	}
	linked, entry := core.Link(source)
	return &request{q, canon.HashOf(requestFile), source, linked, entry}, nil
}
