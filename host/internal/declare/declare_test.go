package declare

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func declared(t *testing.T) *Declared {
	dir := t.TempDir()
	testenv.Write(t, dir, "s.nx", "fn main(k: I64, x: I64) -> I64 {\n  k * x\n}\n")
	file := testenv.Must(config.Parse(filepath.Join(dir, "p.hcl"), `specialization "s" {
  source = "s.nx"
  static = { k = 3 }
  budget { max_variants = 5 }
}`, nil))(t)
	return testenv.Must(Read(file.Specs[0], &Sources{}))(t)
}

func TestAFaultIsPlacedByItsDataAndNotByItsWords(t *testing.T) {
	d := declared(t)
	fault := diag.New("Fault", "in function[0]").Try("raise max_variants")
	for want, c := range map[string]diag.Diagnostic{
		"p.hcl:1": fault,
		"p.hcl:4": fault.InBudget("max_variants"),
		"s.nx:2":  fault.InBudget("max_variants").At("function[0].LetValue[0]"),
	} {
		got := diag.From(d.Locate(c))[0]
		if fmt.Sprintf("%s:%d", filepath.Base(got.Place.File), got.Place.Line) != want || got.Message != "in `main`" {
			t.Errorf("got %v, want it at %s", got, want)
		}
	}
}

func TestLookupsThatDoNotFitTheSourceDoNoHarm(t *testing.T) {
	places := declared(t).Source.Lookups(&canon.R1Report{Functions: []canon.R1Function{
		{ID: 0, Lookups: []canon.R1Lookup{{Node: 0}, {Node: 0}, {Node: 1 << 30}}},
		{ID: 9, Lookups: []canon.R1Lookup{{Node: 0}}},
	}})
	if len(places) != 2 || places[0].Line != 2 || places[1].Node != "function[0]" {
		t.Errorf("got %+v", places)
	}
}

func TestNamesAreUsedOnlyIfTheyCompileToTheSource(t *testing.T) {
	d := declared(t)
	bare := testenv.Must(Decode("source.core", d.Source.Bytes))(t)
	if named, fit := bare.Named(canon.EncodeNames(d.Source.Names)); !fit || named.Params()[1].Name != "x" {
		t.Error("its own names do not fit")
	}
	other := *d.Source.Names
	other.Text = strings.Replace(other.Text, "*", "+", 1)
	if named, fit := bare.Named(canon.EncodeNames(&other)); fit || named.Params()[1].Name != "v1" {
		t.Error("another program's names fit")
	}
}
