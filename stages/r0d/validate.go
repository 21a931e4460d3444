// Package r0d is R0's validator. It takes the six files of a bundle and nothing
// else, runs every slice again, and admits the residual only if each byte agrees.
//
// It is trusted. It is right because it believes nothing that the files claim: the residual that it admits is the
// one that it has just made from the source itself. So an admission is as good as packages b0, r0a, r0b and r0c are.
package r0d

import (
	"bytes"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/stages/internal/layer"
	"github.com/nauxflow/nauxflow/stages/r0a"
	"github.com/nauxflow/nauxflow/stages/r0b"
	"github.com/nauxflow/nauxflow/stages/r0c"
)

// validate returns the steps that it replayed. It stops at the first group of
// checks that has faults.
func validate(a *r0a.Admitted, residualFile, evidenceFile []byte) (uint64, error) {
	encoding, declared := canon.Unseal(evidenceFile)
	e, err := canon.DecodeEvidence(encoding)
	if err != nil {
		return 0, layer.Place(layer.Evidence, err)
	}
	faults := &layer.Faults{Layer: layer.Evidence}
	layer.Same(faults, "EvidenceHashMismatch", "its own identity", declared, canon.HashOf(encoding))
	checkBindings(a, e, residualFile, faults)
	if faults.Err() != nil {
		return 0, faults.Err()
	}

	record, err := r0b.Evaluate(a)
	faults.Replayed("B2", err)
	if err == nil {
		layer.Same(faults, "EvaluationHashMismatch", "the evaluation's identity", e.Evaluation, record.Evaluation)
		layer.Same(faults, "EvaluationStepMismatch", "the number of steps", e.Steps, record.Steps)
	}
	if faults.Err() != nil {
		return 0, faults.Err()
	}

	residual, err := r0c.Residualize(a, record)
	faults.Replayed("C2", err)
	if err == nil {
		faults.Need(bytes.Equal(canon.EncodeProgram(residual), residualFile), "ResidualStructureMismatch",
			"the residual is not the one that R0 makes of this source and these static values")
	}
	return record.Steps, faults.Err()
}

// checkBindings compares the evidence with the other five files.
func checkBindings(a *r0a.Admitted, e *canon.Evidence, residualFile []byte, faults *layer.Faults) {
	residual, err := canon.DecodeVerified(residualFile)
	if err == nil && canon.DomainOf(residualFile) != canon.ProgramDomain {
		err = core.CheckP1V0(residual)
	}
	if err != nil {
		residual = &core.Program{}
	}
	want := r0c.Evidence(a, &canon.Record{}, residual, residualFile)
	layer.Same(faults, "UnsupportedEvidenceSchema", "the schema's version", e.Schema, want.Schema)
	layer.Same(faults, "UnsupportedReplayPolicy", "the replay policy's version", e.ReplayPolicy, want.ReplayPolicy)
	layer.Same(faults, "SourceProgramHashMismatch", "the source's identity", e.Source, want.Source)
	layer.Same(faults, "InterpreterSemanticsHashMismatch", "the identity of the semantics", e.Semantics, want.Semantics)
	layer.Same(faults, "BindingTimeRequestHashMismatch", "the B0 request's identity", e.B0Request, want.B0Request)
	layer.Same(faults, "BindingTimeCertificateHashMismatch", "the certificate's identity", e.Certificate,
		want.Certificate)
	layer.Same(faults, "SpecializationRequestHashMismatch", "the R0 request's identity", e.Request, want.Request)
	if err != nil {
		cause := diag.From(err)[0]
		faults.Need(false, "ResidualRejected", "the residual is not a valid P1V0 program: %s: %s",
			cause.Code, cause.Message)
		return
	}
	layer.Same(faults, "ResidualProgramHashMismatch", "the residual's identity", e.Residual, want.Residual)
	layer.Same(faults, "ResidualNodeCountMismatch", "the residual's nodes", e.ResidualNodes, want.ResidualNodes)
	layer.Same(faults, "ResidualByteCountMismatch", "the residual's bytes", e.ResidualBytes, want.ResidualBytes)
}
