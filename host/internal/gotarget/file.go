package gotarget

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

const largestFile = 1 << 30

// A Status is what became of a generated file.
type Status string

// The statuses.
const (
	Written   Status = "written"
	Unchanged Status = "unchanged"
	Removed   Status = "removed"
	Stale     Status = "stale"
	Skipped   Status = "skipped"
)

// read returns nothing for a file that is not there.
func read(path string) ([]byte, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text.ReadBytes(path, largestFile)
}

// IsGenerated reports whether there is a file, and nauxflow generated it.
func IsGenerated(path string) bool {
	source, _ := read(path)
	return gofile.IsGenerated(source)
}

// CheckReplaceable returns an error if writing a file would destroy what nauxflow did not generate.
func CheckReplaceable(path string) error {
	source, err := read(path)
	if err != nil || len(bytes.TrimSpace(source)) == 0 || gofile.IsGenerated(source) {
		return err
	}
	return diag.New("NotGenerated", "%s is there, and nauxflow did not generate it", path).
		Try("name another file, or move that one away")
}

// Update makes a file hold some content, or with nil content removes it. With checkOnly it changes
// nothing, and refuses if it would have. A checkout may have given the file CRLF line ends.
func Update(path string, content []byte, checkOnly bool) (Status, error) {
	current, err := read(path)
	switch {
	case err != nil:
		return Skipped, problem.Invalid.Wrap(err)
	case bytes.Equal(current, content) || text.Of(current) == string(content):
		return Unchanged, nil
	case checkOnly:
		state := "is not what its inputs give"
		if current == nil {
			state = "is missing"
		}
		stale := diag.New("StaleGo", "%s %s", path, state).Try("run nauxflow generate without --check")
		return Stale, problem.Refused.Wrap(stale)
	case content == nil:
		return done(Removed, os.Remove(path))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return Skipped, diag.New("CannotWrite", "cannot make the folder of %s: %v", path, text.Cause(err)).
			Try("check that you may write there")
	}
	return done(Written, folder.WriteFile(path, content))
}

func done(status Status, err error) (Status, error) {
	if err != nil {
		return Skipped, err
	}
	return status, nil
}
