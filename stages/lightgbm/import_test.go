package lightgbm_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/stages/lightgbm"
)

func importText(text string) ([]byte, error) {
	outputs, err := inproc.Job{"model": []byte(text)}.Call("lightgbm.import")
	return outputs["value"], err
}

func TestARefusalNamesItsCauseAndLine(t *testing.T) {
	text := testenv.Example(t, "lightgbm/model.txt")
	for _, c := range []struct {
		old, changed, want string
		line               int
	}{
		{"is_linear=0", "is_linear=1\nleaf_const=1 2 3\nnum_features=0 0 0", "linear tree", 20},
		{"version=v4", "version=v5", `"v5"`, 2},
		{"objective=regression", "average_output", "random forest", 7},
		{"right_child=1 -3", "right_child=1 0", "two parents", 18},
		{"split_feature=0 1", "split_feature=0 3", "no feature 3", 14},
		{"leaf_value=180 265.5 340", "leaf_value=180 265.5", "leaf_value", 19},
	} {
		_, err := importText(strings.Replace(text, c.old, c.changed, 1))
		list := diag.From(err)
		if list == nil || !strings.Contains(list[0].Message, c.want) || list[0].Place.Line != c.line {
			t.Errorf("%s: got %+v, want %q on line %d", c.changed, list, c.want, c.line)
		}
	}
}

func TestCRLFABOMAndBlankLinesChangeNothing(t *testing.T) {
	text := testenv.Example(t, "lightgbm/model.txt")
	want := testenv.Must(importText(text))(t)
	got := testenv.Must(importText("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n\r\n")))(t)
	if !bytes.Equal(got, want) {
		t.Error("the value differs")
	}
}

func TestItWarnsOfOneClassAndOfPandasCodes(t *testing.T) {
	text := testenv.Example(t, "lightgbm/model.txt")
	for _, c := range []struct{ model, want string }{
		{text, ""},
		{strings.Replace(text, "iteration=1", "iteration=2", 1), "2 classes, and this is the raw score of class 0"},
		{text + "pandas_categorical:[[10, 20, 30, 40]]", "feature 2, district: 10 = 0, 20 = 1, 30 = 2, 40 = 3"},
	} {
		ctx, warnings := sdk.CollectWarnings(t.Context())
		testenv.Must(lightgbm.Operations()[0].Run(ctx, sdk.Artifacts{"model": []byte(c.model)}))(t)
		got := ""
		for _, warning := range warnings() {
			got += warning.Message
		}
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("got the warnings %q, want %q", got, c.want)
		}
	}
}

func FuzzLightGBM(f *testing.F) {
	f.Add(testenv.Example(f, "lightgbm/model.txt"))
	f.Fuzz(func(t *testing.T, text string) {
		if value, err := importText(text); err == nil {
			testenv.Must(canon.DecodeValue(value))(t)
		} else if diag.From(err) == nil {
			t.Fatal(err)
		}
	})
}
