package bundle

import (
	"maps"
	"slices"
	"testing"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func writeBundle(t *testing.T, names ...string) string {
	dir := t.TempDir()
	for _, name := range names {
		testenv.Write(t, dir, name, "0123456789")
	}
	return dir
}

var proof = []string{Source, Declaration, Residual, "equiv.witness"}

func TestReadSortsTheFiles(t *testing.T) {
	b := testenv.Must(Read(writeBundle(t, append(proof, Names, Go, "notes", folder.Marker)...), 100))(t)
	if len(b.Files) != 4 || len(b.Validators) != 1 || !slices.Equal(b.Others, []string{Go, Names, "notes"}) {
		t.Errorf("got %+v", b)
	}
	if extras := slices.Sorted(maps.Keys(b.Extras)); !slices.Equal(extras, []string{Go, Names}) {
		t.Errorf("it read %q", extras)
	}
}

func TestReadRefuses(t *testing.T) {
	folderAsFile := writeBundle(t, Source, Declaration, Residual, "equiv.witness/inner")
	for _, c := range []struct {
		dir   string
		limit uint64
		want  diag.Code
	}{
		{writeBundle(t, Source, Residual), 100, "NoEvidence"},
		{writeBundle(t, Source, Residual, Declaration), 100, "IncompleteBundle"},
		{writeBundle(t, append(proof, "r0d.evidence")...), 100, "IncompleteBundle"},
		{writeBundle(t, proof...), 9, "BundleTooLarge"},
		{writeBundle(t, proof...), 19, "BundleTooLarge"},
		{folderAsFile, 100, "NotARegularFile"},
	} {
		_, err := Read(c.dir, c.limit)
		if problem.ClassOf(err) != problem.Refused || diag.From(err)[0].Code != c.want {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
