package store

import (
	"testing"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestAnEntryIsAHitOnlyIfItIsWholeAndItsOwn(t *testing.T) {
	c, key, other := &LocalCache{Dir: t.TempDir()}, canon.Hash{1}, canon.Hash{2}
	testenv.Check(t, c.Put(key, [][]byte{[]byte("one"), nil}))
	if outputs, hit := c.Get(key, 2, 3); !hit || string(outputs[0]) != "one" {
		t.Fatalf("got %q", outputs)
	}
	wantMiss := func(why string, key canon.Hash, count int, limit uint64) {
		if _, hit := c.Get(key, count, limit); hit {
			t.Errorf("it is a hit %s", why)
		}
	}
	wantMiss("past the limit", key, 2, 2)
	wantMiss("with another count", key, 3, 100)
	entry := testenv.Read(t, c.path(key))
	testenv.Write(t, "", c.path(other), entry)
	wantMiss("under another key", other, 2, 100)
	entry[8] ^= 1
	testenv.Write(t, "", c.path(key), entry)
	wantMiss("when damaged", key, 2, 100)
}

func TestAKeyCoversThePluginTheOperationAndEachInput(t *testing.T) {
	a, b := canon.Hash{1}, canon.Hash{2}
	keys := map[canon.Hash]bool{
		CacheKey(a, "p.x", map[string]canon.Hash{"in": a}):    true,
		CacheKey(b, "p.x", map[string]canon.Hash{"in": a}):    true,
		CacheKey(a, "p.y", map[string]canon.Hash{"in": a}):    true,
		CacheKey(a, "p.x", map[string]canon.Hash{"other": a}): true,
		CacheKey(a, "p.x", map[string]canon.Hash{"in": b}):    true,
	}
	if len(keys) != 5 {
		t.Error("two keys are the same")
	}
}
