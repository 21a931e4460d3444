package snapshot_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/snapshot"
	"github.com/nauxflow/nauxflow/internal/test/loadtest"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

const constructors = `package main

import (
	"errors"
	"fmt"
	"os"
)

type config struct {
	Small  int8
	Weight float64
	Narrow float32
	Big    uint64
	Any    any
}

var early = Early(1)

func init() { fmt.Println("init prints") }
func main() {}

func entry(c config, x int) int { return int(c.Small) + x }

func fails() (config, error) { return config{}, errors.New("no good") }
func panics() config         { var m map[int]int; m[1] = 1; return config{} }
func exits() config          { os.Exit(3); return config{} }
func blocks() config         { select {} }
func spins() config          { for {} }
func wrong() int             { return 0 }
func huge() config           { return config{Any: make([]byte, 65<<20)} }
func sums(xs ...int8) config { return config{Small: xs[0] + xs[1]} }

func reads(name string) (config, error) {
	_, err := os.ReadFile(name)
	return config{}, err
}
`

func TestEachFaultOfAStaticValueIsItsOwn(t *testing.T) {
	folder := loadtest.Module(t, constructors)
	testenv.Write(t, folder, "early.go", "this is not Go")
	data := func(text string) goinput.Static { return loadtest.JSON("c", text) }
	cases := []struct {
		static goinput.Static
		want   string
	}{
		{data(`{"Small": 1, "Big": 18446744073709551615, "Weight": 9007199254740992, "Any": 1e300}`), ""},
		{data(`{"Smal": 1}`), `unknown field "Smal"`},
		{data(`{"Small": 128}`), "number 128"},
		{data(`{"Big": 7, "Small": "1"}`), `{"Big": 7, "Small": "1"` + "`"},
		{data(`{"Weight": 9007199254740993}`), "9007199254740993 would be rounded in a float64"},
		{data(`{"Narrow": 16777217}`), "would be rounded in a float32"},
		{data(`{"Any": {"a": [9007199254740993]}}`), "would be rounded"},
		{loadtest.JSON("see", "1"), `no parameter "see"`},
		{loadtest.Call("c", "fails"), "fails failed: no good"},
		{loadtest.Call("c", "panics"), "panics panicked at p.go:25: assignment to entry in nil map"},
		{loadtest.Call("c", "exits"), "exit status 3"},
		{loadtest.Call("c", "blocks"), "it would hang"},
		{loadtest.Call("c", "spins"), "spins did not finish in 3s"},
		{loadtest.Call("c", "wrong"), "wrong returns (int)"},
		{loadtest.Call("c", "absent"), `no function "absent"`},
		{loadtest.Call("c", "fails", "extra"), "gives it 1 arguments"},
		{loadtest.Call("c", "huge"), "more than 64 MiB"},
		{loadtest.Call("c", "reads", "go.mod"), ""},
		{goinput.Static{Parameter: "c", Call: "sums", Args: append(data("1").Args, data("2").Args...)}, ""},
	}
	var specs []loadtest.Spec
	for _, c := range cases {
		specs = append(specs, loadtest.Spec{Entry: "entry", Statics: []goinput.Static{c.static}})
	}
	specs[0].Func, specs[0].File = "Early", filepath.Join(folder, "early.go")
	loaded := testenv.Must(load.Load(t.Context(), folder, loadtest.Jobs(specs...)))(t)
	testenv.Check(t, snapshot.Take(t.Context(), loaded, loadtest.Runner(3*time.Second)))
	for i, job := range loaded.Jobs {
		err := job.Err
		if err == nil {
			err = job.Outcomes[0].Err
		}
		loadtest.WantError(t, fmt.Sprint("case ", i), err, cases[i].want)
	}
}
