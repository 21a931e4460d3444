// Package lightgbm imports LightGBM's model.txt for examples/lightgbm/lightgbm.nx. The parser is
// that of the example's Go evaluator.
//
// It is trusted, since the host takes what it gives as the user's declaration. It is right because it only lays out
// as columns the trees that package model has read and checked.
package lightgbm

import (
	"errors"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/lightgbm/model"
)

const (
	invalid     diag.Code = "InvalidModel"
	unsupported diag.Code = "UnsupportedModel"
	usePredict            = "examples/lightgbm/predict.hcl"
)

// A record has the trees of one class, their nodes and leaves end to end. It is the
// record Model of examples/lightgbm/lightgbm.nx, which explains the fields.
type record struct {
	roots, feature, decision, left, right, setStart, setWords, sets canon.ArrayI64
	threshold, leaf                                                 canon.ArrayF64
}

func importModel(file []byte, class int) (value canon.Value, warnings diag.List, err error) {
	m, err := model.Parse(file)
	if fault, ok := errors.AsType[*model.Error](err); ok {
		code := invalid
		if fault.Unsupported {
			code = unsupported
		}
		return nil, nil, atLine(fault.Line, diag.New(code, "%s", fault.Message).Try("%s", fault.Hint))
	}
	if err := checkSupported(m, class); err != nil {
		return nil, nil, err
	}
	var r record
	for i := class; i < len(m.Trees); i += m.Classes {
		r.add(&m.Trees[i])
	}
	return canon.Tuple{
		r.roots, r.feature, r.decision, r.threshold, r.left, r.right, r.leaf, r.setStart, r.setWords, r.sets,
		canon.I64(m.Features),
	}, warningsOf(m, class), nil
}

func atLine(line int, d diag.Diagnostic) diag.Diagnostic {
	d.Place.Artifact, d.Place.Line = "model", line
	return d
}

func checkSupported(m *model.Model, class int) error {
	if m.Averaged {
		return atLine(m.Line("average_output"),
			diag.New(unsupported, "this is an averaged (random forest) model, whose trees are not simply added up").
				Try("generate it with %s, or train with boosting gbdt, goss or dart", usePredict))
	}
	if class < 0 || class >= m.Classes {
		return atLine(m.Line("num_tree_per_iteration"),
			diag.New("UnknownClass", "the model has no class %d", class).
				Try("choose a class from 0 to %d", m.Classes-1))
	}
	for _, tree := range m.Trees {
		if tree.Formulas != nil {
			return atLine(tree.LinearLine, diag.New(unsupported, "this is a linear tree, whose leaves are formulas").
				Try("generate the model with %s, or train with linear_tree=false", usePredict))
		}
	}
	return nil
}

// warningsOf lists the ways in which the result is not what the model's trainer may expect.
func warningsOf(m *model.Model, class int) diag.List {
	var warnings diag.List
	if m.Classes > 1 {
		warnings = append(warnings, atLine(m.Line("num_tree_per_iteration"),
			diag.New("OneClass", "the model has %d classes, and this is the raw score of class %d alone",
				m.Classes, class).
				Try("run once for each class, or get them all at once with %s", usePredict)))
	}
	for _, column := range m.PandasCodes() {
		const longest = 1000
		if len(column) > longest {
			column = strings.ToValidUTF8(column[:longest], "") + "..."
		}
		warnings = append(warnings, atLine(0,
			diag.New("PandasCategories", "a row must hold codes in place of the pandas categories of %s", column).
				Try("pass a category's code, and NaN for any other value; %s lists every code", usePredict)))
	}
	return warnings
}

func (r *record) add(tree *model.Tree) {
	firstSplit, firstLeaf, firstSet := len(r.feature), len(r.leaf), len(r.sets)
	renumber := func(node int) int64 {
		if node < 0 {
			return int64(node - firstLeaf)
		}
		return int64(node + firstSplit)
	}
	r.roots = append(r.roots, renumber(tree.Root()))
	for _, split := range tree.Splits {
		setStart := 0
		if split.Decision.Has(model.Categorical) {
			setStart = firstSet + split.SetStart
		}
		r.feature = append(r.feature, int64(split.Feature))
		r.decision = append(r.decision, int64(split.Decision))
		r.threshold = append(r.threshold, split.Threshold)
		r.left = append(r.left, renumber(split.Left))
		r.right = append(r.right, renumber(split.Right))
		r.setStart = append(r.setStart, int64(setStart))
		r.setWords = append(r.setWords, int64(len(split.Set)))
	}
	r.leaf = append(r.leaf, tree.Leaves...)
	for _, word := range tree.Sets {
		r.sets = append(r.sets, int64(word))
	}
}
