package model_test

import (
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/lightgbm/model"
)

func TestAModelThatLacksATreeIsRefused(t *testing.T) {
	const (
		one      = "num_tree_per_iteration=1\n"
		listed   = one + "tree_sizes=9 9 9\n"
		end      = "end of trees\n"
		counted  = end + "feature_importances:\na=b=2\nc=1\n\nparameters:\n[seed: 7]\nother=9\n"
		ofGain   = counted + "[saved_feature_importance_type: 1]\n"
		oldEnd   = "feature importances:\na=3\n"
		stump    = "num_leaves=2\nnum_cat=0\nsplit_feature=0\nthreshold=1\ndecision_type=2\n"
		children = "left_child=-1\nright_child=-2\n"
	)
	// Each character of trees is the number of one, and a ! cuts the one before it short.
	for _, c := range []struct{ header, trees, trailer, want string }{
		{listed, "012", counted, ""},
		{one, "012", counted, ""},
		{one, "012", oldEnd, ""},
		{one, "01", ofGain, ""},
		{one + "tree_sizes=9 9\n", "01", counted, ""}, // as when it is saved from a later iteration
		{one, "12", end, "Tree=1 stands where Tree=0 should"},
		{one, "02", end, "Tree=2 stands where Tree=1 should"},
		{listed, "011", end, "Tree=1 stands where Tree=2 should"},
		{listed, "01", end, "2 trees of 3"},
		{listed, "", end, "0 trees of 3"},
		{listed, "0123", end, "lists only 3"},
		{"num_tree_per_iteration=2\n", "012", end, "whole rounds of 2"},
		{one, "01", counted, "count 3 splits, and the trees have 2"},
		{one, "01", oldEnd, "count 3 splits, and the trees have 2"},
		{listed, "01!2", end, "cut short"},
		{listed, "012!", end, "cut short"},
	} {
		file := "tree\nversion=v4\nmax_feature_idx=0\n" + c.header
		for _, number := range c.trees {
			if number == '!' {
				file = strings.TrimSuffix(file, "5\nshrinkage=1\n") + "\n"
			} else {
				file += "Tree=" + string(number) + "\n" + stump + children + "leaf_value=1 2.25\nshrinkage=1\n"
			}
		}
		_, err := model.Parse([]byte(file + c.trailer))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
