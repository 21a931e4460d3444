// Package model reads LightGBM's model.txt, and scores a row by walking its trees in the
// plainest way. The plugin lightgbm and the evaluator in examples/lightgbm both start from it.
//
// The plugin trusts it. It is right because it keeps each number as the file has it, and refuses a model that is cut
// short or that uses something which it cannot score.
package model

import "math"

// A Model is what model.txt says.
type Model struct {
	// Objective is the text of that line, such as "binary sigmoid:1". It is empty for a custom objective.
	Objective string
	// Classes is how many scores a row gets. Tree i adds to the score i % Classes.
	Classes  int
	Features int
	// Averaged says that this is a random forest, which predicts from the mean of its trees.
	Averaged bool
	Trees    []Tree

	header *section
	// pandas is the JSON that LightGBM's Python package adds to the file.
	pandas string
}

// A Tree has one more leaf than it has splits. A node n is Splits[n], or if n is negative, Leaves[^n].
type Tree struct {
	Splits []Split
	Leaves []float64
	// Formulas has one element for each leaf of a linear tree, and is nil for any other.
	Formulas []Formula
	// Sets holds the categories of its categorical splits end to end, 32 to a word.
	Sets []uint32

	// LinearLine is the line that says whether the tree is linear.
	LinearLine int
}

// A Split sends a row to the node Left or the node Right.
type Split struct {
	Feature     int
	Decision    Decision
	Threshold   float64
	Left, Right int
	// Set is the part of its tree's Sets, from SetStart, with the categories that go left.
	Set      []uint32
	SetStart int
}

// A Decision is LightGBM's decision_type.
type Decision uint8

// The bits of a Decision. If neither of the last two is set, no value is missing.
const (
	Categorical Decision = 1 << iota
	MissingGoesLeft
	ZeroIsMissing
	NaNIsMissing
)

// Has reports whether a bit is set.
func (d Decision) Has(bit Decision) bool { return d&bit != 0 }

// A Formula is what a leaf of a linear tree gives: Constant, plus each feature times its coefficient.
type Formula struct {
	Constant     float64
	Features     []int
	Coefficients []float64
}

// Tiny is how far from zero a feature may be and still count as zero.
const Tiny = 1.0000000180025095e-35

// Rounded returns a feature's value as LightGBM sees it.
func Rounded(x float64) float64 {
	if math.Abs(x) <= Tiny {
		return 0
	}
	return x
}

// Scores writes the raw score of each class.
func (m *Model) Scores(row, scores []float64) {
	clear(scores)
	for i := range m.Trees {
		scores[i%m.Classes] += m.Trees[i].Value(row)
	}
}

// Root returns the node at which a walk starts.
func (t *Tree) Root() int {
	if len(t.Splits) == 0 {
		return ^0
	}
	return 0
}

// Value returns what the tree adds to a row's score.
func (t *Tree) Value(row []float64) float64 {
	node := t.Root()
	for node >= 0 {
		split := &t.Splits[node]
		if split.GoesLeft(row[split.Feature]) {
			node = split.Left
		} else {
			node = split.Right
		}
	}
	if t.Formulas == nil {
		return t.Leaves[^node]
	}
	formula := &t.Formulas[^node]
	sum := formula.Constant
	for i, feature := range formula.Features {
		if math.IsNaN(row[feature]) {
			return t.Leaves[^node]
		}
		// The conversion keeps Go from fusing the multiplication with the addition.
		sum += float64(formula.Coefficients[i] * Rounded(row[feature]))
	}
	return sum
}

// GoesLeft reports where the split sends a row whose feature is x.
func (s *Split) GoesLeft(x float64) bool {
	if s.Decision.Has(Categorical) {
		isInRange := x > -1 && x < float64(32*len(s.Set))
		return isInRange && s.Set[int(x)/32]>>(int(x)%32)&1 == 1
	}
	x = Rounded(x)
	if math.IsNaN(x) && !s.Decision.Has(NaNIsMissing) {
		x = 0
	}
	if math.IsNaN(x) || x == 0 && s.Decision.Has(ZeroIsMissing) {
		return s.Decision.Has(MissingGoesLeft)
	}
	return x <= s.Threshold
}
