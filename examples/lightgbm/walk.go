package lightgbm

import (
	"math"

	"github.com/nauxflow/nauxflow/internal/lightgbm/model"
)

// lanes is how many trees are walked side by side, so that each one's loads hide the others'.
const lanes = 4

// walkedTrees are the trees that have no masks. A node is an index of links and of the forest's values.
// Its value is the least that goes right, or the number of its set of categories, or that of a leaf.
type walkedTrees struct {
	// roots has a multiple of lanes for each run of trees, made up with trees that add nothing.
	roots []int
	links []link
	// Set n of the categories that go left is sets[setStarts[n]:setStarts[n+1]], eight to a byte.
	setStarts []int
	sets      []byte
	// A test that no node needs is left out of the specialized walk.
	anyFlipsZero, anyCategorical bool
}

// A link has a node's left child, its feature and some flags. The right child follows the left.
// A leaf is its own left child.
type link int64

// The positions of a link's parts.
const (
	isSplitBit = iota
	nanGoesRightBit
	// flipsZeroBit says that zero goes the other way than the node's value would send it.
	flipsZeroBit
	isCategoricalBit
	featureShift
	childShift = 32
)

func (l link) bit(position int) int { return int(l >> position & 1) }
func (l link) feature() int         { return int(l & (1<<childShift - 1) >> featureShift) }
func (l link) child() int           { return int(l >> childShift) }

// addWalked adds a run of trees to a score.
func (f *Forest) addWalked(score float64, from, to int, row []float64) float64 {
	roots := f.walked.roots
	for i := from; i < to; i += lanes {
		a, b, c, d := roots[i], roots[i+1], roots[i+2], roots[i+3]
		for {
			before := a + b + c + d
			a, b, c, d = f.step(a, row), f.step(b, row), f.step(c, row), f.step(d, row)
			// A child comes after its parent, so the sum grows until all four are leaves.
			if a+b+c+d == before {
				break
			}
		}
		score += f.leafValue(a, row)
		score += f.leafValue(b, row)
		score += f.leafValue(c, row)
		score += f.leafValue(d, row)
	}
	return score
}

// step returns the child that a row goes to.
func (f *Forest) step(node int, row []float64) int {
	w := &f.walked
	link, value := w.links[node], f.values[node]
	x := row[link.feature()]
	if w.anyCategorical && link.bit(isCategoricalBit) == 1 {
		return w.stepByCategory(link.child(), int(value), x)
	}
	right := oneIf(x >= value)&link.bit(isSplitBit) | oneIf(math.IsNaN(x))&link.bit(nanGoesRightBit)
	if w.anyFlipsZero {
		right ^= oneIf(math.Abs(x) <= model.Tiny) & link.bit(flipsZeroBit)
	}
	return link.child() + right
}

func (w *walkedTrees) stepByCategory(left, set int, x float64) int {
	start, end := w.setStarts[set], w.setStarts[set+1]
	if x > -1 && x < float64(8*(end-start)) {
		category := int(x)
		isInSet := int(w.sets[start+category>>3]>>(category&7)) & 1
		return left + 1 - isInSet
	}
	return left + 1
}

// formulas are the leaves of linear trees. If there are any, there is one for each of the forest's
// values. Formula n has the features and coefficients from starts[n] up to starts[n+1].
type formulas struct {
	constants    []float64
	starts       []int
	features     []int
	coefficients []float64
}

func (f *Forest) leafValue(leaf int, row []float64) float64 {
	if len(f.formulas.constants) == 0 {
		return f.values[leaf]
	}
	return f.formulaValue(leaf, row)
}

func (f *Forest) formulaValue(leaf int, row []float64) float64 {
	all := &f.formulas
	sum := all.constants[leaf]
	for i, end := all.starts[leaf], all.starts[leaf+1]; i < end; i++ {
		x := row[all.features[i]]
		if math.IsNaN(x) {
			return f.values[leaf]
		}
		// The conversion keeps Go from fusing the multiplication with the addition.
		sum += float64(all.coefficients[i] * model.Rounded(x))
	}
	return sum
}
