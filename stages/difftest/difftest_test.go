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
	} {
		err := inproc.Claimed(t, c.head+"{"+c.source+"}", c.head+"{"+c.residual+"}").Run("difftest.compare")
		if err == nil || !strings.Contains(err.Error(), c.counterexample) {
			t.Errorf("%s against %s: got %v, want the counterexample %s", c.source, c.residual, err, c.counterexample)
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
