package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestAnUntestedOperandAndAStaleEntryAreReported(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a test binary")
	}
	var out strings.Builder
	err := check(&out, "testdata/sample", options{only: regexp.MustCompile(""), parallel: 1})
	const want = "sample.go:8: isDigit: n >= 0 -> true\n" +
		"testdata/sample: 10 changes fail a test, 1 are listed as harmless, 1 go unnoticed\n"
	if out.String() != want {
		t.Errorf("got:\n%swant:\n%s", &out, want)
	}
	for _, part := range []string{"add a test", `"gone: *"`} {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%v lacks %q", err, part)
		}
	}
}

func TestAnEntryNeedsAReason(t *testing.T) {
	for _, text := range []string{"f: x -> true\n", "f: x -> true\n\ng: *\n\tA reason for g alone.\n"} {
		folder := t.TempDir()
		testenv.Write(t, folder, "testdata/switchoff.txt", text)
		_, err := readList(folder)
		if err == nil || !strings.Contains(err.Error(), "no reason") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
