package folder

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

var someFiles = map[string][]byte{"file": []byte("x"), "go/file.go": []byte("y")}

func published(t *testing.T, names ...string) *Root {
	root := NewResults(t.TempDir())
	t.Cleanup(root.Close)
	for _, name := range names {
		testenv.Check(t, root.Publish(name, someFiles))
	}
	return root
}

func TestAResultGainsAndLosesItsKeys(t *testing.T) {
	root := published(t, "s", "s/go", "s/file")
	if root.Holds("s") || !root.Holds("s/go") || !root.Holds("s/file") {
		t.Error("the keys did not take the result's place")
	}
	testenv.Check(t, root.Publish("s", someFiles))
	if !root.Holds("s") || root.Holds("s/go") {
		t.Error("the result did not take the keys' place")
	}
}

func TestNothingThatAUserPutThereIsDestroyed(t *testing.T) {
	for _, c := range []struct{ there, mine, publish string }{
		{"s", "s/mine", "s"},
		{"s", "s/go/mine", "s"},
		{"s", "s/mine", "s/key"},
		{"s/key", "s/mine", "s"},
		{"s/key", "s/key/mine", "s"},
		{"s/key", "s/other/file", "s"},
		{"t", "s", "s"},
		{"t", "s", "s/key"},
	} {
		root := published(t, c.there)
		mine := testenv.Write(t, root.path, c.mine, "mine")
		if err := root.Publish(c.publish, someFiles); problem.ClassOf(err) != problem.Invalid || !exists(mine) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestOnlyARootOfResultsChangesShape(t *testing.T) {
	root := NewRoot(published(t, "single", "keyed/key").path)
	defer root.Close()
	for _, name := range []string{"single/key", "keyed"} {
		if err := root.Publish(name, someFiles); problem.ClassOf(err) != problem.Invalid {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestUndeclaredTellsResultsFromStrangers(t *testing.T) {
	root := published(t, "kept", "gone", "keyed/kept", "keyed/gone", "all-gone/key")
	for _, name := range []string{"file", "keyed/file", "folder/a/b"} {
		testenv.Write(t, root.path, name, "")
	}
	found := testenv.Must(root.Undeclared([]string{"kept", "keyed/kept"}))(t)
	want := Undeclared{[]string{"all-gone/key", "gone", "keyed/gone"}, []string{"file", "folder", "keyed/file"}}
	if !reflect.DeepEqual(found, want) {
		t.Fatalf("got %q", found)
	}
	for _, name := range found.Results {
		testenv.Check(t, root.Remove(name))
	}
	if exists(root.Path("all-gone")) || exists(root.Path("gone")) || !root.Holds("keyed/kept") {
		t.Error("it removed too little or too much")
	}
}

func TestWhatIsStagedAndNotCommittedIsDiscarded(t *testing.T) {
	root := published(t)
	testenv.Must(root.Stage("s/key", someFiles))(t)
	root.Close()
	if entries := testenv.Must(os.ReadDir(root.path))(t); len(entries) > 0 {
		t.Errorf("%v is left", entries)
	}
}

func TestANameIsOnePathElement(t *testing.T) {
	for _, name := range []string{"", ".", "..", "a/b", `a\b`, "a\n", "\xff", Marker, strings.Repeat("a", 201)} {
		if CheckName("the name", name) == nil {
			t.Errorf("%q passes", name)
		}
	}
	testenv.Check(t, CheckName("the name", "données 1.json"))
}
