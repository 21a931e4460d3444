// Package text reads the files that users type, and makes text safe for a terminal.
package text

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
)

// Open opens a regular file of at most limit bytes, and returns its size.
func Open(path string, limit int64) (*os.File, int64, error) {
	info, err := os.Stat(path) // first, since opening a pipe would wait for a writer
	switch {
	case err != nil:
		return nil, 0, Unreadable(path, err)
	case !info.Mode().IsRegular():
		return nil, 0, problem.Invalid.Wrap(diag.New("UnreadableFile", "%s is not a regular file", path).
			Try("name a file, not a folder, pipe or device"))
	case info.Size() > limit:
		most := humanize.IBytes(uint64(limit))
		return nil, 0, problem.Invalid.Wrap(diag.New("FileTooLarge", "%s is larger than the limit of %s", path, most).
			Try("check that it is the file you meant; large static values belong in a static_file"))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, Unreadable(path, err)
	}
	return file, info.Size(), nil
}

// Unreadable reports a file that the user named and that cannot be read.
func Unreadable(path string, err error) error {
	if OutOfDescriptors(err) {
		return problem.Failed.Wrap(TooManyOpenFiles("cannot read " + path))
	}
	return problem.Invalid.Wrap(diag.New("UnreadableFile", "cannot read %s: %v", path, Cause(err)).
		Try("check the path; one in a pipeline file is relative to that file"))
}

// Cause returns err without the operation and path that package os puts before it.
func Cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}

// ReadBytes returns the content of a file that [Open] accepts.
func ReadBytes(path string, limit int64) ([]byte, error) {
	file, size, err := Open(path, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	b := make([]byte, size)
	if _, err := io.ReadFull(file, b); err != nil {
		return nil, Unreadable(path, err)
	}
	return b, nil
}

// Decode reads text as UTF-8, or as its byte order mark says.
func Decode(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// Of returns the text of a file's bytes, with LF line ends.
func Of(b []byte) string {
	b, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), b)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(b))
}

// PlaceAt returns the place of an offset in decoded text, which it does not hold whole.
func PlaceAt(file string, r io.Reader, offset int64) diag.Place {
	lines, number, long := bufio.NewReaderSize(r, 64<<10), 1, false
	for {
		part, err := lines.ReadSlice('\n')
		full := errors.Is(err, bufio.ErrBufferFull)
		if offset < int64(len(part)) || err != nil && !full {
			place := diag.Place{File: file}
			if !long {
				place = diag.PlaceIn(file, string(part), int(offset))
			}
			place.Line = number
			return place
		}
		offset -= int64(len(part))
		long = full
		if !full {
			number++
		}
	}
}
