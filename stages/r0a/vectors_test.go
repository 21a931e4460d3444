package r0a_test

import (
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/vectors"
)

func TestRequestsAgreeWithNAUX(t *testing.T) {
	inproc.EachNAUXCase(t, []string{"b0.certify"}, func(t *testing.T, c vectors.Case, j inproc.Job) {
		j.WantSlice(t, "r0a.admit", c.R0A, func() vectors.Slice {
			return vectors.Slice{Request: j.Identity("r0_request")}
		})
	})
}
