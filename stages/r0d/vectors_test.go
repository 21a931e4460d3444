package r0d_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/vectors"
)

func TestEvidenceAgreesWithNAUX(t *testing.T) {
	earlier := []string{"b0.certify", "r0a.admit", "r0b.evaluate", "r0c.residualize"}
	inproc.EachNAUXCase(t, earlier, func(t *testing.T, c vectors.Case, j inproc.Job) {
		j.WantSlice(t, "r0d.validate", c.R0D, func() vectors.Slice {
			return vectors.Slice{Evidence: j.Identity("evidence")}
		})
	})
}

func TestForgeriesStopAtTheirLayer(t *testing.T) {
	for _, f := range vectors.Forgeries(t) {
		t.Run(f.Name, func(t *testing.T) {
			faults := diag.From(inproc.Job(f.Inputs(t)).Run("r0d.validate"))
			if diff := cmp.Diff(slices.Sorted(slices.Values(f.Codes)), faults.Codes()); diff != "" {
				t.Errorf("codes (-want +got):\n%s", diff)
			}
			for _, d := range faults {
				if d.Place.Artifact != f.RejectedAt {
					t.Errorf("%v is in %s, want %s", d, d.Place.Artifact, f.RejectedAt)
				}
			}
		})
	}
}
