package host

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// largestWrite is a buffer that notes the most that it was given at once.
type largestWrite struct {
	bytes.Buffer
	size int
}

func (w *largestWrite) Write(b []byte) (int, error) {
	w.size = max(w.size, len(b))
	return w.Buffer.Write(b)
}

func TestJSONIsPrintedAsEncodingJSONWouldAndInPieces(t *testing.T) {
	result := &report.Run{Pruned: []string{`"specializations": [`, "é\xff"}}
	for range 2000 {
		result.Specializations = append(result.Specializations, report.NewSpecialization("näme", "r0"))
	}
	var got largestWrite
	testenv.Check(t, (&Host{Stdout: &got, Version: "1"}).printJSON(result))
	want := testenv.Must(json.MarshalIndent(struct {
		Version string `json:"version"`
		*report.Run
	}{"1", result}, "", "  "))(t)
	// One spells the replacement character as an escape, and the other may not.
	plain := strings.NewReplacer(`\ufffd`, "\ufffd")
	if plain.Replace(got.String()) != plain.Replace(string(want))+"\n" {
		t.Errorf("got\n%.900s\nwant\n%.900s", &got, want)
	}
	if got.size > got.Len()/10 {
		t.Errorf("%d of its %d bytes were written at once", got.size, got.Len())
	}
}

func TestJSONHoldsNothingThatATerminalObeys(t *testing.T) {
	var got strings.Builder
	testenv.Check(t, (&Host{Stdout: &got}).printJSON(map[string]string{"name": "<\u202e\u009b\U000e0001>"}))
	if want := "{\n  \"name\": \"<\\u202e\\u009b\\udb40\\udc01>\"\n}\n"; got.String() != want {
		t.Errorf("got %q", &got)
	}
}
