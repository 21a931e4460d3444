package servers

import (
	"errors"
	"os"
	"testing"
)

// ForTest starts both servers until a test ends. It skips the test under -short, and also where the servers are
// not installed, unless NAUXFLOW_TEST_SERVERS is "required".
func ForTest(t testing.TB) *Servers {
	t.Helper()
	if testing.Short() {
		t.Skip("the servers take seconds to start")
	}
	s, err := Start(t.TempDir())
	if errors.Is(err, ErrMissing) && os.Getenv("NAUXFLOW_TEST_SERVERS") != "required" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Stop)
	return s
}
