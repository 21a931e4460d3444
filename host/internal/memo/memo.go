// Package memo remembers what this user's own runs have finished, so that an unchanged run need not be done again.
//
// What it gives is trusted: it is Go that has been proved and compared. It lies in the cache, which may lie, so each
// entry is sealed with a secret that only the user can read. An entry that anyone else has written, changed or moved
// to another key is a miss.
package memo

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/store"
)

const largestEntry = 1 << 30

// A Memo is the user's sealed entries, for one build of nauxflow and its stages.
type Memo struct {
	cache  *store.LocalCache
	secret []byte
	tools  []canon.Hash
}

// Open returns the memo of the programs with some digests. It makes the user's secret if there is none yet.
func Open(tools []canon.Hash) (*Memo, error) {
	entries, err := store.OpenLocalCache()
	if err != nil {
		return nil, err
	}
	secret, err := readSecret()
	return &Memo{entries, secret, tools}, err
}

// Key names a result by all that it depends on, which must be plain data.
func (m *Memo) Key(inputs ...any) canon.Hash {
	described, err := json.Marshal([]any{m.tools, inputs})
	if err != nil {
		panic(err)
	}
	return canon.Hash(m.seal("key", described))
}

func (m *Memo) seal(purpose string, parts ...[]byte) []byte {
	mac := hmac.New(sha256.New, m.secret)
	mac.Write([]byte("NAUXFLOW:memo-" + purpose + ":v1\x00"))
	for _, part := range parts {
		mac.Write(part)
	}
	return mac.Sum(nil)
}

// Put remembers a result. It holds only while the files that were seen stay as they are.
func (m *Memo) Put(key canon.Hash, seen Seen, result any) error {
	var content bytes.Buffer
	encoder := gob.NewEncoder(&content)
	if err := encoder.Encode(seen); err != nil {
		return err
	}
	if err := encoder.Encode(result); err != nil {
		return err
	}
	return m.cache.Put(key, [][]byte{content.Bytes(), m.seal("entry", key[:], content.Bytes())})
}

// Get fills in the result that is remembered under a key, and reports whether there is one.
func (m *Memo) Get(key canon.Hash, result any) bool {
	parts, hit := m.cache.Get(key, 2, largestEntry)
	if !hit || !hmac.Equal(parts[1], m.seal("entry", key[:], parts[0])) {
		return false
	}
	var seen Seen
	decoder := gob.NewDecoder(bytes.NewReader(parts[0]))
	return decoder.Decode(&seen) == nil && seen.isCurrent() && decoder.Decode(result) == nil
}
