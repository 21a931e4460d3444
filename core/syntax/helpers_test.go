package syntax_test

import (
	"bytes"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/core/syntax"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

var programs = flag.Uint64("programs", 100, "how many programs each seeded test makes")

// compile also checks that the program prints back, and that each of its nodes has a span.
func compile(t *testing.T, text string) *syntax.Unit {
	t.Helper()
	unit, err := syntax.Compile("a.nx", text, "")
	if err != nil {
		t.Fatalf("%v\nin: %.3000s", err, text)
	}
	requireSpans(t, unit)
	requirePrintsBack(t, unit.Program, unit.Names)
	return unit
}

func requireSpans(t *testing.T, unit *syntax.Unit) {
	t.Helper()
	for i, f := range unit.Program.Functions {
		if spans := len(unit.Names.Functions[i].Nodes); spans != f.Body.NodeCount() {
			t.Fatalf("function %d has %d spans for %d nodes", f.ID, spans, f.Body.NodeCount())
		}
	}
}

func requirePrintsBack(t *testing.T, p *core.Program, names *core.Names) {
	t.Helper()
	text := syntax.Print(p, names)
	again, err := syntax.Compile("printed.nx", text, "")
	if err != nil {
		t.Fatalf("%v\nin: %.10000s", err, text)
	}
	if !bytes.Equal(canon.EncodeProgram(again.Program), canon.EncodeProgram(p)) {
		t.Fatalf("this text:\n%.10000s\ncompiles to:\n%.10000s", text, syntax.Print(again.Program, nil))
	}
	requireSpans(t, again)
}

// runner returns a function that runs a program on integers, and gives its value, its fault or its error as text.
func runner(t *testing.T, unit *syntax.Unit) func(args ...int64) string {
	t.Helper()
	interpreter := testenv.Must(core.NewInterpreter(unit.Program))(t)
	return func(args ...int64) string {
		var values []core.Value
		for _, n := range args {
			values = append(values, core.I64Value(n))
		}
		outcome, err := interpreter.Run(values, 10_000_000)
		switch {
		case err != nil:
			return err.Error()
		case outcome.Fault != core.NoFault:
			return outcome.Fault.String()
		default:
			return outcome.Value.String()
		}
	}
}

// requireResults runs each body as that of main, after some declarations.
func requireResults(t *testing.T, declarations string, results map[string]string) {
	t.Helper()
	for body, want := range results {
		got := runner(t, compile(t, declarations+"fn main() -> I64 { "+body+" }"))()
		if got != want {
			t.Errorf("%s gives %s, want %s", body, got, want)
		}
	}
}

// withoutMarks removes each » from a text, and returns their places.
func withoutMarks(marked string) (string, []diag.Place) {
	text, offset := strings.ReplaceAll(marked, "»", ""), 0
	parts := strings.Split(marked, "»")
	var places []diag.Place
	for _, part := range parts[:len(parts)-1] {
		offset += len(part)
		places = append(places, diag.PlaceIn("a.nx", text, offset))
	}
	return text, places
}

// requireErrors wants an error at each » of a text and nowhere else, the first of which says what is given.
func requireErrors(t *testing.T, declarations string, cases map[string]string) {
	t.Helper()
	for marked, want := range cases {
		text, places := withoutMarks(declarations + marked)
		_, err := syntax.Compile("a.nx", text, "")
		requireDiagnostics(t, marked, diag.From(err), places, want)
	}
}

// requireWarnings is the same for texts that compile.
func requireWarnings(t *testing.T, declarations string, cases map[string]string) {
	t.Helper()
	for marked, want := range cases {
		text, places := withoutMarks(declarations + marked)
		requireDiagnostics(t, marked, compile(t, text).Warnings, places, want)
	}
}

func requireDiagnostics(t *testing.T, marked string, got diag.List, places []diag.Place, want string) {
	t.Helper()
	if len(got) != len(places) {
		t.Errorf("%s\nwant %d diagnostics, got:\n%v", marked, len(places), got)
		return
	}
	for i, d := range got {
		if d.Place != places[i] || d.Hint == "" || i == 0 && !strings.Contains(d.Error()+d.Hint, want) {
			t.Errorf("%s\ngot %v (%s), want %q at %v", marked, d, d.Hint, want, places[i])
		}
	}
}

// repeated formats each number below count.
func repeated(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}
