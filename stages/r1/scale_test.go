package r1_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// Some of BPF's opcodes.
const (
	loadNumber, loadByte, loadWord, loadScratchToX = 0x00, 0x30, 0x20, 0x61
	store, add, addX                               = 0x02, 0x04, 0x0c
	jump, jumpIfEqual, returnNumber, returnA       = 0x05, 0x15, 0x06, 0x16
)

type instructions = [][4]int

func repeat(n int, part func(i int) instructions) (all instructions) {
	for i := range n {
		all = append(all, part(i)...)
	}
	return all
}

func blocklist(n int) instructions {
	tests := repeat(n, func(i int) instructions {
		return instructions{{jumpIfEqual, 0, 1, 0x0a000000 + i}, {returnNumber}}
	})
	return slices.Concat(instructions{{loadWord, 0, 0, 2}}, tests, instructions{{returnNumber, 0, 0, 1}})
}

func chainedDiamonds(n int) instructions {
	diamonds := repeat(n, func(i int) instructions {
		return instructions{{jumpIfEqual, 0, 2, i}, {add, 0, 0, 3}, {jump, 0, 0, 1}, {add, 0, 0, 5}}
	})
	return slices.Concat(instructions{{loadByte}}, diamonds, instructions{{returnA}})
}

// scratchWords makes twelve scratch words differ by path.
func scratchWords(n int) instructions {
	stores := repeat(n, func(i int) instructions {
		return instructions{
			{loadByte, 0, 0, i % 4}, {jumpIfEqual, 0, 2, 1}, {loadNumber, 0, 0, i + 1}, {store, 0, 0, i % 12},
		}
	})
	sums := repeat(n, func(i int) instructions { return instructions{{loadScratchToX, 0, 0, i % 12}, {addX}} })
	return slices.Concat(stores, sums, instructions{{returnA}})
}

// forest returns the job for the example evaluator on trees of three splits each.
func forest(t *testing.T, trees int) inproc.Job {
	t.Helper()
	var roots, feature, left, right canon.ArrayI64
	var threshold, leaf canon.ArrayF64
	for i := range int64(trees) {
		node, firstLeaf := 3*i, -1-4*i
		roots, feature = append(roots, node), append(feature, i%5, (i+1)%5, (i+3)%5)
		left, right = append(left, node+1, firstLeaf, firstLeaf-2), append(right, node+2, firstLeaf-1, firstLeaf-3)
		threshold, leaf = append(threshold, float64(i), 1, 2), append(leaf, float64(i), 1, 2, 3)
	}
	zeros := make(canon.ArrayI64, 3*trees)
	model := canon.Tuple{
		roots, feature, zeros, threshold, left, right, leaf, zeros, zeros, canon.ArrayI64{}, canon.I64(5),
	}
	return inproc.Compile(t, testenv.Example(t, "lightgbm/lightgbm.nx"), model)
}

func taps(t *testing.T, n int) inproc.Job {
	t.Helper()
	return inproc.Compile(t, testenv.Example(t, "fir/fir.nx"), slices.Repeat(canon.ArrayF64{0.5, 0, 0.25}, n))
}

// flags returns a program in which each of n Bools is chosen by a branch, and all are used at the end.
func flags(t *testing.T, n int) inproc.Job {
	t.Helper()
	var choices, uses strings.Builder
	for i := range n {
		fmt.Fprintf(&choices, "let b%d = if xs[%[1]d] < 0 { true } else { false };\n", i)
		fmt.Fprintf(&uses, " +%% (if b%d { %[1]d } else { x })", i)
	}
	return inproc.Compile(t, fmt.Sprintf("fn main(xs: [I64], x: I64) -> I64 { %s 0 %s }", &choices, &uses))
}

func filters(instructions func(int) [][4]int) func(*testing.T, int) inproc.Job {
	return func(t *testing.T, n int) inproc.Job { return inproc.Filter(t, instructions(n)) }
}

var workloads = map[string]struct {
	size int
	job  func(t *testing.T, size int) inproc.Job
	// example is the job's source, if that is one of the examples.
	example string
}{
	"chained diamonds": {20, filters(chainedDiamonds), "bpf/bpf.nx"},
	"scratch words":    {36, filters(scratchWords), "bpf/bpf.nx"},
	"a blocklist":      {100, filters(blocklist), "bpf/bpf.nx"},
	"many trees":       {100, forest, "lightgbm/lightgbm.nx"},
	"many taps":        {400, taps, "fir/fir.nx"},
	"many stars":       {20, func(t *testing.T, n int) inproc.Job { return glob(t, strings.Repeat("ab*", n)) }, ""},
}

func TestTenTimesTheDataCostsAtMostTwelveTimesTheWork(t *testing.T) {
	for name, w := range workloads {
		t.Run(name, func(t *testing.T) {
			// Matching many stars takes too long to try, so the proof has to do.
			costs := func(size int) [3]uint64 {
				j := w.job(t, size)
				if err := j.Run("r1.specialize", "equiv.check"); err != nil {
					t.Fatal(err)
				}
				wantCount(t, j, "tables", isConstant, 0)
				verdict := testenv.Must(canon.DecodeVerdict(j["verdict"]))(t)
				return [3]uint64{uint64(j.Program(t, "residual").NodeCount()), reportOf(t, j).Steps, verdict.Steps}
			}
			small, large := costs(w.size), costs(10*w.size)
			for i, what := range []string{"nodes", "specialization steps", "proof steps"} {
				if large[i] > 12*small[i] {
					t.Errorf("the %s grew from %d to %d", what, small[i], large[i])
				}
			}
		})
	}
}

// withMarks marks the parameters that say where an example is in its static data.
func withMarks(t *testing.T, j inproc.Job, example string) inproc.Job {
	t.Helper()
	position := regexp.MustCompile(`(?m)^(fn \w+\([^,]*, )((pc|tree|node|i): I64)`)
	text := position.ReplaceAllString(testenv.Example(t, example), "${1}static $2")
	marks := testenv.Must(syntax.Compile(example, text, ""))(t).Marks
	if len(marks) == 0 {
		t.Fatalf("%s has nothing to mark", example)
	}
	return withDeclaration(t, j, func(d *canon.Declaration) { d.Marks = marks })
}

func TestMarksWouldSaveTheExamplesUnderATenth(t *testing.T) {
	for name, w := range workloads {
		if w.example == "" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			j := w.job(t, w.size)
			unmarked, marked := proved(t, j).NodeCount(), proved(t, withMarks(t, j, w.example)).NodeCount()
			if unmarked > marked*11/10 {
				t.Errorf("the residual has %d nodes with marks, and %d without", marked, unmarked)
			}
		})
	}
}

func TestBoolsThatBranchesChooseDoNotMultiply(t *testing.T) {
	few, many := proved(t, flags(t, 12)).NodeCount(), proved(t, flags(t, 24)).NodeCount()
	if many > 5*few {
		t.Errorf("12 Bools give %d nodes, and 24 give %d", few, many)
	}
}

func TestALongRunIsCutIntoSmallFunctions(t *testing.T) {
	for _, f := range proved(t, taps(t, 2000)).Functions {
		if len(f.Body.Lets) > 1100 {
			t.Errorf("function %d has %d Lets", f.ID, len(f.Body.Lets))
		}
	}
}
