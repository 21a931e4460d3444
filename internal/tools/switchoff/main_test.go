package main

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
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
	const want = "sample/sample.go:8: isDigit: n >= 0 -> true\n" +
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

// sampleWith makes a copy of testdata/sample that has another list.
func sampleWith(t *testing.T, list string) string {
	folder := t.TempDir()
	testenv.Check(t, os.CopyFS(folder, os.DirFS("testdata/sample")))
	testenv.Write(t, folder, "go.mod", "module sample\n\ngo 1.24\n")
	testenv.Write(t, folder, "testdata/switchoff.txt", list)
	return folder
}

// Of the sample's 12 changes the test reaches 11, since it has no negative number, and notices 10.
func TestFloors(t *testing.T) {
	testenv.SkipIfShort(t)
	for settings, want := range map[string]string{
		"noticed 83%":           "",
		"noticed 84%":           "notice 10 of 12",
		"sample 0\nreached 91%": "",
		"sample 0\nreached 92%": "reach 11 of 12",
		"run TestAbsent":        "must run and pass",
	} {
		folder := sampleWith(t, "files *.go\n"+settings+"\n")
		err := check(io.Discard, folder, options{only: regexp.MustCompile(""), parallel: 1})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", settings, err, want)
		}
	}
}

func TestASampleOutlastsAnEdit(t *testing.T) {
	var changes []change
	for i := range 100 {
		changes = append(changes, change{site: i, name: fmt.Sprint("change ", i)})
	}
	o := options{only: regexp.MustCompile("")}
	before, after := o.choose(changes, 10), o.choose(changes[20:], 10)
	for _, c := range before {
		if c.site >= 20 && !slices.Contains(after, c) {
			t.Errorf("%s has left the sample", c.name)
		}
	}
	o.seed = 1
	if len(before) != 10 || len(after) != 10 || slices.Equal(before, o.choose(changes, 10)) {
		t.Errorf("the samples are %v and %v, or the seed changes nothing", before, after)
	}
}
