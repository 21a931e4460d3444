package explain

import (
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestALookupIsExplainedOnItsLine(t *testing.T) {
	unit := testenv.Must(syntax.Compile("f.nx", "fn main(table: [I64], i: I64) -> I64 {\n  table[i]\n}\n", ""))(t)
	slots := []canon.Slot{{Static: canon.ArrayI64{1, 2}}, {Dynamic: core.I64}}
	fates := slices.Repeat([]canon.Fate{canon.Kept}, unit.Program.NodeCount())
	for want, lookup := range map[string]canon.R1Lookup{
		"static data is still read at an unknown index, which depends on `i`": {},
		"because `i` of `main` takes too many values":                         {TooManyValues: true, Position: 1},
	} {
		sheet := NewSheet(unit.Program, unit.Names, slots)
		sheet.MarkR1(&canon.R1Report{Functions: []canon.R1Function{{Fates: fates, Lookups: []canon.R1Lookup{lookup}}}})
		if line := sheet.Lines()[1]; line.Fate != Kept || !strings.Contains(strings.Join(line.Why, "\n"), want) {
			t.Errorf("got %+v, want %q", line, want)
		}
	}
}

func TestAPageKeepsTheUsersTextAsText(t *testing.T) {
	const markup = "<script>"
	e := &Explanation{
		Title: markup, Lines: []Line{{Text: markup, Why: []string{"`" + markup + "`"}}},
		Residual: markup, Warnings: diag.List{{Message: markup}},
	}
	var page strings.Builder
	testenv.Check(t, e.WriteHTML(&page))
	if strings.Contains(page.String(), markup) || !strings.Contains(page.String(), "Warning: &lt;script&gt;") {
		t.Error(page.String())
	}
}
