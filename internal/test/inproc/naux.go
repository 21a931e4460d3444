package inproc

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/vectors"
)

// Identity returns the identity of one of the job's artifacts, in hexadecimal.
func (j Job) Identity(name string) string { return canon.IdentityOf(j[name]).String() }

// EachNAUXCase runs a subtest for each of NAUX's cases on which some operations succeed,
// with the job as they leave it.
func EachNAUXCase(t *testing.T, operations []string, test func(*testing.T, vectors.Case, Job)) {
	reached := 0
	vectors.EachCase(t, func(t *testing.T, c vectors.Case) {
		declaration, budget := c.Declare(t)
		j := NewJob(c.Source, declaration, budget)
		if j.Run(operations...) == nil {
			reached++
			test(t, c, j)
		}
	})
	if reached == 0 {
		t.Errorf("%v succeed on no case", operations)
	}
}

// WantSlice runs an operation, and compares its refusal, or else what describe says
// of its outputs, with NAUX's result.
func (j Job) WantSlice(t *testing.T, operation string, want *vectors.Slice, describe func() vectors.Slice) {
	t.Helper()
	var got vectors.Slice
	if err := j.Run(operation); err != nil {
		first := diag.From(err)[0]
		got.Error = first.Code
		if want != nil && want.Node != "" {
			got.Node = first.Place.Node
		}
	} else {
		got = describe()
	}
	if diff := cmp.Diff(want, &got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", operation, diff)
	}
}
