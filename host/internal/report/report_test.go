package report

import (
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/bundle"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

func TestWhatIsUncheckedIsNamedHoweverManyResultsThereAre(t *testing.T) {
	for _, count := range []int{1, 100} {
		run := &Run{}
		for range count {
			s := NewSpecialization("s", "r1")
			s.Validators, s.Unchecked, s.Bundle = []string{stock.Prove}, []string{bundle.Go}, "out/s"
			s.Lookups = []diag.Place{{File: "s.nx", Line: 2}}
			s.Finish(nil)
			run.Specializations = append(run.Specializations, s)
		}
		var summary strings.Builder
		run.Print(text.NewPrinter(&summary))
		unchecked := strings.Count(summary.String(), "unchecked: go/residual.go")
		if unchecked != count || strings.Count(summary.String(), "s.nx:2 still reads static data") != 1 {
			t.Error(summary.String())
		}
	}
}

func TestAResultWithNoValidatorIsNotCalledAdmitted(t *testing.T) {
	s := NewSpecialization("s", "mine")
	s.Finish(nil)
	if s.Status != "unvalidated" {
		t.Errorf("it is %s", s.Status)
	}
}
