package used_test

import (
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/used"
	"github.com/nauxflow/nauxflow/internal/test/loadtest"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestUsedDeclarations(t *testing.T) {
	testenv.SkipIfShort(t)
	spec := loadtest.Spec{Entry: "entry", Statics: []goinput.Static{loadtest.Call("s", "build")}}
	loaded := loadtest.Load(t, "testdata/used", spec)
	var names []string
	for _, declared := range used.By(loaded, loaded.Jobs[0], []string{"example.com/used.table"}) {
		switch {
		case declared.Standard:
		case declared.TypeOnly:
			names = append(names, "("+declared.Name+")")
		default:
			names = append(names, declared.Name)
		}
	}
	const want = "shape square length square.area label label.String second table seed register init (live) build entry"
	if got := strings.Join(names, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
