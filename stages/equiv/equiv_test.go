package equiv_test

import (
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/inputs"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/testgen"
)

func TestNoMutantThatBehavesDifferentlyIsProved(t *testing.T) {
	t.Parallel()
	mutants, rejected, different := 0, 0, 0
	for seed := uint64(0); mutants < 10_000; seed++ {
		x1, random := seed%2 == 0, inputs.New(seed)
		j := inproc.Generated(seed, x1)
		if x1 && j.Run("r1.specialize") != nil || !x1 && (j.R0() != nil || j.Run("equiv.derive") != nil) {
			continue
		}
		for try := range 30 {
			residual := testgen.MutateProgram(random, j["residual"])
			if residual == nil {
				continue
			}
			// The witness is the honest one, a mutant of that, or the best that can be derived.
			m := j.With("residual", residual)
			switch try % 3 {
			case 1:
				m["witness"] = testgen.MutateWitness(random, j["witness"])
			case 2:
				_ = m.Run("equiv.derive")
			}
			mutants++
			how, err := m.Differs(t, 12), m.Run("equiv.check")
			if err == nil && how != "" {
				t.Fatalf("seed %d, try %d: proved, but %s\n%s", seed, try, how, m.Show(t))
			}
			if err != nil {
				if rejected++; diag.From(err) == nil {
					t.Fatalf("seed %d, try %d: %v is no refusal", seed, try, err)
				}
			}
			if how != "" {
				different++
			}
		}
	}
	if t.Logf("%d mutants: %d behaved differently, %d were rejected", mutants, different, rejected); different < mutants/10 {
		t.Error("too few mutants behave differently")
	}
}

func TestWrongResidualsAreRejectedWithAnyHint(t *testing.T) {
	const (
		spin  = `fn spin(x: I64) -> I64 { spin(x) }`
		count = `fn main(n: I64) -> I64 { if n < 1 { 0 } else { main(n -% 1) } }`
	)
	for name, c := range map[string]struct {
		source, residual string
		code             diag.Code
	}{
		"a residual that only calls itself": {`fn main(x: I64) -> I64 { x +% 1 }`, `fn main(x: I64) -> I64 { main(x) }`, "NotEquivalent"},
		"a dropped call that never ends":    {spin + `fn main(x: I64) -> I64 { let y = spin(x); x }`, spin + `fn main(x: I64) -> I64 { x }`, "Unknown"},
		"reordered errors": {
			`fn main(a: [F64], x: I64) -> I64 { let y = x + x; let z = a[x]; y }`,
			`fn main(a: [F64], x: I64) -> I64 { let z = a[x]; let y = x + x; y }`, "NotEquivalent",
		},
		"a dropped error":              {`fn main(x: I64) -> I64 { let y = x + 1; x }`, `fn main(x: I64) -> I64 { x }`, "NotEquivalent"},
		"0.0 for -0.0":                 {`fn main(x: F64) -> F64 { -0.0 }`, `fn main(x: F64) -> F64 { 0.0 }`, "NotEquivalent"},
		"0.0 for -0.0 in a term":       {`fn main(x: F64) -> F64 { x + -0.0 }`, `fn main(x: F64) -> F64 { x + 0.0 }`, "NotEquivalent"},
		"another overflow mode":        {`fn main(x: I64) -> I64 { x +% 1 }`, `fn main(x: I64) -> I64 { x +| 1 }`, "NotEquivalent"},
		"a loop turned into recursion": {count, `fn main(n: I64) -> I64 { if n < 1 { 0 } else { let r = main(n -% 1); r } }`, "ResidualNeedsStack"},
		"another result type":          {`fn main(x: I64) -> I64 { 0 }`, `fn main(x: I64) -> F64 { 0.0 }`, "InvalidWitness"},
	} {
		t.Run(name, func(t *testing.T) {
			if err := inproc.Claimed(t, c.source, c.source).Run("equiv.check"); err != nil {
				t.Fatalf("the source itself is not proved: %v", err)
			}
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
					t.Errorf("with the hint %d it is not rejected", hint)
				}
			}
		})
	}
}

func TestWrongClaimsAreRejected(t *testing.T) {
	j := inproc.Claimed(t,
		`fn f(x: I64) -> I64 { x + 1 } fn main(k: I64, x: I64) -> I64 { f(x) }`,
		`fn f(x: I64) -> I64 { x + 1 } fn main(x: I64) -> I64 { f(x) }`, canon.I64(3))
	if err := j.Run("equiv.check"); err != nil {
		t.Fatal(err)
	}
	argument := func(claim int, p canon.Pattern) func(*canon.Witness) {
		return func(w *canon.Witness) {
			w.Claims[claim].Arguments[0], w.Patterns = uint32(len(w.Patterns)), append(w.Patterns, p)
		}
	}
	for name, change := range map[string]func(*canon.Witness){
		"a claim of another type": argument(0, canon.Pattern{Kind: canon.KnownPattern, Value: canon.F64(0)}),
		"another static value":    argument(1, canon.Pattern{Kind: canon.KnownPattern, Value: canon.I64(4)}),
		"a missing claim":         func(w *canon.Witness) { w.Claims = w.Claims[1:] },
		"a repeated claim":        func(w *canon.Witness) { w.Claims[0] = w.Claims[1] },
		"an extra claim":          func(w *canon.Witness) { w.Claims = append(w.Claims, w.Claims[1]) },
		"another source entry":    func(w *canon.Witness) { w.Claims[1].Source, w.Claims[1].Arguments = 0, w.Claims[0].Arguments },
	} {
		t.Run(name, func(t *testing.T) {
			w := testenv.Must(canon.DecodeWitness(j["witness"]))(t)
			change(w)
			inproc.WantRefusal(t, j.With("witness", w.Encode()).Run("equiv.check"), "InvalidWitness")
		})
	}
}

func TestARejectionSaysWhereTheProgramsPart(t *testing.T) {
	err := inproc.Claimed(t, `fn main(x: I64) -> I64 { if x < 0 { x } else { x + 1 } }`, `fn main(x: I64) -> I64 { if x < 0 { x } else { 7 } }`).Run("equiv.check")
	for _, part := range []string{"function[0].LetNext[0].IfElse[0]", "residual function 0", "I64Add", "returns 7"} {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%v lacks %q", err, part)
		}
	}
}
