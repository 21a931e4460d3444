package lightgbm

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/nauxflow/nauxflow/internal/lightgbm/model"
)

// This file gives each tree its place: its leaves become bits of a block's words, or its nodes become links.

// negativeZero changes no float that it is added to.
var negativeZero = math.Copysign(0, -1)

// A builder makes one Forest.
type builder struct {
	*Forest
	isLinear bool
	// drafts has the blocks of all classes.
	drafts []*draft
	// operations counts about how many instructions the blocks will be.
	operations int
}

// A draft is a block that has no tables yet.
type draft struct {
	class int
	terms []term
	// rules has what each feature's splits rule out.
	rules map[int][]rule
	// word and shift are where the next leaf goes.
	word, shift int
}

// A rule says which bits of a word are the leaves on each side of a split.
type rule struct {
	split       *model.Split
	word        int
	left, right uint64
}

// layOut places every tree. isMasked is by a tree's index.
func (b *builder) layOut(m *model.Model, isMasked []bool) {
	b.isLinear = slices.ContainsFunc(m.Trees, func(t model.Tree) bool { return t.Formulas != nil })
	b.formulas.starts, b.walked.setStarts = []int{0}, []int{0}

	// The walked trees' nodes come first among the values, so that links needs no more than those.
	roots, emptyRoot := make([]int, len(m.Trees)), 0
	if slices.Contains(isMasked, false) {
		emptyRoot = b.linkTree(&model.Tree{Leaves: []float64{negativeZero}})
	}
	for i := range m.Trees {
		if !isMasked[i] {
			roots[i] = b.linkTree(&m.Trees[i])
		}
	}
	for class := range m.Classes {
		b.startBlock(class)
		var run []int
		for i := class; i < len(m.Trees); i += m.Classes {
			if isMasked[i] {
				b.addRun(run, emptyRoot)
				b.addMasked(&m.Trees[i])
				run = nil
			} else {
				run = append(run, roots[i])
			}
		}
		b.addRun(run, emptyRoot)
	}
}

func (b *builder) startBlock(class int) {
	b.drafts = append(b.drafts, &draft{class: class, rules: map[int][]rule{}})
}

func (b *builder) lastBlock() *draft { return b.drafts[len(b.drafts)-1] }

// addValue adds a value that is not a linear tree's leaf.
func (b *builder) addValue(value float64) { b.addFormula(value, model.Formula{Constant: value}) }

func (b *builder) addLeaf(tree *model.Tree, leaf int) {
	if tree.Formulas == nil {
		b.addValue(tree.Leaves[leaf])
	} else {
		b.addFormula(tree.Leaves[leaf], tree.Formulas[leaf])
	}
}

func (b *builder) addFormula(value float64, formula model.Formula) {
	b.values = append(b.values, value)
	if b.isLinear {
		all := &b.formulas
		all.constants = append(all.constants, formula.Constant)
		all.features = append(all.features, formula.Features...)
		all.coefficients = append(all.coefficients, formula.Coefficients...)
		all.starts = append(all.starts, len(all.features))
	}
}

// A reach is the leaves under a split, numbered from the left: from up to middle, and middle up to to.
type reach struct {
	split            *model.Split
	from, middle, to int
}

// numberLeaves returns a tree's leaves from left to right, and the reach of each split.
func numberLeaves(tree *model.Tree) (leaves []int, reaches []reach) {
	var visit func(node int)
	visit = func(node int) {
		if node < 0 {
			leaves = append(leaves, ^node)
			return
		}
		r := reach{split: &tree.Splits[node], from: len(leaves)}
		visit(r.split.Left)
		r.middle = len(leaves)
		visit(r.split.Right)
		r.to = len(leaves)
		reaches = append(reaches, r)
	}
	visit(tree.Root())
	return leaves, reaches
}

// addMasked adds a term for each word that a tree's leaves take.
func (b *builder) addMasked(tree *model.Tree) {
	leaves, reaches := numberLeaves(tree)
	for start := 0; start < len(leaves); start += 64 {
		end := min(start+64, len(leaves))
		d := b.makeRoom(end - start)
		d.terms = append(d.terms, term{
			word: d.word, shift: d.shift, leaves: end - start, first: len(b.values), isWholeTree: len(leaves) <= 64,
		})
		for _, leaf := range leaves[start:end] {
			b.addLeaf(tree, leaf)
		}
		b.addValue(negativeZero)

		bitsBelow := func(leaf int) uint64 { return (1<<(min(max(leaf, start), end)-start) - 1) << d.shift }
		for _, r := range reaches {
			left, right := bitsBelow(r.middle)&^bitsBelow(r.from), bitsBelow(r.to)&^bitsBelow(r.middle)
			if left|right != 0 {
				d.rules[r.split.Feature] = append(d.rules[r.split.Feature], rule{r.split, d.word, left, right})
			}
		}
		d.shift += end - start
	}
}

// makeRoom returns the block in which the next leaves go, at a word that has room for them.
func (b *builder) makeRoom(leaves int) *draft {
	d := b.lastBlock()
	if d.shift+leaves > 64 {
		d.word, d.shift = d.word+1, 0
	}
	if d.word == blockWords {
		b.startBlock(d.class)
	}
	return b.lastBlock()
}

// addRun adds a term for some walked trees, if there are any.
func (b *builder) addRun(roots []int, emptyRoot int) {
	if len(roots) == 0 {
		return
	}
	w, d := &b.walked, b.lastBlock()
	from := len(w.roots)
	w.roots = append(w.roots, roots...)
	for len(w.roots)%lanes != 0 {
		w.roots = append(w.roots, emptyRoot)
	}
	d.terms = append(d.terms, term{walkFrom: from, walkTo: len(w.roots)})
}

// linkTree adds a tree's nodes level by level, and returns its root.
func (b *builder) linkTree(tree *model.Tree) int {
	w := &b.walked
	root, nodes := len(w.links), []int{tree.Root()}
	for i := 0; i < len(nodes); i++ {
		if nodes[i] < 0 {
			w.links = append(w.links, link(root+i)<<childShift)
			b.addLeaf(tree, ^nodes[i])
			continue
		}
		split := &tree.Splits[nodes[i]]
		flags, value := w.encode(split)
		w.links = append(w.links, link(root+len(nodes))<<childShift|link(split.Feature)<<featureShift|flags)
		b.addValue(value)
		nodes = append(nodes, split.Left, split.Right)
	}
	return root
}

// encode returns the flags and the value of a split's node.
func (w *walkedTrees) encode(split *model.Split) (flags link, value float64) {
	if split.Decision.Has(model.Categorical) {
		w.anyCategorical = true
		for _, word := range split.Set {
			w.sets = binary.LittleEndian.AppendUint32(w.sets, word)
		}
		w.setStarts = append(w.setStarts, len(w.sets))
		return 1 << isCategoricalBit, float64(len(w.setStarts) - 2)
	}
	flags, value = 1<<isSplitBit, leastAbove(split.Threshold)
	if !split.GoesLeft(math.NaN()) {
		flags |= 1 << nanGoesRightBit
	}
	valueSendsZeroRight := 0 >= value
	if split.GoesLeft(0) == valueSendsZeroRight {
		w.anyFlipsZero = true
		flags |= 1 << flipsZeroBit
	}
	return flags, value
}
