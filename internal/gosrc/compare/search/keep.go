package search

import (
	"slices"

	"github.com/nauxflow/nauxflow/internal/gosrc/compare/search/trace"
)

// worthKeeping returns few of the findings that do most of what all of them do, in about a number of bytes.
func (s *search) worthKeeping(room int) (kept []*node) {
	if room == 0 {
		return nil
	}
	// A feature is a slot, or a hash.
	type candidate struct {
		input *node
		// tiers has what it adds, from the most valuable down: arms, matches and results after arms, and bounds.
		tiers [3][]uint64
	}
	var candidates []candidate
	arms := map[trace.Slot]bool{}
	// A later finding often passes through all that an earlier one does.
	for _, found := range slices.Backward(s.corpus) {
		if len(candidates) == manyFindings || len(s.corpus) > manyFindings && found.novelty < newWay {
			continue
		}
		made, next := s.call(found.input), candidate{input: found.input}
		record := trace.Recorded()
		for _, touch := range record.Touches {
			if slot := uint64(touch.Slot); touch.Slot.IsArm() {
				arms[touch.Slot] = true
				next.tiers[0] = append(next.tiers[0], slot)
				next.tiers[1] = append(next.tiers[1], mix(slot, uint64(made.class)))
			} else {
				next.tiers[2] = append(next.tiers[2], slot)
			}
		}
		marks := marker{record: &record, input: found.input}
		for i := range record.Events {
			if mark := marks.pass(i); mark != 0 {
				next.tiers[1] = append(next.tiers[1], mark)
			}
		}
		candidates = append(candidates, next)
	}

	const fewest = 24
	covered := map[uint64]bool{}
	for tier := range 3 {
		for _, c := range candidates {
			if !slices.ContainsFunc(c.tiers[tier], func(feature uint64) bool { return !covered[feature] }) {
				continue
			}
			size := len(s.shapes.format(c.input)) + 1
			if size > room || tier == 2 && len(kept) >= fewest+len(arms) {
				continue
			}
			kept, room = append(kept, c.input), room-size
			for _, feature := range slices.Concat(c.tiers[:]...) {
				covered[feature] = true
			}
		}
	}
	// Where there are few branches, or the calls soon leave the file, any inputs are better than none.
	for range fewest - len(kept) {
		input := s.mutate(s.shapes.treeOf(s.someInput()), s.shapes.treeOf(s.someInput()))
		room -= len(s.shapes.format(input)) + 1
		if room >= 0 {
			kept = append(kept, input)
		}
	}
	return kept
}

// someInput returns a finding's input, or a new one.
func (s *search) someInput() *node {
	if len(s.corpus) > 1 && !s.oneIn(3) {
		return s.someFinding().input
	}
	fresh := s.invent(s.shapes.arguments)
	return &fresh
}
