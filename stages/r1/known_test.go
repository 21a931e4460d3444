package r1_test

import (
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// These tests have no marks: each shows one rule for what stays known.

func TestAStaticLoopUnderAnUnknownBranchUnrolls(t *testing.T) {
	j := inproc.Compile(t, `
		fn repeat(n: I64, x: I64) -> I64 { if n < 1 { x } else { repeat(n - 1, x *% 3) } }
		fn main(n: I64, flag: Bool, x: I64) -> I64 { if flag { repeat(n, x) } else { x } }`, canon.I64(5))
	proved(t, j)
	wantCount(t, j, "branches", isBranch, 1)
	wantCount(t, j, "products", applies(core.I64MulWrapping), 5)
}

func TestALoopOnTheInputStaysALoop(t *testing.T) {
	j := inproc.Compile(t, `
		fn sum(scale: I64, xs: [I64], i: I64, total: I64) -> I64 {
			if i == len(xs) { total } else { sum(scale, xs, i + 1, total +% xs[i] *% (scale / 2)) }
		}
		fn main(scale: I64, xs: [I64]) -> I64 { sum(scale, xs, 0, 0) }`, canon.I64(14))
	proved(t, j)
	wantCount(t, j, "products", applies(core.I64MulWrapping), 1)
	wantCount(t, j, "divisions", applies(core.I64Div), 0)
}

func TestWhatIsTheSameOnBothArmsSurvivesTheJoin(t *testing.T) {
	j := inproc.Compile(t, `
		fn main(x: I64) -> I64 {
			let (divisor, y) = if x < 0 { (12, 0 -% x) } else { (12, x) };
			y *% (divisor / 4)
		}`)
	proved(t, j)
	wantCount(t, j, "divisions", applies(core.I64Div), 0)
}

func TestAChosenPositionIsSpecializedForEachChoice(t *testing.T) {
	for name, choice := range map[string]string{
		"by a branch":              `if x < 0 { 1 } else { 2 }`,
		"by a callee":              `choose(x)`,
		"by a callee with a loop":  `search(x, 0)`,
		"by a callee that recurs":  `descend(0, x)`,
		"through two more callees": `choose(choose(x) *% x) + choose(x) - 1`,
	} {
		t.Run(name, func(t *testing.T) {
			j := inproc.Compile(t, `
				const LIMITS = [5, 50, 500];
				fn choose(x: I64) -> I64 { if x < 0 { 1 } else { 2 } }
				fn search(x: I64, i: I64) -> I64 {
					if i == len(LIMITS) { i } else if x < LIMITS[i] { i } else { search(x, i + 1) }
				}
				fn descend(i: I64, x: I64) -> I64 {
					if i == len(LIMITS) { 0 } else if x < LIMITS[i] { 0 } else { 1 + descend(i + 1, x) }
				}
				fn main(table: [I64], x: I64) -> I64 { table[`+choice+`] *% x }`, canon.ArrayI64{10, 20, 30, 40})
			proved(t, j)
			wantCount(t, j, "tables", isConstant, 0)
		})
	}
}

// machineCode sums 1 to n in a loop, then calls one routine from two places.
var machineCode = canon.ArrayI64{
	1, 0, 5, 22, 1, 1, 1, 0, 3, 0, 2, 1, 1, 0, 0, -1, 3, 0, 2, 0, 4, 0,
	6, 30, 6, 30, 1, 1, 8, 0,
	1, 1, 5, 42, 1, 1, 1, 1, 3, 0, 2, 1, 7, 0,
}

func TestAStackMachineLeavesNoArrayAndNoDispatch(t *testing.T) {
	j := inproc.Compile(t, string(testenv.Read(t, "testdata", "machine.nx")), machineCode)
	residual := proved(t, j)
	wantCount(t, j, "tables", isConstant, 0)
	wantCount(t, j, "buffers", holdsBuffer, 0)
	if branches := count(residual, isBranch); branches > 4 {
		t.Errorf("the code has three tests to make, and the residual has %d branches\n%s", branches, j.Show(t))
	}
	outcome := testenv.Must(testenv.Must(core.NewInterpreter(residual))(t).Run([]core.Value{core.I64Value(10)}, 1e6))(t)
	if outcome.Value != core.I64Value(4*55) {
		t.Errorf("got %v, want 220", outcome)
	}
}

func TestABufferAtAnUnknownIndexGoesToMemory(t *testing.T) {
	j := inproc.Compile(t, `
		fn tally(xs: [Byte], i: I64, counts: Buffer<I64>) -> I64 {
			if i == len(xs) { counts[0] *% counts[3] } else {
				let at = xs[i] & 3;
				let more = counts[at] + 1;
				tally(xs, i + 1, set(counts, at, more))
			}
		}
		fn main(xs: [Byte]) -> I64 { tally(xs, 0, set(make(4, 0), 3, 7)) }`)
	proved(t, j)
	isMake := func(n core.Node) bool { return n.Kind == core.RValueNode && n.Let.Value.Operation == core.OpMake }
	wantCount(t, j, "buffers made", isMake, 1)
}

func TestALoopThatFillsALargeBufferStaysALoop(t *testing.T) {
	j := inproc.Compile(t, `
		fn fill(xs: [I64], i: I64, copy: Buffer<I64>) -> I64 {
			if i == len(xs) { copy[0] +% copy[1] } else { fill(xs, i + 1, set(copy, i, xs[i])) }
		}
		fn main(other: [I64], xs: [I64]) -> I64 { fill(xs, 0, make(1000, len(other))) }`, make(canon.ArrayI64, 5000))
	if nodes := proved(t, j).NodeCount(); nodes > 100 {
		t.Errorf("the residual has %d nodes", nodes)
	}
}

func TestUnusedOpcodesDoNotMatter(t *testing.T) {
	code := canon.ArrayI64{2, 1, 2, 0, 6, 5, 26, 2, 2, 2, 1, 2, 1, 8, 1, 3, 2, 2, 1, 0, 1, 1, 3, 1, 4, 0, 2, 2, 7}
	marked := inproc.Compile(t, string(testenv.Read(t, "testdata", "call-and-return.nx")), code)
	for _, j := range []inproc.Job{marked, withoutMarks(t, marked)} {
		proved(t, j)
		wantCount(t, j, "tables", isConstant, 0)
		wantCount(t, j, "branches", isBranch, 1)
		wantCount(t, j, "products", applies(core.I64MulWrapping), 1)
	}
}

func glob(t *testing.T, pattern string) inproc.Job {
	t.Helper()
	return inproc.Compile(t, string(testenv.Read(t, "testdata", "glob.nx")), canon.ArrayByte(pattern))
}

func TestAMatcherLeavesNoReadOfItsPattern(t *testing.T) {
	for _, pattern := range []string{"a*.log", "", "*", "**?*", "logs/*/app-??-*.log"} {
		j := glob(t, pattern)
		proved(t, j)
		wantCount(t, j, "tables", isConstant, 0)
	}
}

func lookupsOf(t *testing.T, j inproc.Job) (all []canon.R1Lookup) {
	t.Helper()
	for _, f := range reportOf(t, j).Functions {
		all = append(all, f.Lookups...)
	}
	return all
}

func TestATableThatTheInputIndexesStaysAndIsReported(t *testing.T) {
	j := inproc.Compile(t, `
		fn scan(next: [I64], s: [Byte], i: I64, state: I64) -> I64 {
			if i == len(s) { state } else { scan(next, s, i + 1, next[state * 2 + (s[i] & 1)]) }
		}
		fn main(next: [I64], s: [Byte]) -> I64 { scan(next, s, 0, 0) }`, canon.ArrayI64{0, 1, 2, 0, 1, 2})
	proved(t, j)
	wantCount(t, j, "tables", isConstant, 1)
	if lookups := lookupsOf(t, j); len(lookups) != 1 || lookups[0].TooManyValues {
		t.Errorf("the report has the lookups %+v", lookups)
	}
}

func TestTooManyValuesFallBackToATable(t *testing.T) {
	j := inproc.Compile(t, `
		fn sum(weights: [I64], xs: [I64], i: I64, total: I64) -> I64 {
			if i == len(xs) { total } else { sum(weights, xs, i + 1, total +% weights[i & 3] *% xs[i]) }
		}
		fn main(weights: [I64], xs: [I64]) -> I64 { sum(weights, xs, 0, 0) }`, canon.ArrayI64{3, 1, 4, 1})
	proved(t, j)
	wantCount(t, j, "tables", isConstant, 1)
	if lookups := lookupsOf(t, j); len(lookups) != 1 || !lookups[0].TooManyValues || lookups[0].Position != 2 {
		t.Errorf("the report has the lookups %+v, and should blame i", lookups)
	}
}

func TestAResidualPastItsBudgetFallsBackToATable(t *testing.T) {
	j := withDeclaration(t, inproc.Filter(t, blocklist(2000)), func(d *canon.Declaration) {
		d.R0.ResidualNodes = 8000
	})
	proved(t, j)
	if len(lookupsOf(t, j)) == 0 {
		t.Error("the report has no lookup")
	}
}

func TestLoopsThatWouldNotEndAreLeftAsLoops(t *testing.T) {
	for name, text := range map[string]string{
		"one that keeps operations": `fn go(n: I64, x: I64) -> I64 { go(n +% 1, x + n) }
			fn main(x: I64) -> I64 { go(0, x) }`,
		"one that keeps none, under a branch": `fn go(n: I64) -> I64 { go(n +% 1) }
			fn main(x: I64) -> I64 { if x == 123456 { go(0) } else { x } }`,
		"a recursion under a branch": `fn go(n: I64, x: I64) -> I64 { x +% go(n +% 1, x) }
			fn main(x: I64) -> I64 { if x == 123456 { go(0, x) } else { x } }`,
	} {
		t.Run(name, func(t *testing.T) {
			if err := inproc.Compile(t, text).Run("r1.specialize", "equiv.check"); err != nil {
				t.Error(err)
			}
		})
	}
}
