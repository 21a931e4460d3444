// Package lightgbm scores a row with any LightGBM model. It is ordinary Go: predict.hcl has
// nauxflow specialize [Evaluate] to what [Load] makes of one model, and prove the result.
//
// The method is that of QuickScorer (Lucchese and others, 2015). Each leaf of a tree is one
// bit. A feature's value rules out the leaves whose paths it contradicts, and once every
// feature has had its say, one leaf is left in each tree. What a value rules out depends
// only on which thresholds it lies between, so that is worked out beforehand, as rows of
// masks. Scoring is then a search for each feature, an AND for each feature and word of
// leaves, and one addition for each tree. No branch depends on the row.
//
// These files run for each row, and are what is specialized and proved:
//
//	predict.go    the masks
//	walk.go       trees that are too large for masks, and the leaves of linear trees
//	transform.go  from raw scores to predictions
//
// The others run once, to build the tables and to test them.
package lightgbm

import (
	"errors"
	"math/bits"
)

const (
	// blockWords is how many words of leaves are worked on at once. They fit in registers,
	// and a row of masks for them fills one cache line.
	blockWords = 8
	// mostKeys bounds the values that stay live from one block to the next.
	mostKeys = 32
)

// A Forest is a model, as tables. It never changes, so it is safe for concurrent use.
type Forest struct {
	features int
	// classes has the blocks of each class. A class's score is the sum of its trees, in their order.
	classes   [][]block
	keys      []key
	transform transform

	// The tables, into which the other types hold offsets.
	bounds   []float64
	keyParts []int
	rowOf    []byte
	masks    []uint64
	// values has the nodes of walked trees, and then the leaves of the others.
	values   []float64
	walked   walkedTrees
	formulas formulas

	about about
}

// A search finds the interval that a feature's value is in: the number of bounds that are not above it.
// A NaN is in interval 0.
type search struct {
	feature int
	// Its bounds are a full binary tree of some levels. Node n is at root+n-1, and its children are 2n and 2n+1.
	root, levels int
}

// A key stands for the values of one feature, or of a few with few thresholds, for all blocks at once.
// It is the sum of a part for each feature, which is in keyParts at that feature's interval.
type key []keyFeature

type keyFeature struct {
	search
	parts int
}

// A block is some consecutive trees, whose leaves fill at most blockWords words.
type block struct {
	lookups []lookup
	terms   []term
}

// A lookup picks one row of masks, and applies it to a block.
type lookup struct {
	// If it has a key, then the number of its row is rowOf[slot+key]. The key is at most keyMask.
	hasKey             bool
	key, keyMask, slot int
	// Otherwise that number is the interval that a search of its own finds.
	own search
	// Its rows start at masks[rows]. Each has a mask for each of these words of the block.
	rows  int
	words []int
}

// A term is something to add to a score: the one of some leaves that is left, or else a run of walked trees.
type term struct {
	// The leaves are bits of a word, from shift up. Their values start at values[first], and are followed
	// by a negative zero, which changes no sum. That is for a tree of several terms, whose leaf is in only one.
	word, shift, leaves, first int
	// The walked trees are those from walkFrom up to walkTo.
	walkFrom, walkTo int
}

var (
	errRowLength = errors.New("the row must have one value for each of the model's features")
	errOutLength = errors.New("out must have one element for each of the model's classes")
)

// Evaluate writes the model's prediction for each class to out.
func Evaluate(f *Forest, row, out []float64) error {
	if len(row) != f.features {
		return errRowLength
	}
	if len(out) != len(f.classes) {
		return errOutLength
	}
	// The specializer does not know that this is zero. Adding it to a tree's number keeps the
	// walk one loop for all trees, which would otherwise be copied for each.
	unknownZero := len(row) - f.features

	var keys [mostKeys]int
	for i, key := range f.keys {
		for j := range key {
			keys[i] += f.keyParts[key[j].parts+f.interval(&key[j].search, row)]
		}
	}
	scores := make([]float64, len(f.classes))
	for class, blocks := range f.classes {
		score := 0.0
		for i := range blocks {
			score = f.addBlock(score, &blocks[i], &keys, row, unknownZero)
		}
		scores[class] = score
	}
	f.transform.apply(scores, out)
	return nil
}

func (f *Forest) interval(s *search, row []float64) int {
	x, node := row[s.feature], 1
	for range s.levels {
		node = 2*node + oneIf(x >= f.bounds[s.root-1+node])
	}
	return node - 1<<s.levels
}

// oneIf is compiled to no branch, by Go and by nauxflow.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (f *Forest) addBlock(score float64, b *block, keys *[mostKeys]int, row []float64, unknownZero int) float64 {
	var left [blockWords]uint64
	for word := range left {
		left[word] = 1<<64 - 1
	}
	for i := range b.lookups {
		l := &b.lookups[i]
		start := f.rowNumber(l, keys, row) * len(l.words)
		for j, word := range l.words {
			left[word] &= f.masks[l.rows+j+start]
		}
	}
	for i := range b.terms {
		t := &b.terms[i]
		if t.walkFrom < t.walkTo {
			score = f.addWalked(score, t.walkFrom+unknownZero, t.walkTo+unknownZero, row)
			continue
		}
		leaf := bits.TrailingZeros64(left[t.word]>>t.shift | 1<<t.leaves)
		score += f.leafValue(t.first+leaf, row)
	}
	return score
}

func (f *Forest) rowNumber(l *lookup, keys *[mostKeys]int, row []float64) int {
	if l.hasKey {
		// The AND changes nothing, but shows Go's compiler that the index is in range.
		return int(f.rowOf[l.slot+keys[l.key]&l.keyMask])
	}
	return f.interval(&l.own, row)
}
