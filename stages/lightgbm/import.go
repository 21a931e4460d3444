// Package lightgbm imports LightGBM's model.txt for the evaluator in examples/lightgbm.
package lightgbm

import (
	"math"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
)

// A model has the trees of one class, their nodes and leaves end to end. It is the
// record Model of examples/lightgbm/lightgbm.nx, which explains the fields.
type model struct {
	roots, feature, decision, left, right, setStart, setWords, sets canon.ArrayI64
	threshold, leaf                                                 canon.ArrayF64
}

func importModel(file []byte, class int64) (canon.Value, error) {
	var (
		m                        model
		classes, features, trees int64
	)
	err := eachSection(file, func(s *section) {
		if classes == 0 {
			classes, features = readHeader(s, class)
			return
		}
		into := &m
		if trees%classes != class {
			into = &model{} // checked all the same
		}
		into.addTree(s, features)
		trees++
	})
	return canon.Tuple{
		m.roots, m.feature, m.decision, m.threshold, m.left, m.right, m.leaf,
		m.setStart, m.setWords, m.sets, canon.I64(features),
	}, err
}

func readHeader(s *section, class int64) (classes, features int64) {
	_, averaged := s.keys["average_output"]
	if averaged {
		d := diag.New(unsupported, "this is an averaged (random forest) model, whose trees are not simply added up")
		s.fail("average_output", d.Try("train with boosting gbdt, goss or dart"))
	}
	classes = s.integer("num_tree_per_iteration")
	if classes < 1 {
		s.damaged("num_tree_per_iteration", "num_tree_per_iteration must be at least 1")
	}
	if class < 0 || class >= classes {
		d := diag.New("UnknownClass", "the model has no class %d", class)
		s.fail("num_tree_per_iteration", d.Try("choose a class from 0 to %d", classes-1))
	}
	return classes, s.integer("max_feature_idx") + 1
}

func (m *model) addTree(s *section, features int64) {
	_, marked := s.keys["is_linear"]
	if marked && s.integer("is_linear") != 0 {
		d := diag.New(unsupported, "this is a linear tree, whose leaves are formulas")
		s.fail("is_linear", d.Try("train with linear_tree=false"))
	}
	leaves := s.integer("num_leaves")
	nodes := leaves - 1
	feature, decision := s.integers("split_feature", nodes), s.integers("decision_type", nodes)
	threshold := s.floats("threshold", nodes)
	left, right := s.integers("left_child", nodes), s.integers("right_child", nodes)
	values := s.floats("leaf_value", leaves)
	boundaries, sets := readSets(s)
	if s.err != nil {
		return
	}

	// Each node and leaf may have one parent, and the root none: so no path comes round again.
	firstNode, firstLeaf, seen := int64(len(m.feature)), int64(len(m.leaf)), map[int64]bool{}
	place := func(key string, child int64) int64 {
		if seen[child] || child >= nodes || ^child >= leaves {
			s.damaged(key, "the child %d does not exist, or has two parents", child)
		}
		seen[child] = true
		if child < 0 {
			return child - firstLeaf
		}
		return child + firstNode
	}
	m.roots = append(m.roots, place("num_leaves", min(nodes-1, 0)))
	for i := range nodes {
		const categorical, lastDecision = 1, 11
		if feature[i] < 0 || feature[i] >= features {
			s.damaged("split_feature", "the model has no feature %d", feature[i])
		}
		if decision[i] < 0 || decision[i] > lastDecision {
			s.damaged("decision_type", "%d is no decision type", decision[i])
		}
		var start, words int64
		switch t := threshold[i]; {
		case decision[i]&categorical == 0 && !math.IsNaN(t):
		case t >= 0 && t < float64(len(boundaries)-1) && t == math.Trunc(t):
			start, words = int64(len(m.sets))+boundaries[int(t)], boundaries[int(t)+1]-boundaries[int(t)]
		default:
			s.damaged("threshold", "the threshold %v is not a number, or names no set of categories", t)
		}
		m.setStart, m.setWords = append(m.setStart, start), append(m.setWords, words)
		m.left = append(m.left, place("left_child", left[i]))
		m.right = append(m.right, place("right_child", right[i]))
	}
	m.feature, m.decision = append(m.feature, feature...), append(m.decision, decision...)
	m.threshold = append(m.threshold, threshold...)
	m.leaf, m.sets = append(m.leaf, values...), append(m.sets, sets...)
}

// readSets returns a tree's bit sets of categories, and where each starts.
func readSets(s *section) (boundaries, sets []int64) {
	count := s.integer("num_cat")
	if count == 0 {
		return nil, nil
	}
	last := int64(0)
	boundaries = s.integers("cat_boundaries", count+1)
	for _, boundary := range boundaries {
		if boundary < last {
			s.damaged("cat_boundaries", "cat_boundaries must not decrease")
		}
		last = boundary
	}
	return boundaries, s.integers("cat_threshold", last)
}
