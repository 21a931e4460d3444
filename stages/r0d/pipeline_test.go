package r0d_test

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// eachAdmitted gives the generated programs that R0 admits, which must be most of them.
func eachAdmitted(t *testing.T, seeds uint64, test func(seed uint64, j inproc.Job)) {
	expected := []diag.Code{"StepBudgetExceeded", "FrameBudgetExceeded", "UnsupportedLiveStaticValue"}
	admitted := uint64(0)
	for seed := range seeds {
		j := inproc.Generated(seed, false)
		switch err := j.R0(); {
		case err == nil:
			admitted++
			test(seed, j)
		case !slices.Contains(expected, diag.From(err)[0].Code):
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
	if admitted < seeds*3/4 {
		t.Fatalf("only %d of %d programs were admitted", admitted, seeds)
	}
}

func TestR0ResidualsAgreeWithTheirSourcesAndAreProved(t *testing.T) {
	t.Parallel()
	eachAdmitted(t, testenv.Seeds(1500), func(seed uint64, j inproc.Job) {
		if how := j.Differs(t, 20); how != "" {
			t.Fatalf("seed %d: %s\n%s", seed, how, j.Show(t))
		}
		if err := j.Run("equiv.derive", "equiv.check"); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, j.Show(t))
		}
	})
}

func TestEachBudgetPassesAtItsUseAndFailsOneBelow(t *testing.T) {
	t.Parallel()
	failed := map[diag.Code]int{}
	eachAdmitted(t, 300, func(seed uint64, j inproc.Job) {
		encoding, _ := canon.Unseal(j["certificate"])
		b0 := testenv.Must(canon.DecodeCertificate(encoding))(t).Used
		encoding, _ = canon.Unseal(j["evidence"])
		e := testenv.Must(canon.DecodeEvidence(encoding))(t)
		d := testenv.Must(canon.DecodeDeclaration(j["declaration"]))(t)
		d.R0 = canon.R0Budget{Steps: e.Steps, ResidualNodes: e.ResidualNodes, ResidualBytes: e.ResidualBytes}
		for _, slot := range d.Slots {
			if slot.Static != nil {
				nodes, elements := canon.Measure(slot.Static)
				d.R0.StaticValueNodes += nodes
				d.R0.StaticArrayElements += elements
			}
		}
		iterations := uint64(b0.Iterations)
		budgets := map[diag.Code]*uint64{
			"NodeBudgetExceeded":         &b0.Nodes,
			"CallEdgeBudgetExceeded":     &b0.CallEdges,
			"FixpointBudgetExceeded":     &iterations,
			"StaticValueBudgetExceeded":  &d.R0.StaticValueNodes,
			"StaticArrayBudgetExceeded":  &d.R0.StaticArrayElements,
			"StepBudgetExceeded":         &d.R0.Steps,
			"ResidualNodeBudgetExceeded": &d.R0.ResidualNodes,
			"ResidualByteBudgetExceeded": &d.R0.ResidualBytes,
		}
		run := func() (inproc.Job, error) {
			b0.Iterations = uint32(iterations)
			j := inproc.NewJob(j["source"], d, b0)
			return j, j.R0()
		}
		for _, budget := range budgets {
			*budget = max(*budget, 1)
		}
		if _, err := run(); err != nil {
			t.Fatalf("seed %d, with every budget at its use: %v", seed, err)
		}
		for code, budget := range budgets {
			*budget--
			if *budget > 0 {
				short, err := run()
				inproc.WantRefusal(t, err, code)
				if short["residual"] != nil {
					t.Fatalf("seed %d: %s left a residual", seed, code)
				}
				failed[code]++
			}
			*budget++
		}
	})
	if len(failed) != 8 {
		t.Errorf("only these budgets were tried: %v", failed)
	}
}

func TestFlippingAnyByteOfABundleGetsItRejected(t *testing.T) {
	t.Parallel()
	j := inproc.Compile(t, `type O = No | Yes(F64)
		fn twice(n: I64) -> I64 { n *% 2 }
		fn main(o: O, n: I64, x: I64) -> I64 { match o { No => x, Yes(_) => twice(n) + x } }`, nil, canon.I64(4))
	if err := j.R0(); err != nil {
		t.Fatal(err)
	}
	for _, name := range slices.Sorted(maps.Keys(j.Inputs("r0d.validate"))) {
		for i := range j[name] {
			for _, bits := range []byte{0x01, 0x80, 0xff} {
				changed := bytes.Clone(j[name])
				changed[i] ^= bits
				if diag.From(j.With(name, changed).Run("r0d.validate")) == nil {
					t.Fatalf("%s with byte %d changed by %#x is not rejected", name, i, bits)
				}
			}
		}
	}
}
