package lightgbm

import (
	"fmt"
	"iter"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/nauxflow/nauxflow/internal/lightgbm/model"
)

// The proof shows that the generated code does what Evaluate does with these tables. It cannot show
// that the tables are the model's. So nauxflow calls the methods here in each run, before it writes anything.

// NauxflowCheck compares the generated function with a plain walk of the model's trees.
func (f *Forest) NauxflowCheck(generated any) error {
	predict, ok := generated.(func(row, out []float64) error)
	if !ok {
		return fmt.Errorf("the generated function is a %T", generated)
	}
	m := f.model()
	scores, want, got := make([]float64, m.Classes), make([]float64, m.Classes), make([]float64, m.Classes)
	for row := range trialRows(m, trialCount(m)) {
		m.Scores(row, scores)
		f.transform.apply(scores, want)
		if err := predict(row, got); err != nil {
			return err
		}
		for class := range want {
			bothNaN := math.IsNaN(got[class]) && math.IsNaN(want[class])
			if math.Float64bits(got[class]) != math.Float64bits(want[class]) && !bothNaN {
				return fmt.Errorf("class %d is %v, where a walk of the trees gives %v, for the row %v",
					class, got[class], want[class], row)
			}
		}
	}
	return nil
}

// NauxflowInputs gives arguments on which to compare the generated function with Evaluate.
// Few of those that nauxflow makes up have the right lengths.
func (f *Forest) NauxflowInputs() [][]any {
	const rows, values = 200, 100_000
	var inputs [][]any
	for row := range trialRows(f.model(), min(rows, values/f.features)) {
		inputs = append(inputs, []any{slices.Clone(row), make([]float64, len(f.classes))})
	}
	return inputs
}

func (f *Forest) model() *model.Model { return f.source.Load().model }

// trialCount keeps the comparison to about a second.
func trialCount(m *model.Model) int {
	const work, fewest, most = 40_000_000, 200, 20_000
	steps := m.Classes
	for i := range m.Trees {
		steps += 2 * bits.Len(uint(len(m.Trees[i].Leaves)))
	}
	return min(max(work/steps, fewest), most)
}

// unusual are values that LightGBM treats in a way of their own.
var unusual = []float64{
	math.NaN(), 0, negativeZero, model.Tiny, -model.Tiny, nextUp(model.Tiny), -nextUp(model.Tiny),
	math.Inf(1), math.Inf(-1), -1, -0.5, 1 << 31, math.MaxFloat64,
}

// trialRows yields one slice again and again. Each time, a few trees steer it down a random path,
// with each value on the way at or beside that split's threshold. The trees take turns.
func trialRows(m *model.Model, count int) iter.Seq[[]float64] {
	const treesPerRow = 4
	return func(yield func([]float64) bool) {
		random, row := rand.New(rand.NewPCG(1, 2)), make([]float64, m.Features)
		order := random.Perm(len(m.Trees))
		for i := range count {
			for j := range min(treesPerRow, len(order)) {
				steer(row, &m.Trees[order[(i*treesPerRow+j)%len(order)]], random)
			}
			if !yield(row) {
				return
			}
		}
	}
}

func steer(row []float64, tree *model.Tree, random *rand.Rand) {
	var path []*model.Split
	node := tree.Root()
	for node >= 0 {
		split := &tree.Splits[node]
		before, x := row[split.Feature], valueBeside(split, random)
		// Keep the old value if the new one would leave the path so far. In a very deep tree, look only so far back.
		const lookBack = 64
		for _, earlier := range path[max(0, len(path)-lookBack):] {
			if earlier.Feature == split.Feature && earlier.GoesLeft(x) != earlier.GoesLeft(before) {
				x = before
			}
		}
		row[split.Feature], path = x, append(path, split)
		node = split.Right
		if split.GoesLeft(x) {
			node = split.Left
		}
	}
	if tree.Formulas != nil {
		// Infinities and NaNs would soon hide all else that linear leaves do.
		for _, feature := range tree.Formulas[^node].Features {
			isOrdinary := math.Abs(row[feature]) < 1e30 && row[feature] != 0
			if !isOrdinary && random.IntN(8) > 0 {
				row[feature] = random.NormFloat64()
			}
		}
	}
}

func valueBeside(split *model.Split, random *rand.Rand) float64 {
	if random.IntN(12) == 0 {
		return unusual[random.IntN(len(unusual))]
	}
	x := split.Threshold
	if split.Decision.Has(model.Categorical) {
		x = float64(someCategory(split.Set, random) + random.IntN(2))
	}
	return math.Nextafter(x, []float64{math.Inf(-1), x, math.Inf(1)}[random.IntN(3)])
}

// someCategory returns one that is in a set, or 0 if the set is empty.
func someCategory(set []uint32, random *rand.Rand) int {
	start, turn := random.IntN(len(set)+1), random.IntN(32)
	for i := range set {
		at := (start + i) % len(set)
		if set[at] != 0 {
			return 32*at + (turn+bits.TrailingZeros32(bits.RotateLeft32(set[at], -turn)))%32
		}
	}
	return 0
}
