package complete_test

import (
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/complete"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
)

// The functions of the glue, and the sites of two columns.
const (
	makesStatic, readsHidden, compares = 1, 2, 3
	inVariable, inParameter            = -1, -2
)

var lowered = &golowered.Specialization{Guard: golowered.Guard{
	Casts:        []golowered.Cast{{Foreigns: []int64{readsHidden}, Tests: []string{"sameLayout"}}},
	CallOriginal: "return original()",
}}

// newInstance has routes to the first three rows of each column. Only with canRepeat is there an original.
func newInstance(canRepeat bool) *golowered.Instance {
	column := func(node int) golowered.Column {
		return golowered.Column{
			Segments: []golowered.Segment{{Count: 3, Node: node}}, Conversion: golowered.Code{Expression: "&@"},
		}
	}
	static := golowered.Static{Parameter: "k", Repeated: golowered.Making{WhyNot: "it reads a file"}}
	if canRepeat {
		static.Repeated = golowered.Making{Go: []byte("func made()\n")}
	}
	return &golowered.Instance{
		Glue:     []byte("package glue\n\nfunc entry() {\n" + golowered.GuardMark + "}\n"),
		Original: golowered.Original{Call: []byte("package glue\n\n"), Statics: []golowered.Static{static}},
		Routes: golowered.Routes{
			Forms: []golowered.Form{{
				Foreigns: []int64{makesStatic}, Type: "*T",
				Columns: map[int64]golowered.Column{0: column(1), 1: column(2)},
			}},
			Nodes: []golowered.Node{{}, {Step: 0}, {Step: 1}},
			Steps: []golowered.Step{
				{ToPlace: golowered.Code{Expression: "table[#]"}},
				{ToPlace: golowered.Code{Expression: "made()[#]"}, Parameter: "k"},
			},
		},
	}
}

func literal(n int64) core.Operand { return core.Literal(core.I64Value(n)) }

func operate(op *core.Operation, glue int64, operands ...core.Operand) core.Let {
	args := append([]core.Operand{literal(glue)}, operands...)
	return core.Let{Local: core.Local(glue), Value: core.RValue{Kind: core.Operate, Operation: op, Args: args}}
}

func static(site, index core.Operand) core.Let {
	return operate(core.OpWrap, makesStatic, site, literal(0), literal(0), literal(4), index)
}

// firstFile returns that of the glue for a residual, or says why there is none.
func firstFile(instance *golowered.Instance, lets []core.Let) string {
	residual := &core.Program{Functions: []*core.Function{{Body: core.Block{Lets: lets}}}}
	glue, err := complete.Glue(lowered, instance, residual)
	if err != nil {
		return err.Error()
	}
	first, _ := gofile.SplitGlue(glue)
	return string(first)
}

func TestTheGlueGetsWhatTheResidualNeedsAndNoMore(t *testing.T) {
	unknown, hidden := core.Read(9), operate(core.OpLoad, readsHidden, core.Read(9))
	compared := operate(core.OpSame, compares, unknown, core.Read(makesStatic))
	type lets = []core.Let
	for _, c := range []struct {
		name        string
		lets        lets
		hasOriginal bool
		// has and lacks are texts of the glue's first file, or of the error.
		has, lacks string
	}{
		{"nothing", nil, true, "func entry", "find"},
		{"no guard", lets{static(literal(inVariable), unknown)}, true, "&table[", "sameLayout"},
		{"one row", lets{static(literal(inVariable), literal(2))}, true, "_4_2() *T {\nreturn &table[2]", "made"},
		{"a row with no route", lets{static(literal(inVariable), literal(3))}, true, "has no way", "table"},
		{"any column", lets{static(unknown, literal(0))}, true, "made()[", "_m"},
		{"a parameter", lets{static(literal(inParameter), literal(1))}, true, "func made()", "values_fill"},
		{"a comparison", lets{static(literal(inParameter), literal(1)), compared}, true, "values_fill)\n}", "table["},
		{"an unmade parameter", lets{static(literal(inParameter), unknown)}, false, "reads a file", "made()"},
		{"a guard", lets{hidden}, true, "fits {\nreturn original()", "panic"},
		{"a guard with no original", lets{hidden}, false, "panic", "original()"},
	} {
		got := firstFile(newInstance(c.hasOriginal), c.lets)
		if !strings.Contains(got, c.has) || strings.Contains(got, c.lacks) {
			t.Errorf("%s: got\n%s", c.name, got)
		}
	}
}
