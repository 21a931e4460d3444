package text_test

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func readLines(from io.Reader, longest int) (all []string, err error) {
	lines := text.NewLines(from, longest)
	for {
		line, err := lines.Next()
		if err != nil {
			return all, err
		}
		all = append(all, string(line))
	}
}

func TestTextIsTheSameHoweverItWasSaved(t *testing.T) {
	for _, saved := range []string{
		"a\n\né\n", "a\r\n\r\né\r\n", "\ufeffa\n\né\n", "\xff\xfea\x00\r\x00\n\x00\n\x00\xe9\x00\n\x00",
	} {
		if got := text.Of([]byte(saved)); got != "a\n\né\n" {
			t.Errorf("%q is read as %q", saved, got)
		}
		got, err := readLines(iotest.OneByteReader(strings.NewReader(saved)), 10)
		if !errors.Is(err, io.EOF) || !slices.Equal(got, []string{"a", "", "é"}) {
			t.Errorf("%q has the lines %q (%v)", saved, got, err)
		}
	}
}

// A reader that looked at the whole line again for each piece would take a minute over this.
func TestALongLineMayComeInSmallPieces(t *testing.T) {
	const length = 2 << 20
	long := strings.Repeat("x", length)
	got, err := readLines(iotest.OneByteReader(strings.NewReader(long+"\r\nlast")), length)
	if !errors.Is(err, io.EOF) || !slices.Equal(got, []string{long, "last"}) {
		t.Errorf("got %d lines, and %v", len(got), err)
	}
	if _, err := readLines(strings.NewReader(long+"x\n"), length); !errors.Is(err, text.ErrLineTooLong) {
		t.Errorf("one byte past the limit gives %v", err)
	}
}

func TestEachFileThatCannotBeReadHasItsCause(t *testing.T) {
	dir := t.TempDir()
	big := testenv.Write(t, dir, "big", "four")
	causes := map[string]string{dir: "not a regular file", big: "limit of 3 B", big + "x": "cannot read"}
	for path, want := range causes {
		_, err := text.ReadBytes(path, 3)
		if problem.ClassOf(err) != problem.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", path, err, want)
		}
	}
	err := text.Unreadable(big, &fs.PathError{Op: "open", Path: big, Err: syscall.EMFILE})
	if problem.ClassOf(err) != problem.Failed || diag.From(err)[0].Code != "TooManyOpenFiles" {
		t.Errorf("a lack of descriptors gives %v", err)
	}
}

func TestNothingPrintedDrivesATerminal(t *testing.T) {
	const hostile = "\x1b[2J\r\a\u009b\u202e"
	d := diag.New("Bad", "%s", hostile).Try("%s", hostile)
	d.Place = diag.PlaceIn(hostile, hostile+"x", len(hostile))
	var out strings.Builder
	text.NewPrinter(&out).Diagnostics(hostile, diag.List{d})
	if strings.ContainsAny(out.String(), "\x1b\r\a\u009b\u202e") || strings.Count(out.String(), `\x1b[2J`) != 5 {
		t.Errorf("got %q", out.String())
	}
}
