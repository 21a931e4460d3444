package gosource

import (
	"testing"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestAMistakeInAStaticFileHasItsLine(t *testing.T) {
	_, err := readStaticFile(testenv.Write(t, t.TempDir(), "a.json", "\ufeff{\r\n\"a\": 1,\r\n\"a\": 2}"))
	if faults := diag.From(err); len(faults) != 1 || faults[0].Code != "MalformedJSON" || faults[0].Place.Line != 3 {
		t.Errorf("got %v", err)
	}
}
