package lightgbm_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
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
		{"is_linear=0", "is_linear=1", "linear tree", 20},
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
