package gostale

import (
	"fmt"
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

// The receiver of walk can be any path of fields from the root, and there are billions of those.
func TestAVariableWithManyPathsIsFollowedToItsWrites(t *testing.T) {
	var fields, calls string
	for i := range 100 {
		fields += fmt.Sprintf("f%d *node; ", i)
		calls += fmt.Sprintf("n.f%d.walk(); ", i)
	}
	writersWith := func(statement string) string {
		folder := t.TempDir()
		testenv.Write(t, folder, "a.go", fmt.Sprintf("package a\ntype node struct{ %s seen bool }\nvar root node\n"+
			"func Walk() { root.walk() }\nfunc (n *node) walk() { %s %s }\n", fields, calls, statement))
		return newChecker(filepath.Join(folder, "f_gen.go")).digestOf(Writers, []string{"root", "none", "."})
	}
	reading := writersWith("")
	if reading == "" || reading != writersWith("println(1)") || reading == writersWith("n.f99.seen = true") {
		t.Error("the digest does not change with a write, and only with that")
	}
}
