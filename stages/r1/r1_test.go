package r1_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// proved specializes a job, proves it, and returns the residual.
func proved(t *testing.T, j inproc.Job) *core.Program {
	t.Helper()
	if err := j.Run("r1.specialize", "equiv.check"); err != nil {
		t.Fatal(err)
	}
	if how := j.Differs(t, 50); how != "" {
		t.Fatal(how)
	}
	return testenv.Must(canon.DecodeProgram(j["residual"]))(t)
}

func count(p *core.Program, match func(core.Node) bool) (n int) {
	for _, f := range p.Functions {
		for node := range f.Nodes() {
			if match(node) {
				n++
			}
		}
	}
	return n
}

func isBranch(n core.Node) bool {
	return n.Kind == core.TermNode && n.Exit != nil && len(n.Exit.Arms) > 0
}

func TestAStaticLoopUnderAnUnknownBranchUnrolls(t *testing.T) {
	p := proved(t, inproc.Compile(t, `
		fn repeat(n: I64, x: I64) -> I64 { if n < 1 { x } else { repeat(n - 1, x *% 3) } }
		fn main(n: I64, flag: Bool, x: I64) -> I64 { if flag { repeat(n, x) } else { x } }`, canon.I64(5)))
	products := count(p, func(n core.Node) bool {
		return n.Kind == core.RValueNode && n.Let.Value.Primitive == core.I64MulWrapping
	})
	if len(p.Functions) != 1 || count(p, isBranch) != 1 || products != 5 {
		t.Errorf("got %d functions, %d branches and %d products", len(p.Functions), count(p, isBranch), products)
	}
}

func TestR1RefusalsNameTheCause(t *testing.T) {
	for code, text := range map[diag.Code]string{
		"UnknownStaticArgument": `fn go(static pc: I64, x: I64) -> I64 { if pc < 1 { x } else { go(x, x) } } fn main(x: I64) -> I64 { go(1, x) }`,
		"StepBudgetExceeded":    `fn go(n: I64) -> I64 { go(n +% 1) } fn main(x: I64) -> I64 { go(0) }`,
		"VariantBudgetExceeded": `fn go(static n: I64, x: I64) -> I64 { if x < n { n } else { go(n +% 1, x) } } fn main(x: I64) -> I64 { go(0, x) }`,
	} {
		err := inproc.Compile(t, text).Run("r1.specialize")
		if inproc.WantRefusal(t, err, code); !strings.Contains(err.Error(), "function[0].local[0]") {
			t.Errorf("%v does not name the parameter", err)
		}
	}
}

// Each shape, at twice the size, must give at most a little over twice the residual.
func TestResidualsGrowLinearly(t *testing.T) {
	const ldb, ldw, jeq, add, jump, st, ldxm, addx, retk, reta = 0x30, 0x20, 0x15, 0x04, 0x05, 0x02, 0x61, 0x0c, 0x06, 0x16
	repeat := func(n int, part func(i int) [][4]int) (all [][4]int) {
		for i := range n {
			all = append(all, part(i)...)
		}
		return all
	}
	for name, shape := range map[string]struct {
		size    int
		program func(n int) [][4]int
	}{
		"chained diamonds": {14, func(n int) [][4]int {
			return slices.Concat([][4]int{{ldb, 0, 0, 0}}, repeat(n, func(i int) [][4]int {
				return [][4]int{{jeq, 0, 2, i}, {add, 0, 0, 3}, {jump, 0, 0, 1}, {add, 0, 0, 5}}
			}), [][4]int{{reta}})
		}},
		"twelve scratch words that differ by path": {72, func(n int) [][4]int {
			return slices.Concat(repeat(n, func(i int) [][4]int {
				return [][4]int{{ldb, 0, 0, i % 4}, {jeq, 0, 2, 1}, {0x00, 0, 0, i + 1}, {st, 0, 0, i % 12}}
			}), repeat(n, func(i int) [][4]int { return [][4]int{{ldxm, 0, 0, i % 12}, {addx}} }), [][4]int{{reta}})
		}},
		"a blocklist": {400, func(n int) [][4]int {
			return slices.Concat([][4]int{{ldw, 0, 0, 2}}, repeat(n, func(i int) [][4]int {
				return [][4]int{{jeq, 0, 1, 0x0a000000 + i}, {retk}}
			}), [][4]int{{retk, 0, 0, 1}})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			half, whole := proved(t, inproc.Filter(t, shape.program(shape.size/2))).NodeCount(), proved(t, inproc.Filter(t, shape.program(shape.size))).NodeCount()
			if t.Logf("%d and %d nodes", half, whole); whole > half*5/2 {
				t.Error("that is more than linear")
			}
		})
	}
}
