package inproc

import (
	"fmt"
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// Claimed returns a job whose residual is compiled from a text of its own, with the
// witness that equiv.derive gives for it.
func Claimed(t testing.TB, source, residual string, static ...canon.Value) Job {
	t.Helper()
	j := Compile(t, source, static...).With("residual", Compile(t, residual)["source"])
	declaration := j.Declaration(t)
	declaration.Proof.ProofSteps = 100_000
	j["declaration"] = declaration.Encode()
	if err := j.Run("equiv.derive"); err != nil {
		t.Fatal(err)
	}
	return j
}

// Filter returns the job for the example BPF interpreter on some instructions.
func Filter(t testing.TB, instructions [][4]int) Job {
	t.Helper()
	text := fmt.Appendln(nil, len(instructions))
	for _, fields := range instructions {
		text = fmt.Appendln(text, fields[0], fields[1], fields[2], fields[3])
	}
	outputs := testenv.Must(Job{"program": text}.Call("bpf.import"))(t)
	filter := testenv.Must(canon.DecodeValue(outputs["value"]))(t)
	return Compile(t, testenv.Example(t, "bpf/bpf.nx"), filter)
}

// WantRefusal ends the test unless err is a refusal with the code.
func WantRefusal(t testing.TB, err error, code diag.Code) {
	t.Helper()
	if !slices.Contains(diag.From(err).Codes(), code) {
		t.Fatalf("got %v, want a refusal with %s", err, code)
	}
}
