package gostale

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestGlobsMatchWhatFilesetDoes(t *testing.T) {
	files := fstest.MapFS{}
	for _, name := range []string{"a.json", "b.txt", ".c.json", "é+.json", "d/e.json", "d/f/g.json", "h/e.txt"} {
		files[name] = &fstest.MapFile{}
	}
	folder := t.TempDir()
	testenv.Check(t, os.CopyFS(folder, files))
	c := newChecker(filepath.Join(folder, "f_gen.go"))
	patterns := []string{"*", "*.json", "**", "**/*.json", "*/e.*", "{a,d/e}.json", "[!a].*", "é+.*", "?.txt"}
	for _, glob := range patterns {
		var globs Globs
		globs.Add(glob)
		var want []string
		testenv.Check(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
			if !entry.IsDir() && doublestar.MatchUnvalidated(glob, name) {
				want = append(want, name)
			}
			return err
		}))
		if len(want) == 0 || c.digestOf(FileNames, globs.Input("", ".").Args) != c.digest(want) {
			t.Errorf("%s does not match just %q", glob, want)
		}
	}
}

func TestWhatGitIgnores(t *testing.T) {
	folder := t.TempDir()
	testenv.Write(t, folder, ".gitignore", "# keys\r\n*.key\r\n!public.key\r\n/top.json\r\nprivate/\r\n")
	testenv.Write(t, folder, "in/.gitignore", "!own.key\n")
	for name, want := range map[string]bool{
		"a.key": true, "in/a.key": true, "top.json": true, "in/private/deep/a": true,
		"public.key": false, "in/own.key": false, "in/top.json": false, "private": false,
	} {
		if IsIgnored(filepath.Join(folder, name), filepath.Join(folder, "f_gen.go")) != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
}
