package lightgbm

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
)

// This file chooses the keys. A block tells few of a feature's values apart, so it has few rows,
// which keeps the tables small. A key spares each block a search for its row.

const (
	// mostKeyIntervals keeps rowOf small. A feature with more has no key.
	mostKeyIntervals = 1024
	// mostJointCases is how many cases a key of several features may have.
	mostJointCases = 48
)

// A keyedFeature has its values sorted into cases, which no split tells apart.
type keyedFeature struct {
	feature   int
	intervals []float64
	// caseOf is by interval, and cases has one value of each case.
	caseOf []int
	cases  []float64
}

// A keyDraft is the features of one key. Its cases are all the combinations of theirs, the first varying fastest.
type keyDraft struct {
	features []keyedFeature
	cases    int
	// The key is its case times blocks, the number of blocks that use it. It is added to a block's slot
	// in rowOf, so the row numbers that one row needs are side by side.
	blocks, nextSlot, mask int
}

// chooseKeys gives keys to the features that the most blocks use.
func (b *builder) chooseKeys() []*keyDraft {
	rules, blocks := map[int][]rule{}, map[int]int{}
	for _, d := range b.drafts {
		for feature, its := range d.rules {
			rules[feature] = append(rules[feature], its...)
			blocks[feature]++
		}
	}
	features := slices.Sorted(maps.Keys(rules))
	slices.SortStableFunc(features, func(x, y int) int { return cmp.Compare(blocks[y], blocks[x]) })

	var keys []*keyDraft
	for _, feature := range features {
		intervals := intervalsOf(rules[feature])
		if blocks[feature] < 2 || len(intervals) > mostKeyIntervals {
			continue
		}
		keyed := sortIntoCases(feature, intervals, rules[feature])
		hasRoom := func(k *keyDraft) bool { return k.cases*len(keyed.cases) <= mostJointCases }
		if i := slices.IndexFunc(keys, hasRoom); i >= 0 {
			keys[i].features = append(keys[i].features, keyed)
			keys[i].cases *= len(keyed.cases)
		} else if len(keys) < mostKeys {
			keys = append(keys, &keyDraft{features: []keyedFeature{keyed}, cases: len(keyed.cases)})
		}
	}
	for i, k := range keys {
		b.addKey(i, k)
	}
	return keys
}

func sortIntoCases(feature int, intervals []float64, rules []rule) keyedFeature {
	k := keyedFeature{feature: feature, intervals: intervals}
	numbers := map[string]int{}
	ways := make([]byte, len(rules))
	for _, x := range intervals {
		for i, r := range rules {
			ways[i] = byte(oneIf(r.split.GoesLeft(x)))
		}
		if _, seen := numbers[string(ways)]; !seen {
			numbers[string(ways)] = len(k.cases)
			k.cases = append(k.cases, x)
		}
		k.caseOf = append(k.caseOf, numbers[string(ways)])
	}
	return k
}

func (k *keyDraft) isUsedBy(d *draft) bool {
	return slices.ContainsFunc(k.features, func(f keyedFeature) bool { return d.rules[f.feature] != nil })
}

func (b *builder) addKey(key int, k *keyDraft) {
	for _, d := range b.drafts {
		k.blocks += oneIf(k.isUsedBy(d))
	}
	k.nextSlot, k.mask = len(b.rowOf), 1<<bits.Len(uint((k.cases-1)*k.blocks))-1
	b.rowOf = append(b.rowOf, make([]byte, k.cases*k.blocks)...)

	stride := k.blocks
	for _, f := range k.features {
		s := b.addSearch(f.feature, f.intervals)
		b.keySearches, b.keyShares = append(b.keySearches, s), append(b.keyShares, keyShare{key, len(b.keyParts)})
		parts := make([]int, 1<<s.levels)
		for interval, number := range f.caseOf {
			parts[interval] = number * stride
		}
		b.keyParts = append(b.keyParts, parts...)
		stride *= len(f.cases)
	}
}
