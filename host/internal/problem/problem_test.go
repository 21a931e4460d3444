package problem

import (
	"errors"
	"fmt"
	"testing"

	"github.com/nauxflow/nauxflow/diag"
)

func TestTheFirstClassHolds(t *testing.T) {
	err := Failed.Wrap(fmt.Errorf("while reading: %w", Invalid.Wrap(errors.New("typo"))))
	if ClassOf(err) != Invalid || ClassOf(Rewrite(err, func(*diag.Diagnostic) {})) != Invalid {
		t.Errorf("got class %d", ClassOf(err))
	}
}

func TestAnErrorWithNoClassIsNeverAVerdict(t *testing.T) {
	if ClassOf(diag.New("Unforeseen", "")) != Failed || Refused.Wrap(nil) != nil {
		t.Error("an error with no class is a failure, and nil stays nil")
	}
}

func TestJoinKeepsEachDiagnosticOnceAndTheGravestClass(t *testing.T) {
	refusal := Refused.Wrap(diag.New("A", ""))
	err := Join(refusal, nil, Invalid.Wrap(diag.New("B", "")), refusal)
	if ClassOf(err) != Invalid || len(Diagnostics(err)) != 2 || Join(nil, nil) != nil {
		t.Errorf("got %v, of class %d", err, ClassOf(err))
	}
}
