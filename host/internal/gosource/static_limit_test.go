// The JSON decoder copies a long value onto itself at each read. That is free, except under the race detector.
//go:build !race

package gosource

import (
	"os"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestAStaticFileHasTheLimitOfAnyOther(t *testing.T) {
	testenv.SkipIfShort(t)
	dir := t.TempDir()
	padding := strings.Repeat(" ", declare.MaxStaticSize)
	members := testenv.Must(readStaticFile(testenv.Write(t, dir, "a.json", `{"a": [1,`+padding+`2]}`)))(t)
	if string(members["a"]) != "[1,2]" {
		t.Errorf("got %.40s", members["a"])
	}

	path := testenv.Write(t, dir, "a.json", `{"a": "`+padding+`"}`)
	if _, err := readStaticFile(path); err == nil || !strings.Contains(err.Error(), "more than 192 MiB") {
		t.Errorf("for a large value: got %v", err)
	}

	testenv.Check(t, os.Truncate(path, 1<<30+1))
	if _, err := readStaticFile(path); err == nil || !strings.Contains(err.Error(), "limit of 1.0 GiB") {
		t.Errorf("for a large file: got %v", err)
	}
}
