package b0_test

import (
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/vectors"
)

func TestCertificatesAgreeWithNAUX(t *testing.T) {
	inproc.EachNAUXCase(t, nil, func(t *testing.T, c vectors.Case, j inproc.Job) {
		j.WantSlice(t, "b0.certify", c.B0, func() vectors.Slice {
			encoding, _ := canon.Unseal(j["certificate"])
			used := testenv.Must(canon.DecodeCertificate(encoding))(t).Used
			return vectors.Slice{
				Request:     j.Identity("b0_request"),
				Certificate: j.Identity("certificate"),
				Usage:       []uint64{used.Nodes, used.CallEdges, uint64(used.Iterations)},
			}
		})
	})
}

func TestX1IsRefusedAtItsFirstConstruct(t *testing.T) {
	err := inproc.Compile(t, `fn main(x: F64) -> F64 { x * x }`).Run("b0.certify")
	inproc.WantRefusal(t, err, "UnsupportedProfileFeature")
	first := diag.From(err)[0]
	if first.Place.Node != "function[0].LetValue[0]" || !strings.Contains(first.Hint, `"r1"`) {
		t.Errorf("got %+v", first)
	}
}
