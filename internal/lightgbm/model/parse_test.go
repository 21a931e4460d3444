package model_test

import (
	"encoding/binary"
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/nauxflow/nauxflow/internal/lightgbm/model"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func example(t *testing.T) string { return testenv.Example(t, "lightgbm/model.txt") }

// oldExample ends as old versions ended a file.
func oldExample(t *testing.T) string {
	return strings.NewReplacer("v4", "v2", "end of trees", "feature importances:\narea=1").Replace(example(t))
}

func score(t *testing.T, file []byte, row ...float64) float64 {
	t.Helper()
	scores := make([]float64, 1)
	testenv.Must(model.Parse(file))(t).Scores(row, scores)
	return scores[0]
}

func TestHowAFileWasSavedChangesNothing(t *testing.T) {
	text := example(t)
	wide := testenv.Must(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text))))(t)
	for name, file := range map[string]string{
		"CRLF and a BOM": "\ufeff" + strings.ReplaceAll(text, "\n", " \r\n\r\n"),
		"UTF-16":         string(wide),
		"version 2":      oldExample(t),
	} {
		if got := score(t, []byte(file), 95, 4, 1); got != 364.25 {
			t.Errorf("%s gives %v", name, got)
		}
	}
}

func TestARealFileOfVersion2(t *testing.T) {
	file := testenv.Read(t, testenv.Shared(t, "cases", "importers", "lightgbm-v2.txt"))
	if got := score(t, file, 0.5); got != 31.933221230581267 {
		t.Errorf("got %v", got)
	}
}

func TestAFileThatIsCutShortIsRefused(t *testing.T) {
	for text, end := range map[string]string{example(t): "end of trees", oldExample(t): "feature importances:"} {
		for length := range strings.Index(text, end) + len(end) {
			if _, err := model.Parse([]byte(text[:length])); err == nil {
				t.Fatalf("it reads a file that ends with %q", text[max(0, length-30):length])
			}
		}
	}
}

func TestARefusalNamesItsCauseAndLine(t *testing.T) {
	for _, c := range []struct {
		old, changed, want string
		line               int
	}{
		{"tree", "{", "not a LightGBM text model", 1},
		{"version=v2", "version=v5", `the version "v5"`, 2},
		{"version=v2\nnum_class=1\nnum_tree_per_iteration=1", "num_class=1", "a version before v2", 1},
		{"label_index=0", "tree_sizes=1 2 3", "2 trees of 3", 5},
		{"label_index=0", "num_class=1", "given twice", 5},
		{"iteration=1", "iteration=0", "at least 1", 4},
		{"max_feature_idx=2", "max_feature_idx=-1", "at least 0", 6},
		{"num_leaves=3", "num_leaves=0", "at least 1", 12},
		{"72.5", "nan", "not a number", 15},
		{"72.5", "7x", `"7x"`, 15},
		{"decision_type=2 2", "decision_type=2 12", "no decision type", 16},
		{"left_child=-1 -2", "left_child=-1 -4", "does not exist", 17},
		{"threshold=0", "threshold=1", "no set of categories", 27},
		{"cat_boundaries=0 1", "cat_boundaries=2 1", "must not decrease", 32},
		{"is_linear=0", "is_linear=1", "leaf_const has 0 numbers", 11},
		{
			"is_linear=0", "is_linear=1\nleaf_const=0 0 0\nnum_features=1 0 0\nleaf_features=3\nleaf_coeff=1",
			"no feature 3", 23,
		},
	} {
		_, err := model.Parse([]byte(strings.Replace(oldExample(t), c.old, c.changed, 1)))
		fault, _ := errors.AsType[*model.Error](err)
		if fault == nil || !strings.Contains(fault.Message, c.want) || fault.Line != c.line {
			t.Errorf("%s: got %#v, want %q on line %d", c.changed, fault, c.want, c.line)
		}
	}
}

func TestPandasCodes(t *testing.T) {
	for categories, want := range map[string][]string{
		`null`:                      nil,
		`[]`:                        nil,
		`[["a", "\u00e9", 1.5, 7]]`: {`feature 2, district: "a" = 0, "é" = 1, 1.5 = 2, 7 = 3`},
		`[["\u001b\n"]]`:            {`the frame's category column 1 of 1: "\x1b\n" = 0`},
		`[[1], [true]]`: {
			"the frame's category column 1 of 2: 1 = 0", "the frame's category column 2 of 2: true = 0",
		},
		`[[1, Infinity]]`: {"these columns, counted from 0 in each: [[1, Infinity]]"},
	} {
		m := testenv.Must(model.Parse([]byte(example(t) + "\npandas_categorical:" + categories + "\n")))(t)
		if got := m.PandasCodes(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %q", categories, got)
		}
	}
}
