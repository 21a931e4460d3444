package equiv_test

import (
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// The checker's rules are tested one by one in internal/checker.

func TestEveryInputIsCheckedBeforeTheProof(t *testing.T) {
	const text = `fn main(x: I64) -> I64 { x + 1 }`
	j := inproc.Claimed(t, text, text)
	testenv.Check(t, j.Run("equiv.check"))

	illTyped := j.Program(t, "residual")
	illTyped.Functions[0].Result = core.F64
	noSlots, fewNodes := j.Declaration(t), j.Declaration(t)
	noSlots.Slots = nil
	fewNodes.R0.ResidualNodes = 1
	for _, c := range []struct {
		input    string
		content  []byte
		code     diag.Code
		artifact string
	}{
		{"source", canon.EncodeProgram(illTyped), core.TypeMismatch, "source"},
		{"residual", canon.EncodeProgram(illTyped), core.TypeMismatch, "residual"},
		{"declaration", noSlots.Encode(), "EntrySlotArity", "declaration"},
		{"declaration", fewNodes.Encode(), "ResidualNodeBudgetExceeded", "residual"},
		{"witness", []byte("no witness"), canon.Malformed, "equiv.witness"},
	} {
		err := j.With(c.input, c.content).Run("equiv.check")
		inproc.WantRefusal(t, err, c.code)
		if got := diag.From(err)[0].Place.Artifact; got != c.artifact {
			t.Errorf("%v is in %s, want %s", err, got, c.artifact)
		}
	}
	inproc.WantRefusal(t, j.With("residual", canon.EncodeProgram(illTyped)).Run("equiv.derive"), core.TypeMismatch)
}

func TestWrongResidualsAreRejectedWithAnyHint(t *testing.T) {
	const (
		spin = `fn spin(x: I64) -> I64 { spin(x) }`
		main = `fn main(x: I64) -> I64 `
	)
	for _, c := range []struct {
		source, residual string
		code             diag.Code
	}{
		{main + `{ x +% 1 }`, main + `{ main(x) }`, "NotEquivalent"},
		{spin + main + `{ let y = spin(x); x }`, spin + main + `{ x }`, "Unknown"},
		{
			main + `{ if x < 1 { 0 } else { main(x -% 1) } }`,
			main + `{ if x < 1 { 0 } else { let r = main(x -% 1); r } }`, "ResidualNeedsStack",
		},
	} {
		testenv.Check(t, inproc.Claimed(t, c.source, c.source).Run("equiv.check"))
		j := inproc.Claimed(t, c.source, c.residual)
		inproc.WantRefusal(t, j.Run("equiv.check"), c.code)
		for _, hint := range []canon.Hint{0, 1, 2, canon.Run} {
			w := testenv.Must(canon.DecodeWitness(j["witness"]))(t)
			for _, claim := range w.Claims {
				for i := range claim.Hints {
					claim.Hints[i] = hint
				}
			}
			if diag.From(j.With("witness", w.Encode()).Run("equiv.check")) == nil {
				t.Errorf("%s is not rejected with the hint %d", c.residual, hint)
			}
		}
	}
}

func TestARejectionSaysWhereTheProgramsPart(t *testing.T) {
	err := inproc.Claimed(t,
		`fn main(x: I64) -> I64 { if x < 0 { x } else { x + 1 } }`,
		`fn main(x: I64) -> I64 { if x < 0 { x } else { 7 } }`).Run("equiv.check")
	for _, part := range []string{"function[0].LetNext[0].IfElse[0]", "residual function 0", "I64Add", "returns 7"} {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%v lacks %q", err, part)
		}
	}
}
