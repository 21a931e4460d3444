package difftest_test

import (
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestDifftestFindsEachEdgeAndShrinksIt(t *testing.T) {
	for _, c := range []struct{ head, source, residual, counterexample string }{
		{`fn main(x: I64) -> I64`, `x +% 1`, `x +| 1`, "9223372036854775807"},
		{`fn main(x: I64) -> Bool`, `x < 123457`, `x < 123458`, "123457"},
		{`fn main(x: F64) -> F64`, `x`, `x + 0.0`, "-0.0"},
		{`fn main(x: F64) -> Bool`, `x == x`, `true`, "nan"},
		{`fn main(x: F64) -> Bool`, `x < inf`, `x == x`, "inf"},
		{`fn main(a: [F64]) -> Bool`, `len(a) >= 1`, `true`, "[]"},
		{`type T = A | B | C(I64) fn main(t: T) -> I64`, `match t { C(_) => 1, _ => 0 }`, `0`, `{"C":[0]}`},
		{`fn main(s: Text) -> Bool`, `text_equal(s, "needle")`, `false`, `["needle"]`},
		{`fn main(s: Text) -> Bool`, `utf8.ValidString(s)`, `true`, `[[`},
		{`fn main(b: Buffer<I64>) -> Buffer<I64>`, `set(b, 0, 1)`, `set(b, 0, 2)`, `[[0]]`},
		{`fn main(b: Buffer<(Bool, Text)>) -> Bool`, `b[0].0`, `let e = b[0]; false`, `[[[true,""]]]`},
		{`fn main(a: [I64]) -> I64`, `cap(take(a, 0))`, `0`, `[[0]]`},
		{`fn main() -> I64`, `raise(Panic)`, `raise(Bail, 1)`, `raises Panic, but the residual raises Bail`},
	} {
		err := inproc.Claimed(t, c.head+"{"+c.source+"}", c.head+"{"+c.residual+"}").Run("difftest.compare")
		if err == nil || !strings.Contains(err.Error(), c.counterexample) {
			t.Errorf("%s against %s: got %v, want the counterexample %s", c.source, c.residual, err, c.counterexample)
		}
	}
}

func TestDifftestDecidesNothingOfAProgramThatNeedsItsHost(t *testing.T) {
	for _, text := range []string{
		`fn main(x: I64) -> I64 { let y: I64 = foreign(1, x); y }`,
		`fn main(x: Foreign<1>) -> I64 { 0 }`,
	} {
		outputs := testenv.Must(inproc.Claimed(t, text, text).Call("difftest.compare"))(t)
		if r := testenv.Must(canon.DecodeTestReport(outputs["report"]))(t); r.Undecided != 200 {
			t.Errorf("%s: got %+v", text, r)
		}
	}
}

func TestDifftestCountsRunsThatDoNotEndApart(t *testing.T) {
	const text = `fn main(x: I64) -> I64 { if x < 0 { main(x) } else { x * x } }`
	j := inproc.Claimed(t, text, text)
	r := testenv.Must(canon.DecodeTestReport(testenv.Must(j.Call("difftest.compare"))(t)["report"]))(t)
	if r.Returned == 0 || r.Raised == 0 || r.Undecided == 0 || r.Returned+r.Raised+r.Undecided != 200 {
		t.Errorf("got %+v", r)
	}
}
