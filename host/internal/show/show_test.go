package show

import (
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
)

func TestArtifactsOfX2AreShown(t *testing.T) {
	program := &core.Program{Deep: true, Functions: []*core.Function{{
		Result: core.I64, Body: core.Block{Exit: core.Exit{Args: []core.Operand{core.Literal(core.I64Value(7))}}},
	}}}
	witness := &canon.Witness{
		Patterns: []canon.Pattern{
			{Kind: canon.AnyPattern},
			{Kind: canon.BufferPattern, Length: 4, Indexes: []uint32{2}, Parts: []uint32{0, 0}},
		},
		Claims: []canon.Claim{{Lengths: []canon.LeastLength{{Parameter: 0, Length: 3}}}},
	}
	report := &canon.R1Report{Functions: []canon.R1Function{{Lookups: []canon.R1Lookup{{Node: 5}}}}}
	for _, c := range []struct {
		file []byte
		want string
	}{
		{canon.EncodeProgram(program), "7"},
		{canon.EncodeValue(canon.ArrayChar("text")), `"text"`},
		{witness.Encode(), "buffer of 4, with patterns [0] at [2]"},
		{witness.Encode(), "parameter 0 has at least 3 elements"},
		{report.Encode(), "node 5 of function 0 reads static data"},
	} {
		a, err := Of(c.file)
		if err != nil || !strings.Contains(a.String(), c.want) {
			t.Errorf("got %v and %v, want %q", a, err, c.want)
		}
	}
}

func TestALargeValueIsDescribedInBrief(t *testing.T) {
	if got := Brief(make(canon.ArrayI64, 1000), nil); !strings.HasPrefix(got, "(1 node, 1000 array elements") {
		t.Errorf("got %s", got)
	}
}
