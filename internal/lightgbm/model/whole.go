package model

import (
	"strconv"
	"strings"
)

// A model that lacks a tree still parses, and predicts something else. This file holds the
// trees against all that the rest of the file says of them.

// A tally is gathered while a file is read.
type tally struct {
	// finished counts the trees that have shrinkage, which LightGBM writes last, and
	// unfinishedLine is where a tree starts that has none.
	finished, unfinishedLine int
	// importance is the sum of the features' importances. It counts splits, unless byGain.
	importance    int
	byGain        bool
	inImportances bool
}

func (t *tally) addTree(s *section) {
	if s.has("shrinkage") {
		t.finished++
	} else {
		t.unfinishedLine = s.firstLine
	}
}

// readTrailer takes a line that follows the trees.
func (t *tally) readTrailer(text string) {
	count, err := strconv.ParseUint(text[strings.LastIndexByte(text, '=')+1:], 10, 31)
	switch {
	case text == "feature importances:", text == "feature_importances:":
		t.inImportances = true
	case text == "[saved_feature_importance_type: 1]":
		t.byGain = true
	case err != nil:
		t.inImportances = false
	case t.inImportances:
		t.importance += int(count)
	}
}

// checkTreeNumber checks the number of the tree that is about to be read.
func (p *parser) checkTreeNumber(number string) *Error {
	if want := strconv.Itoa(len(p.model.Trees)); number != want {
		return invalid(p.line, "a tree is missing: Tree=%.20s stands where Tree=%s should", number, want)
	}
	return nil
}

// checkWhole is for the end of the file.
func (p *parser) checkWhole() *Error {
	header, trees, splits := p.model.header, len(p.model.Trees), 0
	for _, tree := range p.model.Trees {
		splits += len(tree.Splits)
	}
	isListed, listed := header.has("tree_sizes"), len(strings.Fields(header.text("tree_sizes")))
	switch {
	case isListed && trees < listed:
		header.fail("tree_sizes", "a tree is missing: the file has %d trees of %d", trees, listed)
	case isListed && trees > listed:
		header.fail("tree_sizes", "the file has %d trees, and tree_sizes lists only %d", trees, listed)
	case trees%p.model.Classes != 0:
		header.fail("num_tree_per_iteration", "a tree is missing: %d trees do not make whole rounds of %d",
			trees, p.model.Classes)
	case p.tally.finished > 0 && p.tally.finished < trees:
		return invalid(p.tally.unfinishedLine, "this tree is cut short: it lacks the shrinkage that ends the others")
	case !isListed && !p.tally.byGain && p.tally.importance > splits:
		return invalid(0, "a tree is missing: the feature importances count %d splits, and the trees have %d",
			p.tally.importance, splits)
	}
	return header.fault
}
