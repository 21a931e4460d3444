package memo_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/memo"
	"github.com/nauxflow/nauxflow/host/internal/store"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// openAs returns the memo of a user, who has a secret of their own in a folder. All share the folder's cache.
func openAs(t *testing.T, dir, user string, tools ...canon.Hash) *memo.Memo {
	t.Setenv("NAUXFLOW_CACHE", filepath.Join(dir, "cache"))
	t.Setenv("NAUXFLOW_SECRET_FILE", filepath.Join(dir, user, "secret"))
	return testenv.Must(memo.Open(tools))(t)
}

func recalls(m *memo.Memo, key canon.Hash) (result string) {
	m.Get(key, &result)
	return result
}

func TestOnlyTheUsersOwnEntryIsBelieved(t *testing.T) {
	dir := t.TempDir()
	mine := openAs(t, dir, "me")
	key, entries := mine.Key("a"), testenv.Must(store.OpenLocalCache())(t)
	testenv.Check(t, mine.Put(key, nil, "proved"))
	if got := recalls(openAs(t, dir, "me"), key); got != "proved" {
		t.Fatalf("a later run gets %q", got)
	}
	if openAs(t, dir, "me", canon.Hash{1}).Key("a") == key {
		t.Error("other programs have the same key")
	}

	sealed, _ := entries.Get(key, 2, 1<<20)
	testenv.Check(t, entries.Put(mine.Key("b"), sealed))
	if got := recalls(mine, mine.Key("b")); got != "" {
		t.Errorf("an entry that was moved gives %q", got)
	}
	sealed[0] = bytes.Replace(sealed[0], []byte("proved"), []byte("forged"), 1)
	testenv.Check(t, entries.Put(key, sealed))
	if got := recalls(mine, key); got != "" {
		t.Errorf("an entry that was changed gives %q", got)
	}
	testenv.Check(t, openAs(t, dir, "another").Put(key, nil, "forged"))
	if got := recalls(mine, key); got != "" {
		t.Errorf("another user's entry gives %q", got)
	}
}

func TestASecretThatOthersCanReadIsNotUsed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files have no modes here")
	}
	openAs(t, t.TempDir(), "me")
	testenv.Check(t, os.Chmod(os.Getenv("NAUXFLOW_SECRET_FILE"), 0o640))
	if _, err := memo.Open(nil); err == nil {
		t.Error("it is used")
	}
}

func TestAnEntryHoldsWhileWhatWasSeenStays(t *testing.T) {
	m := openAs(t, t.TempDir(), "me")
	for _, changed := range []string{"file", "absent", "folder/new"} {
		dir := t.TempDir()
		file := testenv.Write(t, dir, "file", "1")
		testenv.Write(t, dir, "folder/old", "")
		seen := memo.See(file, filepath.Join(dir, "absent"), filepath.Join(dir, "folder"))
		testenv.Check(t, m.Put(m.Key(), seen, "x"))
		before := recalls(m, m.Key())
		testenv.Write(t, dir, changed, "2")
		if after := recalls(m, m.Key()); before != "x" || after != "" {
			t.Errorf("before and after a write to %s it gives %q and %q", changed, before, after)
		}
		if _, isSteady := memo.SeeSince(time.Now().Add(-time.Hour), file); isSteady {
			t.Error("a file that was just written is steady")
		}
	}
}
