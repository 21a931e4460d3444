// Package equiv offers the equivalence checker, equiv.check, and the untrusted
// equiv.derive, which makes the witness for an R0 residual.
//
// It is trusted. It is right because equiv.check gives a verdict only once both programs are verified and the
// checker has passed them, and the verdict holds the hash of each input, so it speaks for no other bytes.
//
// To audit what an admission rests on, read this file and internal/checker.
package equiv

import (
	"context"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/equiv/internal/checker"
	"github.com/nauxflow/nauxflow/stages/equiv/internal/derive"
)

// Operations returns equiv.check and equiv.derive.
func Operations() []sdk.Operation {
	return []sdk.Operation{
		{Signature: sdk.Stock("equiv.check"), Run: check},
		{Signature: sdk.Stock("equiv.derive"), Run: deriveWitness},
	}
}

func check(_ context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	problem, err := admit(inputs)
	if err != nil {
		return nil, err
	}
	if err := problem.Declaration.R0.CheckResidual(problem.Residual); err != nil {
		return nil, diag.From(err).In("residual")
	}
	witness, err := canon.DecodeWitness(inputs["witness"])
	if err != nil {
		return nil, diag.From(err).In("equiv.witness")
	}
	steps, err := checker.Check(problem, witness)
	if err != nil {
		return nil, err
	}
	return sdk.Artifacts{"verdict": canon.Admit("equiv.check", inputs, steps).Encode()}, nil
}

func deriveWitness(_ context.Context, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	problem, err := admit(inputs)
	if err != nil {
		return nil, err
	}
	return sdk.Artifacts{"witness": derive.Witness(problem).Encode()}, nil
}

func admit(inputs sdk.Artifacts) (checker.Problem, error) {
	source, declaration, err := canon.DecodeDeclared(inputs["source"], inputs["declaration"])
	if err != nil {
		return checker.Problem{}, err
	}
	residual, err := canon.DecodeVerified(inputs["residual"])
	if err != nil {
		return checker.Problem{}, diag.From(err).In("residual")
	}
	return checker.Problem{Source: source, Residual: residual, Declaration: declaration}, nil
}
