package r0c

import (
	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/stages/r0a"
)

// Evidence returns the evidence for a residual, whose encoding is file, and for the
// evaluation that a record names.
func Evidence(a *r0a.Admitted, record *canon.Record, residual *core.Program, file []byte) *canon.Evidence {
	request, identity := a.Request()
	return &canon.Evidence{
		Schema: canon.V1(), ReplayPolicy: canon.V1(), Source: request.Source, Semantics: request.Semantics,
		B0Request: request.B0Request, Certificate: request.Certificate, Request: identity,
		Evaluation: record.Evaluation, Steps: record.Steps,
		Residual: canon.HashOf(file), ResidualNodes: uint64(residual.NodeCount()), ResidualBytes: uint64(len(file)),
	}
}
