package cpuprofile

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime/pprof"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/pprof/profile"

	"github.com/nauxflow/nauxflow/host/internal/problem"
)

func TestDeclaredName(t *testing.T) {
	for symbol, want := range map[string]string{
		"main.parseLine":                       "main.parseLine",
		"main.parse2":                          "main.parse2",
		"regexp.(*Regexp).doExecute":           "regexp.Regexp.doExecute",
		"example.com/a.T.M-fm":                 "example.com/a.T.M",
		"example.com/a.f.func1.2":              "example.com/a.f",
		"example.com/a.f-range1":               "example.com/a.f",
		"example.com/a.f.deferwrap1":           "example.com/a.f",
		"slices.Index[go.shape.[]int,int]":     "slices.Index",
		"example.com/a.(*Set[...]).Has":        "example.com/a.Set.Has",
		"gopkg.in/yaml%2ev3.(*parser).mapping": "gopkg.in/yaml.v3.parser.mapping",
	} {
		if got := declaredName(symbol); got != want {
			t.Errorf("%s is read as %s, want %s", symbol, got, want)
		}
	}
}

// cpuProfile has a sample of each length of time, in which outer has inner inlined and that calls leaf.
func cpuProfile(t *testing.T, nanoseconds ...int64) []byte {
	outer := &profile.Function{ID: 1, Name: "p.outer", Filename: "p.go"}
	inner, leaf := &profile.Function{ID: 2, Name: "p.inner"}, &profile.Function{ID: 3, Name: "p.leaf"}
	p := &profile.Profile{
		SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}, {Type: "cpu", Unit: "nanoseconds"}},
		Function:   []*profile.Function{outer, inner, leaf},
		Location: []*profile.Location{
			{ID: 1, Line: []profile.Line{{Function: leaf}}},
			{ID: 2, Line: []profile.Line{{Function: inner}, {Function: outer}}},
		},
	}
	for _, time := range nanoseconds {
		p.Sample = append(p.Sample, &profile.Sample{Location: p.Location, Value: []int64{1, time}})
	}
	var encoded bytes.Buffer
	if err := p.Write(&encoded); err != nil {
		t.Fatal(err)
	}
	return encoded.Bytes()
}

func read(t *testing.T, content []byte) ([]Sample, error) {
	path := filepath.Join(t.TempDir(), "cpu.pprof")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func TestRead(t *testing.T) {
	got, err := read(t, cpuProfile(t, 30, 10))
	stack := []Frame{{"p.outer", "p.go"}, {"p.inner", ""}, {"p.leaf", ""}}
	if diff := cmp.Diff([]Sample{{stack, 0.75}, {stack, 0.25}}, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestUselessProfiles(t *testing.T) {
	var heap bytes.Buffer
	if err := pprof.WriteHeapProfile(&heap); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		content []byte
		want    string
	}{
		{nil, "is empty"},
		{[]byte("404 page not found\n"), "is not a pprof profile"},
		{cpuProfile(t, 1)[:40], "is cut short"},
		{cpuProfile(t), "has no samples"},
		{heap.Bytes(), "is not a CPU profile: it measures alloc_objects"},
	} {
		_, err := read(t, c.content)
		if problem.ClassOf(err) != problem.Invalid || !strings.Contains(err.Error(), c.want) {
			t.Errorf("the error is %v, want one that says %q", err, c.want)
		}
	}
}
