package r0d_test

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/vectors"
)

func caseJob(t *testing.T, c vectors.Case) inproc.Job {
	d, budget := c.Declare(t)
	return inproc.NewJob(c.Source, d, budget)
}

func TestEverySliceAgreesWithNAUX(t *testing.T) {
	vectors.EachCase(t, func(t *testing.T, c vectors.Case) {
		j := caseJob(t, c)
		identity := func(name string) string { return canon.IdentityOf(j[name]).String() }
		slice := func(operation string, want *vectors.Slice, describe func() vectors.Slice) bool {
			t.Helper()
			var got vectors.Slice
			if err := j.Run(operation); err == nil {
				got = describe()
			} else if got.Error = diag.From(err)[0].Code; want != nil && want.Node != "" {
				got.Node = diag.From(err)[0].Place.Node
			}
			if diff := cmp.Diff(want, &got); diff != "" {
				t.Fatalf("%s (-want +got):\n%s", operation, diff)
			}
			return got.Error == ""
		}
		residual := func() vectors.Slice {
			p := testenv.Must(canon.DecodeVerified(j["residual"]))(t)
			return vectors.Slice{Residual: identity("residual"), Nodes: p.NodeCount(), Bytes: len(j["residual"])}
		}

		if !slice("b0.certify", c.B0, func() vectors.Slice {
			encoding, _ := canon.Unseal(j["certificate"])
			used := testenv.Must(canon.DecodeCertificate(encoding))(t).Used
			return vectors.Slice{
				Request: identity("b0_request"), Certificate: identity("certificate"),
				Usage: []uint64{used.Nodes, used.CallEdges, uint64(used.Iterations)},
			}
		}) || !slice("r0a.admit", c.R0A, func() vectors.Slice { return vectors.Slice{Request: identity("r0_request")} }) {
			return
		}
		slice("r0b.evaluate_local", c.R0B1, func() vectors.Slice {
			record := testenv.Must(canon.DecodeLocalRecord(j["local_record"]))(t)
			return describeOutcome(record.Outcome, record.Steps)
		})
		if !slice("r0b.evaluate", c.R0B2, func() vectors.Slice {
			record := testenv.Must(canon.DecodeRecord(j["record"]))(t)
			s := describeOutcome(record.Outcome, record.Steps)
			if s.Evaluation, s.Skipped = record.Evaluation.String(), len(record.Skipped); s.Value == nil {
				s.Facts = []uint32{}
			}
			for _, fact := range record.Outcome.Facts {
				s.Facts = append(s.Facts, uint32(fact.Local))
			}
			return s
		}) {
			return
		}
		slice("r0c.substitute", c.R0C1, residual)
		if slice("r0c.residualize", c.R0C2, residual) {
			slice("r0d.validate", c.R0D, func() vectors.Slice { return vectors.Slice{Evidence: identity("evidence")} })
			checkRuns(t, c, j)
		}
	})
}

func describeOutcome(o canon.Outcome, steps uint64) vectors.Slice {
	if o.Value != nil {
		return vectors.Slice{Steps: steps, Value: canon.EncodeValue(o.Value)}
	}
	return vectors.Slice{Steps: steps, Node: o.Frontier.Node.String(), Reason: o.Frontier.Reason.String()}
}

func checkRuns(t *testing.T, c vectors.Case, j inproc.Job) {
	p := j.Pair(t)
	for i, run := range c.Runs {
		var dynamic []core.Value
		for _, b := range run.Dynamic {
			dynamic = append(dynamic, canon.ToCore(testenv.Must(canon.DecodeValue(b))(t)))
		}
		source, residual, ok := p.Run(dynamic, 100_000_000)
		if !ok || source.Steps != run.SourceSteps || residual.Steps != run.ResidualSteps {
			t.Errorf("run %d took %d and %d steps, want %d and %d", i, source.Steps, residual.Steps, run.SourceSteps, run.ResidualSteps)
		}
		for _, got := range []core.Outcome{source, residual} {
			if run.Raises != "" && got.Fault.String() != run.Raises ||
				run.Raises == "" && (got.Fault != core.NoFault || !bytes.Equal(canon.EncodeValue(canon.FromCore(got.Value, p.Result)), run.Returns)) {
				t.Errorf("run %d gave %v, %v", i, got.Value, got.Fault)
			}
		}
	}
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

func TestEveryR0ResidualIsProved(t *testing.T) {
	proved := 0
	vectors.EachCase(t, func(t *testing.T, c vectors.Case) {
		j := caseJob(t, c)
		if j.Run("b0.certify", "r0a.admit", "r0b.evaluate") != nil {
			return
		}
		for operation, want := range map[string]*vectors.Slice{"r0c.substitute": c.R0C1, "r0c.residualize": c.R0C2} {
			if want.Error != "" {
				continue
			}
			if err := maps.Clone(j).Run(operation, "equiv.derive", "equiv.check"); err != nil {
				t.Errorf("%s: %v", operation, err)
			}
			proved++
		}
	})
	t.Logf("%d residuals", proved)
}
