package syntax_test

import (
	"bytes"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
	"github.com/nauxflow/nauxflow/internal/test/vectors"
)

func roundTrip(t testing.TB, p *core.Program, names *core.Names) {
	t.Helper()
	text := syntax.Print(p, names)
	unit, err := syntax.Compile("printed.nx", text, "")
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	if !bytes.Equal(canon.EncodeProgram(unit.Program), canon.EncodeProgram(p)) {
		t.Fatalf("this text:\n%s\ncompiles to:\n%s", text, syntax.Print(unit.Program, nil))
	}
	for i, f := range unit.Program.Functions {
		if spans := len(unit.Names.Functions[i].Nodes); spans != f.Body.NodeCount() {
			t.Fatalf("function %d has %d spans for %d nodes", f.ID, spans, f.Body.NodeCount())
		}
	}
}

func TestEveryVectorSurvivesPrintAndParse(t *testing.T) {
	survive := func(t *testing.T, source []byte) { roundTrip(t, testenv.Must(canon.DecodeVerified(source))(t), nil) }
	vectors.EachCase(t, func(t *testing.T, c vectors.Case) { survive(t, c.Source) })
	for _, p := range vectors.Programs(t) {
		if len(p.Codes) == 0 {
			survive(t, p.Source)
		}
	}
	for _, pattern := range []string{"bench/*/source.core", "bundles/*/residual.core"} {
		for _, path := range testenv.Glob(t, vectors.Path(pattern)) {
			survive(t, testenv.Read(t, path))
		}
	}
}
