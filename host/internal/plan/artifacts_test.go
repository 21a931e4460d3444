package plan

import (
	"testing"

	"github.com/nauxflow/nauxflow/canon"
)

func TestArtifactsComeBackAsTheyWerePut(t *testing.T) {
	artifacts := NewArtifacts()
	digests := artifacts.PutAll(map[string][]byte{"some": []byte("bytes"), "none": nil})
	contents, err := artifacts.GetAll(digests)
	if err != nil || string(contents["some"]) != "bytes" || digests["some"] != canon.HashOf([]byte("bytes")) {
		t.Errorf("got %q and %v", contents, err)
	}
	if _, err := NewArtifacts().GetAll(digests); err == nil {
		t.Error("an empty set has them too")
	}
}
