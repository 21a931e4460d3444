package gotarget_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/gotarget"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

const (
	older = gofile.FileHeader + "\n\npackage older\n"
	newer = gofile.FileHeader + "\n\npackage newer\n"
	own   = "package own\n"
)

func contents(t *testing.T) map[string]string {
	found := map[string]string{}
	for _, entry := range testenv.Must(os.ReadDir("."))(t) {
		found[entry.Name()] = string(testenv.Read(t, entry.Name()))
	}
	return found
}

func TestFilesAreUpdatedTogetherOrNotAtAll(t *testing.T) {
	type tree = map[string]string
	for name, c := range map[string]struct {
		before, after tree
		fails         bool
	}{
		"all new":             {tree{}, tree{"a": newer, "c": newer}, false},
		"one is left over":    {tree{"a": older, "b": older}, tree{"a": newer, "c": newer}, false},
		"one is the user's":   {tree{"b": own}, tree{"a": newer, "b": own, "c": newer}, false},
		"the first was saved": {tree{"a": own, "b": older}, tree{"a": own, "b": older}, true},
		"the last was saved":  {tree{"a": older, "b": older, "c": own}, tree{"a": older, "b": older, "c": own}, true},
	} {
		t.Chdir(t.TempDir())
		for path, content := range c.before {
			testenv.Write(t, ".", path, content)
		}
		files := []*gotarget.File{{Path: "a", Content: []byte(newer)}, {Path: "b"}, {Path: "c", Content: []byte(newer)}}
		gotarget.Update(files)
		failed := files[0].Err != nil || files[2].Err != nil
		if got := contents(t); !reflect.DeepEqual(got, c.after) || failed != c.fails {
			t.Errorf("%s: got %q, and a failure is %t", name, got, failed)
		}
	}
}

func TestAFileThatAppearsAtTheLastMomentIsKept(t *testing.T) {
	t.Chdir(t.TempDir())
	staged := testenv.Must(folder.StageFile("a", []byte(newer)))(t)
	testenv.Write(t, ".", "a", own)
	err := staged.Create()
	staged.Discard()
	if got := contents(t); err == nil || !reflect.DeepEqual(got, map[string]string{"a": own}) {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestAnOriginIsReadBackWhateverItsText(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "sub", "a.go")
	for _, origin := range []gotarget.Origin{
		{Pipeline: folder.RealPath(filepath.Join(dir, "p q", `é", "x.hcl`)), Titles: []string{`a" in "b`, "c\nd"}},
		{Titles: []string{"a"}},
	} {
		stamped := string(origin.Stamp(path, []byte(newer)))
		testenv.Write(t, dir, "sub/a.go", "\ufeff// A licence.\r\n\r\n"+strings.ReplaceAll(stamped, "\n", "\r\n"))
		if got, generated := gotarget.ReadOrigin(path); !generated || !reflect.DeepEqual(got, origin) {
			t.Errorf("got %q from %s", got, stamped)
		}
	}
}
