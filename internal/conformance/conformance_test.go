package conformance_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/conformance"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/sdk"
	"github.com/nauxflow/nauxflow/sdk/sdktest"
)

func TestTheStockOperationsConform(t *testing.T) {
	if *update {
		updateArchives(t)
		t.Skip("the archives are written; run the test again")
	}
	for _, op := range inproc.Operations() {
		if op.Name != "gogen.file" { // which is only ever asked of the stock plugin, and so has no vectors
			t.Run(op.Name, func(t *testing.T) { sdktest.Conform(t, op) })
		}
	}
}

func TestWhatTheStockOperationsGiveIsProved(t *testing.T) {
	for _, operation := range []string{"r1.specialize", "equiv.derive"} {
		for _, v := range conformance.Vectors(operation) {
			if err := inproc.Job(maps.Clone(v.Inputs)).Run(operation, "equiv.check"); err != nil {
				t.Errorf("%s on %s: %v", operation, v.Name, err)
			}
		}
	}
}

func TestGoIsJudgedByItsTypes(t *testing.T) {
	const source = `type O = No | Yes(F64) fn main(o: O, a: [Byte]) -> (I64, ()) { (len(a), ()) }`
	const right = `package p
		import "errors"
		type O struct { Tag int; Yes0 float64 }
		type R struct { F0 int64; F1 struct{} }
		func Run(o O, a []byte) (r R, err error) { return r, errors.New("x") }`
	v := conformance.Vector{
		Operation: "gogen.emit", Inputs: sdk.Artifacts{"program": inproc.Compile(t, source)["source"]},
	}
	testenv.Check(t, v.Compare(sdk.Artifacts{"go": []byte(right)}, nil))

	for _, c := range []struct{ old, changed, want string }{
		{right, "not Go", "not a valid Go package"},
		{right, "", "not a valid Go package"},
		{"return r,", "return 1,", "not a valid Go package"},
		{"package p", "package main", "cannot be imported"},
		{`"errors"`, `"example.com/errors"`, "not in the standard library"},
		{"func Run", "func run", "no function Run"},
		{"a []byte", "a []int64", "does not take"},
		{"a []byte", "a []byte, b bool", "does not take"},
		{"Tag int;", "", "does not take"},
		{"Yes0", "yes0", "does not take"},
		{"F0 int64", "F0 int", "does not take"},
		{"err error", "err any", "does not take"},
	} {
		err := v.Compare(sdk.Artifacts{"go": []byte(strings.Replace(right, c.old, c.changed, 1))}, nil)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want %q", c.changed, err, c.want)
		}
	}
}
