package gobuilds

import (
	"runtime"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
	"github.com/nauxflow/nauxflow/internal/gosrc/used"
	"github.com/nauxflow/nauxflow/internal/test/loadtest"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestWhatAFunctionNeedsOfABuild(t *testing.T) {
	testenv.SkipIfShort(t)
	if runtime.GOOS != "linux" {
		t.Skip("the constraints below are those for Linux")
	}
	// want has the constraint, then whether Unicode's version counts, and then whether the static value may differ.
	cases := []struct{ entry, constructor, argument, want string }{
		{entry: "counts"},
		{entry: "adds", want: "64"},
		{entry: "promised"},
		{entry: "cuts", want: "64"},
		{entry: "parses", want: "64"},
		{entry: "greatest", want: "64"},
		{entry: "separator", want: "!(windows || plan9)"},
		{entry: "errno", want: "linux && !android && " + runtime.GOARCH},
		{entry: "sine", want: "!s390x"},
		{entry: "hidden", want: "!old"},
		{entry: "letter", want: " unicode"},
		{entry: "spaces"},
		{"text", "lowered", "ABC", ""},
		{"text", "lowered", "ÀBC", " unicode again"},
		{"text", "quoted", "À", " unicode again"},
		{"number", "checked", "À", ""},
		{"number", "digits", "12", "64"},
		{"number", "hashed", "12", "64 again"},
		{"number", "compared", "12", "64 again"},
		{"number", "switched", "12", "64 again"},
		{"number", "bounded", "12", "64"},
		{"number", "truncated", "1e3", ""},
		{"number", "truncated", "1e300", runtime.GOARCH + " again"},
		{"number", "exponential", "1", runtime.GOARCH + " again"},
	}
	var specs []loadtest.Spec
	for _, c := range cases {
		spec := loadtest.Spec{Entry: c.entry}
		if c.constructor != "" {
			spec.Statics = []goinput.Static{loadtest.Call("k", c.constructor, c.argument)}
		}
		specs = append(specs, spec)
	}
	loaded := loadtest.Load(t, "testdata/needs", specs...)
	for i, c := range cases {
		job := loaded.Jobs[i]
		f := NewSource(loaded).Examine(job, used.By(loaded, job, nil))
		got := strings.Replace(f.Right.String(), wide.String(), "64", 1)
		if f.Unicode != "" {
			got += " unicode"
		}
		if len(f.MustRepeat(Set{}, true)) > 0 {
			got += " again"
		}
		if got != c.want {
			t.Errorf("%s %s(%s): got %q, want %q", c.entry, c.constructor, c.argument, got, c.want)
		}
	}
}
