package r0b_test

import (
	"encoding/binary"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/stages/r0a"
	"github.com/nauxflow/nauxflow/stages/r0b"
)

func TestOnlyClearedNodesAreExecuted(t *testing.T) {
	executed := 0
	for seed := range testenv.Seeds(1500) {
		j := inproc.Generated(seed, false)
		if err := j.Run("b0.certify", "r0a.admit"); err != nil {
			t.Fatal(err)
		}
		encoding, _ := canon.Unseal(j["certificate"])
		cleared := map[string]bool{}
		for judgment := range testenv.Must(canon.DecodeCertificate(encoding))(t).Judgments.All() {
			cleared[string(judgment.Node)] = judgment.Time == canon.Static && judgment.Eligibility == canon.EligiblePure
		}
		// A run that is refused for its budget has a trace too.
		trace, _ := r0b.Trace(testenv.Must(r0a.Admit(j))(t))
		for ; len(trace) > 0; executed++ {
			node := canon.Node(trace[:4+binary.BigEndian.Uint32(trace)])
			trace = trace[len(node):]
			if !cleared[string(node)] {
				t.Fatalf("seed %d: %v was executed, and is not cleared", seed, node)
			}
		}
	}
	if uint64(executed) < testenv.Seeds(10_000) {
		t.Errorf("only %d nodes were executed", executed)
	}
}
