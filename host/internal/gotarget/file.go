package gotarget

import (
	"bytes"
	"errors"
	"io/fs"
	"os"

	"github.com/nauxflow/nauxflow/diag"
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

// CheckReplaceable returns an error if writing a file would destroy what nauxflow did not generate.
func CheckReplaceable(path string) error {
	source, err := read(path)
	if err != nil || len(bytes.TrimSpace(source)) == 0 || gofile.IsGenerated(source) {
		return err
	}
	return diag.New("NotGenerated", "%s is there, and nauxflow did not generate it", path).
		Try("name another file, or move that one away")
}
