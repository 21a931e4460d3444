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
//
// Trees are taken in blocks of up to 256 leaves, and a block has rows only for the thresholds that it uses,
// so the tables grow in proportion to the model. A tree of over 512 leaves is walked, at 32 bytes a leaf.
// So are the largest of the others, until the masks cost less than walking and fit the limits in load.go.
package lightgbm

import (
	"errors"
	"math/bits"
	"sync/atomic"
)

const (
	// blockWords is how many words of leaves are worked on at once. They stay in registers,
	// and a row of masks for them never straddles two cache lines.
	blockWords = 4
	// mostKeys bounds the values that stay live from one block to the next.
	mostKeys = 32
	// abreast is how many searches go on side by side, so that each one's loads hide the others'.
	abreast = 7
)

// A Forest is a model, as tables. It never changes, so it is safe for concurrent use.
type Forest struct {
	// The tables, into which the other types hold offsets.
	masks    []uint64
	rowOf    []byte
	bounds   []float64
	keyParts []int
	// values has the nodes of walked trees, and then the leaves of the others.
	values   []float64
	walked   walkedTrees
	formulas formulas

	features int
	// keySearches and keyShares have an element for each feature that has a key.
	keySearches []search
	keyShares   []keyShare
	// classes has the blocks of each class. A class's score is the sum of its trees, in their order.
	classes   [][]block
	transform transform

	// nauxflow does not look behind an atomic pointer. Behind a plain one, the model's
	// numbers would be static values too, and would go into the generated tables.
	source atomic.Pointer[source]
}

// A search finds the interval that a feature's value is in: the number of bounds that are not above it.
// A NaN is in interval 0. The bounds are a full binary tree, stored level by level from bounds[root].
type search struct{ feature, root, levels int }

// A key stands for the value of one feature, or of a few with few thresholds, for all blocks at once.
// A keyShare says that a feature adds keyParts[parts+interval] to a key.
type keyShare struct{ key, parts int }

// A block is some consecutive trees, whose leaves fill at most blockWords words. It takes one
// row from each of its tables.
type block struct {
	keyed []keyedTable
	// The row of searched[i] is the interval that searches[i] finds.
	searched []table
	searches []search
	terms    []term
}

// A table is rows of masks, stride apart from masks[start]. Each has a mask for each of these words of its block.
type table struct {
	start, stride int
	words         []int
}

// A keyedTable has its row at rowOf[slot+key]. The key is at most keyMask.
type keyedTable struct {
	table
	key, keyMask, slot int
}

// A term is something to add to a score: the one of some leaves that is left, or else a run of walked trees.
type term struct {
	// The leaves are bits of a word, from shift up. Their values start at values[first], and are followed
	// by a negative zero, which changes no sum. That is for a tree of several terms, whose leaf is in only one.
	word, shift, leaves, first int
	isWholeTree                bool
	// The walked trees are those from walkFrom up to walkTo.
	walkFrom, walkTo int
}

var (
	errRowLength = errors.New("the row must have one value for each of the model's features")
	errOutLength = errors.New("out must have one element for each of the model's classes")
)

// Evaluate writes the model's prediction for each class to out.
//
//nauxflow:anyintsize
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
	for from := 0; from < len(f.keySearches); from += abreast {
		searches := f.keySearches[from:min(from+abreast, len(f.keySearches))]
		intervals := f.find(searches, row)
		for i := range searches {
			share := &f.keyShares[from+i]
			keys[share.key] += f.keyParts[share.parts+intervals[i]]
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

// find makes at most abreast searches.
func (f *Forest) find(searches []search, row []float64) (intervals [abreast]int) {
	var x [abreast]float64
	levels := 0
	for i := range searches {
		x[i], levels = row[searches[i].feature], max(levels, searches[i].levels)
	}
	for level := range levels {
		for i := range searches {
			if level < searches[i].levels {
				bound := f.bounds[searches[i].root+1<<level-1+intervals[i]]
				intervals[i] = intervals[i]<<1 | oneIf(x[i] >= bound)
			}
		}
	}
	return intervals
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
	for i := range b.keyed {
		t := &b.keyed[i]
		key := keys[t.key]
		// The AND changes nothing, but shows Go's compiler that the index is in range. The one check
		// that is left keeps it from putting off the last block's additions, for which it has no registers.
		if i > 0 {
			key &= t.keyMask
		}
		f.ruleOut(&left, &t.table, int(f.rowOf[t.slot+key]))
	}
	for from := 0; from < len(b.searches); from += abreast {
		searches := b.searches[from:min(from+abreast, len(b.searches))]
		intervals := f.find(searches, row)
		for i := range searches {
			f.ruleOut(&left, &b.searched[from+i], intervals[i])
		}
	}
	for i := range b.terms {
		t := &b.terms[i]
		if t.walkFrom < t.walkTo {
			score = f.addWalked(score, t.walkFrom+unknownZero, t.walkTo+unknownZero, row)
			continue
		}
		score += f.leafValue(t.first+t.leafIn(left[t.word]), row)
	}
	return score
}

// leafIn returns the term's leaf that is left in a word, or its number of leaves if none is.
func (t *term) leafIn(word uint64) int {
	if t.isWholeTree {
		// A leaf is always left, so the top bit changes nothing. It spares Go's compiler a test for zero.
		return bits.TrailingZeros64((word | 1<<63) >> t.shift)
	}
	return bits.TrailingZeros64(word>>t.shift | 1<<t.leaves)
}

func (f *Forest) ruleOut(left *[blockWords]uint64, t *table, rowNumber int) {
	offset := rowNumber * t.stride
	for i, word := range t.words {
		left[word] &= f.masks[t.start+i+offset]
	}
}
