package lightgbm

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/nauxflow/nauxflow/internal/lightgbm/model"
)

// This file makes the rows of masks.

// rowNumbers is how many rows a byte of rowOf can tell apart.
const rowNumbers = 256

// A fullRow has a mask for every word of a block.
type fullRow [blockWords]uint64

// build makes a Forest in which the chosen trees have masks. If that would pass a limit, it
// returns nil, and the share of the blocks that did fit. With none chosen it always succeeds.
func build(m *model.Model, chosen []int, within limits) (f *Forest, done float64) {
	isMasked := make([]bool, len(m.Trees))
	levels := 0
	for _, tree := range chosen {
		isMasked[tree] = true
		levels += bits.Len(uint(len(m.Trees[tree].Leaves)))
	}
	mostOperations := min(within.operations, levels*within.operationsPerLevel)
	b := &builder{Forest: &Forest{features: m.Features, classes: make([][]block, m.Classes)}}
	b.layOut(m, isMasked)
	keys := b.chooseKeys()
	for i, d := range b.drafts {
		b.classes[d.class] = append(b.classes[d.class], b.finishBlock(d, keys))
		if len(chosen) > 0 && (b.tableBytes() > within.tableBytes || b.operations > mostOperations) {
			// The keys count in full from the start, so a share near zero says little.
			return nil, max(float64(i)/float64(len(b.drafts)), 0.25)
		}
	}
	b.pad(keys)
	if len(chosen) > 0 && b.tableBytes() > within.tableBytes {
		return nil, 1
	}
	b.clip()
	return b.Forest, 1
}

// pad lengthens the tables to the greatest index that Go's compiler thinks possible, so that it checks none.
func (b *builder) pad(keys []*keyDraft) {
	for _, k := range keys {
		b.rowOf = append(b.rowOf, make([]byte, max(0, k.nextSlot+k.mask-len(b.rowOf)))...)
	}
	if len(keys) > 0 {
		b.masks = append(b.masks, make([]uint64, rowNumbers*blockWords)...)
	}
	b.values = append(b.values, make([]float64, 64)...)
}

// clip drops the tables' spare capacity, which would be part of the generated file.
func (f *Forest) clip() {
	w, linear := &f.walked, &f.formulas
	for _, table := range []*[]float64{&f.bounds, &f.values, &linear.constants, &linear.coefficients} {
		*table = slices.Clip(*table)
	}
	for _, table := range []*[]int{&f.keyParts, &w.roots, &w.setStarts, &linear.starts, &linear.features} {
		*table = slices.Clip(*table)
	}
	f.masks, f.rowOf = slices.Clip(f.masks), slices.Clip(f.rowOf)
	w.links, w.sets = slices.Clip(w.links), slices.Clip(w.sets)
}

func (b *builder) finishBlock(d *draft, keys []*keyDraft) block {
	finished := block{terms: d.terms}
	unserved := maps.Clone(d.rules)
	for i, k := range keys {
		if !k.isUsedBy(d) {
			continue
		}
		if t, fits := b.tableByKey(d, k); fits {
			t.key = i
			finished.keyed = append(finished.keyed, t)
			for _, f := range k.features {
				delete(unserved, f.feature)
			}
		}
	}
	for _, feature := range slices.Sorted(maps.Keys(unserved)) {
		intervals := intervalsOf(d.rules[feature])
		rows := make([]fullRow, len(intervals))
		for i, x := range intervals {
			rows[i] = rowFor(d.rules[feature], x)
		}
		finished.searched = append(finished.searched, b.addTable(rows))
		finished.searches = append(finished.searches, b.addSearch(feature, intervals))
	}
	const operationsPerTerm = 5
	b.operations += operationsPerTerm * len(d.terms)
	return finished
}

// rowFor returns the leaves that a feature's rules leave when its value is x.
func rowFor(rules []rule, x float64) fullRow {
	var row fullRow
	for word := range row {
		row[word] = 1<<64 - 1
	}
	for _, r := range rules {
		if r.split.GoesLeft(x) {
			row[r.word] &^= r.right
		} else {
			row[r.word] &^= r.left
		}
	}
	return row
}

// tableByKey fails if the block tells too many of the key's cases apart.
func (b *builder) tableByKey(d *draft, k *keyDraft) (t keyedTable, fits bool) {
	slot := k.nextSlot
	k.nextSlot++
	var rows []fullRow
	numbers := map[fullRow]int{}
	for i, row := range k.rowsByCase(d) {
		if _, seen := numbers[row]; !seen {
			numbers[row] = len(rows)
			rows = append(rows, row)
		}
		if len(rows) > rowNumbers {
			return keyedTable{}, false
		}
		b.rowOf[slot+i*k.blocks] = byte(numbers[row])
	}
	return keyedTable{table: b.addTable(rows), keyMask: k.mask, slot: slot}, true
}

func (k *keyDraft) rowsByCase(d *draft) []fullRow {
	rows := []fullRow{rowFor(nil, 0)}
	for _, f := range k.features {
		combined := make([]fullRow, 0, len(rows)*len(f.cases))
		for _, x := range f.cases {
			own := rowFor(d.rules[f.feature], x)
			for _, row := range rows {
				for word := range row {
					row[word] &= own[word]
				}
				combined = append(combined, row)
			}
		}
		rows = combined
	}
	return rows
}

// addTable adds rows to the masks, without the words in which they rule nothing out.
func (b *builder) addTable(rows []fullRow) table {
	var t table
	for word := range blockWords {
		if slices.ContainsFunc(rows, func(row fullRow) bool { return ^row[word] != 0 }) {
			t.words = append(t.words, word)
		}
	}
	// With any other stride, Go's compiler works each mask's address out afresh.
	t.stride = blockWords
	if len(t.words) == 1 {
		t.stride = 1
	}
	t.start = (len(b.masks) + t.stride - 1) / t.stride * t.stride
	b.masks = append(b.masks, make([]uint64, t.start+len(rows)*t.stride-len(b.masks))...)
	for number, row := range rows {
		for i, word := range t.words {
			b.masks[t.start+number*t.stride+i] = row[word]
		}
	}
	const operationsPerTable = 4
	b.operations += operationsPerTable + len(t.words)
	return t
}
