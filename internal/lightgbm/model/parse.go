package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Parse reads a model.txt of version 2, 3 or 4. Its error is an [*Error].
func Parse(file []byte) (*Model, error) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file) // what it cannot decode, it replaces
	var p parser
	for line := range strings.Lines(string(text)) {
		p.line++
		if fault := p.read(strings.TrimSpace(line)); fault != nil {
			return nil, fault
		}
	}
	if !p.ended {
		fault := invalid(0, "the file ends before the line `end of trees`")
		fault.Hint = "it was cut short: " + resave
		return nil, fault
	}
	if fault := p.checkWhole(); fault != nil {
		return nil, fault
	}
	return &p.model, nil
}

// Line returns the line of a key of the header.
func (m *Model) Line(key string) int { return m.header.lineOf(key) }

type parser struct {
	model Model
	line  int
	// open is the section that is being read.
	open *section
	// ended says that the trees are over.
	ended bool
	// tally is what tells whether the file is whole.
	tally tally
}

func (p *parser) read(text string) *Error {
	key, value, _ := strings.Cut(text, "=")
	switch {
	case text == "":
	case p.ended:
		if categories, ok := strings.CutPrefix(text, "pandas_categorical:"); ok {
			p.model.pandas = categories
		}
		p.tally.readTrailer(text)
	case p.open == nil && text != "tree":
		return invalid(p.line, "this is not a LightGBM text model, whose first line is `tree`")
	case p.open == nil:
		p.open = newSection(p.line)
	case key == "Tree":
		return cmp.Or(p.closeSection(), p.checkTreeNumber(value))
	case text == "end of trees", text == "feature importances:": // old versions wrote only the second
		p.ended = true
		p.tally.readTrailer(text)
		return p.closeSection()
	default:
		return p.open.add(p.line, key, value)
	}
	return nil
}

func (p *parser) closeSection() *Error {
	s := p.open
	p.open = newSection(p.line)
	if p.model.header == nil {
		return p.model.readHeader(s)
	}
	p.model.Trees = append(p.model.Trees, readTree(s, p.model.Features))
	p.tally.addTree(s)
	return s.fault
}

func (m *Model) readHeader(s *section) *Error {
	version := s.text("version")
	isKnown := slices.Contains([]string{"v2", "v3", "v4"}, version)
	switch {
	case !s.has("version") && !s.has("num_tree_per_iteration"):
		return unsupportedVersion(s, "a version before v2")
	case s.has("version") && !isKnown:
		return unsupportedVersion(s, fmt.Sprintf("the version %.20q", version))
	}
	m.header, m.Objective, m.Averaged = s, s.text("objective"), s.has("average_output")
	m.Classes, m.Features = s.integer("num_tree_per_iteration"), s.integer("max_feature_idx")+1
	if m.Classes < 1 {
		s.fail("num_tree_per_iteration", "num_tree_per_iteration must be at least 1")
	}
	if m.Features < 1 {
		s.fail("max_feature_idx", "max_feature_idx must be at least 0")
	}
	return s.fault
}

func unsupportedVersion(header *section, version string) *Error {
	return &Error{
		Line:        header.lineOf("version"),
		Message:     "the file has " + version + " of LightGBM's format, which is not supported",
		Hint:        "save the model with LightGBM 2.1 to 4, which write v2, v3 and v4",
		Unsupported: true,
	}
}

// readTree leaves any fault in s.
func readTree(s *section, features int) Tree {
	leaves := s.integer("num_leaves")
	if leaves < 1 {
		s.fail("num_leaves", "num_leaves must be at least 1")
	}
	count := leaves - 1
	feature, decision := s.integers("split_feature", count), s.integers("decision_type", count)
	threshold := s.floats("threshold", count)
	left, right := s.integers("left_child", count), s.integers("right_child", count)
	tree := Tree{Leaves: s.floats("leaf_value", leaves), LinearLine: s.lineOf("is_linear")}
	var setStarts []int
	setStarts, tree.Sets = readSets(s)
	if s.has("is_linear") && s.integer("is_linear") != 0 {
		tree.Formulas = readFormulas(s, leaves, features)
	}
	if s.fault != nil {
		return Tree{}
	}

	checkFeatures(s, "split_feature", feature, features)
	checkChildren(s, left, right)
	tree.Splits = make([]Split, count)
	for i := range tree.Splits {
		const lastDecision = int(NaNIsMissing | MissingGoesLeft | Categorical)
		if decision[i] < 0 || decision[i] > lastDecision {
			s.fail("decision_type", "%d is no decision type", decision[i])
		}
		t := threshold[i]
		split := Split{
			Feature: feature[i], Decision: Decision(decision[i]), Threshold: t, Left: left[i], Right: right[i],
		}
		isCategorical := split.Decision.Has(Categorical)
		namesASet := t >= 0 && t < float64(len(setStarts)-1) && t == math.Trunc(t)
		switch {
		case isCategorical && namesASet:
			split.SetStart = setStarts[int(t)]
			split.Set = tree.Sets[split.SetStart:setStarts[int(t)+1]]
		case isCategorical || math.IsNaN(t):
			s.fail("threshold", "the threshold %v is not a number, or names no set of categories", t)
		}
		tree.Splits[i] = split
	}
	return tree
}

func checkFeatures(s *section, key string, used []int, features int) {
	for _, feature := range used {
		if feature < 0 || feature >= features {
			s.fail(key, "the model has no feature %d", feature)
		}
	}
}

// checkChildren allows each node one parent, and the root none, so that no path comes round again.
func checkChildren(s *section, left, right []int) {
	leaves := len(left) + 1
	// taken is indexed by a node plus the number of leaves.
	taken := make([]bool, 2*leaves)
	taken[leaves] = true
	take := func(key string, child int) {
		if child >= len(left) || ^child >= leaves || taken[child+leaves] {
			s.fail(key, "the child %d does not exist, or has two parents", child)
			return
		}
		taken[child+leaves] = true
	}
	for i := range left {
		take("left_child", left[i])
		take("right_child", right[i])
	}
}

// readSets returns a tree's bit sets of categories, and where each starts. The last start is the end.
func readSets(s *section) (starts []int, sets []uint32) {
	count := s.integer("num_cat")
	if count == 0 {
		return nil, nil
	}
	starts = s.integers("cat_boundaries", count+1)
	last := 0
	for _, start := range starts {
		if start < last {
			s.fail("cat_boundaries", "cat_boundaries must not decrease")
		}
		last = start
	}
	return starts, s.bitWords("cat_threshold", last)
}

func readFormulas(s *section, leaves, features int) []Formula {
	constants, counts := s.floats("leaf_const", leaves), s.integers("num_features", leaves)
	total := 0
	for _, count := range counts {
		if count < 0 {
			s.fail("num_features", "num_features must not be negative")
		}
		total += count
	}
	used, coefficients := s.integers("leaf_features", total), s.floats("leaf_coeff", total)
	checkFeatures(s, "leaf_features", used, features)
	if s.fault != nil {
		return nil
	}
	formulas := make([]Formula, leaves)
	for i, count := range counts {
		formulas[i] = Formula{constants[i], used[:count], coefficients[:count]}
		used, coefficients = used[count:], coefficients[count:]
	}
	return formulas
}
