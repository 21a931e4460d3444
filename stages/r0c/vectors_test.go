package r0c_test

import (
	"bytes"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/vectors"
)

var evaluation = []string{"b0.certify", "r0a.admit", "r0b.evaluate"}

func TestResidualsAgreeWithNAUX(t *testing.T) {
	inproc.EachNAUXCase(t, evaluation, func(t *testing.T, c vectors.Case, j inproc.Job) {
		describe := func() vectors.Slice {
			p := testenv.Must(canon.DecodeVerified(j["residual"]))(t)
			return vectors.Slice{Residual: j.Identity("residual"), Nodes: p.NodeCount(), Bytes: len(j["residual"])}
		}
		j.WantSlice(t, "r0c.substitute", c.R0C1, describe)
		j.WantSlice(t, "r0c.residualize", c.R0C2, describe)
		if c.R0C2.Error == "" {
			for _, run := range c.Runs {
				checkRun(t, j.Pair(t), run)
			}
		}
	})
}

// checkRun compares what the source and the residual do with what they do in NAUX.
func checkRun(t *testing.T, pair *inproc.Pair, want vectors.Run) {
	var dynamic []core.Value
	for _, encoded := range want.Dynamic {
		dynamic = append(dynamic, canon.ToCore(testenv.Must(canon.DecodeValue(encoded))(t)))
	}
	source, residual, ended := pair.Run(dynamic, 100_000_000)
	if !ended || source.Steps != want.SourceSteps || residual.Steps != want.ResidualSteps {
		t.Errorf("on %v they take %d and %d steps, want %d and %d",
			dynamic, source.Steps, residual.Steps, want.SourceSteps, want.ResidualSteps)
	}
	for _, got := range []core.Outcome{source, residual} {
		raises, returns := "", []byte(nil)
		if got.Fault != core.NoFault {
			raises = got.Fault.String()
		} else {
			returns = canon.EncodeValue(canon.FromCore(got.Value, pair.Result))
		}
		if raises != want.Raises || !bytes.Equal(returns, want.Returns) {
			t.Errorf("on %v one gives %v, %v", dynamic, got.Value, got.Fault)
		}
	}
}

func TestEveryResidualIsProved(t *testing.T) {
	inproc.EachNAUXCase(t, evaluation, func(t *testing.T, c vectors.Case, j inproc.Job) {
		if c.R0C1.Error == "" {
			testenv.Check(t, j.Run("r0c.substitute", "equiv.derive", "equiv.check"))
		}
		if c.R0C2.Error == "" {
			testenv.Check(t, j.Run("r0c.residualize", "equiv.derive", "equiv.check"))
		}
	})
}
