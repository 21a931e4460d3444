package artifact

import (
	"testing"

	"github.com/nauxflow/nauxflow/canon"
)

func TestAStoreGivesBackWhatItWasGiven(t *testing.T) {
	store := NewStore()
	digests := store.PutAll(map[string][]byte{"some": []byte("bytes"), "none": nil})
	contents, err := store.GetAll(digests)
	if err != nil || string(contents["some"]) != "bytes" || digests["some"] != canon.HashOf([]byte("bytes")) {
		t.Errorf("got %q and %v", contents, err)
	}
	if _, err := NewStore().GetAll(digests); err == nil {
		t.Error("an empty store has them too")
	}
}
