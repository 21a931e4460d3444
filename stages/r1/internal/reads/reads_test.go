package reads_test

import (
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/stages/r1/internal/reads"
)

// improved returns the job whose residual is its own source, once a pass has been over it.
func improved(t *testing.T, text string, pass func(*core.Program, *canon.Witness)) inproc.Job {
	t.Helper()
	j := inproc.Claimed(t, text, text)
	residual, witness := j.Program(t, "residual"), testenv.Must(canon.DecodeWitness(j["witness"]))(t)
	pass(residual, witness)
	return j.With("residual", canon.EncodeProgram(residual)).With("witness", witness.Encode())
}

const guardedRead = `fn main(xs: [F64]) -> F64 {
	if len(xs) < 1 { 0.0 } else if xs[0] < 0.5 { 1.0 } else { 2.0 }
}`

func TestAReadHoistedAboveItsGuardFailsTheProof(t *testing.T) {
	if err := improved(t, guardedRead, reads.Improve).Run("equiv.check"); err != nil {
		t.Fatal(err)
	}
	inproc.WantRefusal(t, improved(t, guardedRead, reads.ImproveHoistingPastGuards).Run("equiv.check"), "UncheckedRead")
}

func TestOnlyReadsThatCannotFailLoseTheirChecks(t *testing.T) {
	const pair = `fn pair(xs: [I64]) -> I64 { xs[0] +% xs[1] }`
	for body, wantChecked := range map[string]int{
		`xs[3] +% xs[1] +% xs[3]`:                            1,
		`xs[1] +% xs[3]`:                                     2,
		`xs[1] +% xs[-1]`:                                    2,
		`if len(xs) < 2 { 0 } else { xs[1] +% xs[2] }`:       1,
		`if len(xs) < 2 { xs[0] } else { 0 }`:                1,
		`if 1 < len(xs) { xs[1] } else { xs[0] }`:            1,
		`if len(xs) >= 2 { xs[1] } else { 0 }`:               0,
		`if len(xs) == 2 { xs[1] } else { xs[1] }`:           1,
		`take(xs, 2)[1] +% take(xs, 2)[2]`:                   1,
		`xs[1] +% pair(xs)`:                                  1,
		`xs[0] +% pair(xs)`:                                  2,
		`if len(xs) >= 2 { pair(xs) } else { pair(xs) }`:     2,
		`let unused = xs[2]; let also = xs[1]; len(xs) -% 1`: 1,
	} {
		text := "fn main(xs: [I64]) -> I64 { " + body + " }"
		if strings.Contains(body, "pair") {
			text += pair
		}
		j := improved(t, text, reads.Improve)
		if err := j.Run("equiv.check"); err != nil {
			t.Errorf("%s: %v", body, err)
		}
		checked := 0
		for _, f := range j.Program(t, "residual").Functions {
			for n := range f.Nodes() {
				if n.Kind == core.RValueNode && n.Let.Value.Primitive == core.ArrayGetI64 {
					checked++
				}
			}
		}
		if checked != wantChecked {
			t.Errorf("%s has %d checked reads, want %d", body, checked, wantChecked)
		}
	}
}

func TestAChoiceAmongConstantsHasItsLetsHoisted(t *testing.T) {
	j := improved(t, `fn main(xs: [F64]) -> F64 {
		if xs[2] < 0.0 { if xs[0] < 1.0 { 1.0 } else { 2.0 } } else if xs[1] < 1.0 { 3.0 } else { 4.0 }
	}`, reads.Improve)
	if err := j.Run("equiv.check"); err != nil {
		t.Fatal(err)
	}
	for _, arm := range j.Program(t, "residual").Functions[0].Body.Exit.Arms {
		if len(arm.Body.Lets) > 0 {
			t.Errorf("an arm still has Lets\n%s", j.Show(t))
		}
	}
}
