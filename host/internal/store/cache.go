package store

import (
	"fmt"
	"maps"
	"slices"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/wire"
)

// A Cache keeps the outputs of untrusted steps. It is not trusted either, and must be safe for concurrent use.
type Cache interface {
	// Get returns the count outputs under a key, if they are there and within limit bytes.
	Get(key canon.Hash, count int, limit uint64) (outputs [][]byte, hit bool)
	Put(key canon.Hash, outputs [][]byte) error
	Evict(key canon.Hash)
}

// CacheKey names the result of an operation, by the digest of all that it depends on.
func CacheKey(plugin canon.Hash, operation string, inputs map[string]canon.Hash) canon.Hash {
	b := fmt.Appendf(nil, "NAUXFLOW:cache-key:v1\x00%d %s %q", wire.ProtocolVersion, plugin, operation)
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		b = fmt.Appendf(b, " %q %s", name, inputs[name])
	}
	return canon.HashOf(b)
}
