// Package artifact keeps artifacts by their digests, so that plans and results need hold only digests.
package artifact

import (
	"fmt"
	"sync"

	"github.com/nauxflow/nauxflow/canon"
)

// A Store holds the artifacts of one piece of work in memory. It hashes what it is given, so what it returns for a
// digest always has that digest, wherever the bytes came from. It is safe for concurrent use.
type Store struct {
	mutex    sync.RWMutex
	contents map[canon.Hash][]byte
}

// NewStore returns an empty store.
func NewStore() *Store { return &Store{contents: map[canon.Hash][]byte{}} }

// Put keeps content, which nobody may change afterwards, and returns its digest.
func (s *Store) Put(content []byte) canon.Hash {
	digest := canon.HashOf(content)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.contents[digest] = content
	return digest
}

// Get returns the artifact with a digest, if the store has it.
func (s *Store) Get(digest canon.Hash) ([]byte, bool) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	content, found := s.contents[digest]
	return content, found
}

// PutAll keeps some named artifacts, and returns their digests by the same names.
func (s *Store) PutAll(contents map[string][]byte) map[string]canon.Hash {
	digests := make(map[string]canon.Hash, len(contents))
	for name, content := range contents {
		digests[name] = s.Put(content)
	}
	return digests
}

// GetAll is the reverse of [Store.PutAll]. If the store lacks an artifact, that is an error.
func (s *Store) GetAll(digests map[string]canon.Hash) (map[string][]byte, error) {
	contents := make(map[string][]byte, len(digests))
	for name, digest := range digests {
		content, found := s.Get(digest)
		if !found {
			return nil, fmt.Errorf("the artifact %s (%s) is missing", name, digest)
		}
		contents[name] = content
	}
	return contents, nil
}
