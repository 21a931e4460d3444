package plan

import (
	"fmt"
	"sync"

	"github.com/nauxflow/nauxflow/canon"
)

// Artifacts holds in memory the artifacts that a plan and its result name by digest. It hashes what it is given, so
// what it returns for a digest always has that digest, wherever the bytes came from. It is safe for concurrent use.
type Artifacts struct {
	mutex    sync.RWMutex
	contents map[canon.Hash][]byte
}

// NewArtifacts returns an empty set.
func NewArtifacts() *Artifacts { return &Artifacts{contents: map[canon.Hash][]byte{}} }

// Put keeps content, which nobody may change afterwards, and returns its digest.
func (a *Artifacts) Put(content []byte) canon.Hash {
	digest := canon.HashOf(content)
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.contents[digest] = content
	return digest
}

// Get returns the artifact with a digest, if it is here.
func (a *Artifacts) Get(digest canon.Hash) ([]byte, bool) {
	a.mutex.RLock()
	defer a.mutex.RUnlock()
	content, found := a.contents[digest]
	return content, found
}

// PutAll keeps some named artifacts, and returns their digests by the same names.
func (a *Artifacts) PutAll(contents map[string][]byte) map[string]canon.Hash {
	digests := make(map[string]canon.Hash, len(contents))
	for name, content := range contents {
		digests[name] = a.Put(content)
	}
	return digests
}

// GetAll is the reverse of [Artifacts.PutAll]. A missing artifact is an error.
func (a *Artifacts) GetAll(digests map[string]canon.Hash) (map[string][]byte, error) {
	contents := make(map[string][]byte, len(digests))
	for name, digest := range digests {
		content, found := a.Get(digest)
		if !found {
			return nil, fmt.Errorf("the artifact %s (%s) is missing", name, digest)
		}
		contents[name] = content
	}
	return contents, nil
}
