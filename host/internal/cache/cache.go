// Package cache keeps the outputs of stages, by the digest of all that they depend on.
//
// An entry is one file: for each output its length and bytes, and then a hash of the
// key and of all that. It is renamed into place, so any number of runs can share a cache.
package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/wire"
)

// A Cache is a folder of entries.
type Cache struct{ Dir string }

// Open returns the user's cache. It touches nothing.
func Open() (*Cache, error) {
	dir := os.Getenv("NAUXFLOW_CACHE")
	if strings.Contains(dir, "://") {
		return nil, diag.New("NoCache", "NAUXFLOW_CACHE is a URL, and must be a folder").
			Try("give a cache that machines share with --store")
	}
	if dir != "" {
		return &Cache{dir}, nil
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return nil, diag.New("NoCache", "there is no place for a cache: %v", err).Try("set NAUXFLOW_CACHE to a folder")
	}
	return &Cache{filepath.Join(dir, "nauxflow")}, nil
}

// Key names the result of an operation.
func Key(plugin canon.Hash, operation string, inputs map[string]canon.Hash) canon.Hash {
	b := fmt.Appendf(nil, "NAUXFLOW:cache-key:v1\x00%d %s %q", wire.ProtocolVersion, plugin, operation)
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		b = fmt.Appendf(b, " %q %s", name, inputs[name])
	}
	return canon.HashOf(b)
}

func (c *Cache) path(key canon.Hash) string { return filepath.Join(c.Dir, key.String()+".entry") }

// Get returns the count outputs under a key, if they are whole and within limit bytes.
func (c *Cache) Get(key canon.Hash, count int, limit uint64) (outputs [][]byte, hit bool) {
	entry, err := text.ReadBytes(c.path(key), MaxEntrySize(count, limit))
	if err != nil {
		return nil, false
	}
	outputs, hit = ReadEntry(entry, key, count)
	if hit {
		_ = os.Chtimes(c.path(key), time.Time{}, time.Now()) // for pruning
	}
	return outputs, hit
}

// Put stores outputs under a key.
func (c *Cache) Put(key canon.Hash, outputs [][]byte) error {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(c.Dir, key.String()+".part")
	if err != nil {
		return err
	}
	err = errors.Join(WriteEntry(file, key, outputs), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), c.path(key))
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// Evict forgets a key.
func (c *Cache) Evict(key canon.Hash) { _ = os.Remove(c.path(key)) }

// A Size counts entries.
type Size struct {
	Entries int    `json:"entries"`
	Bytes   uint64 `json:"bytes"`
}

var ourFile = regexp.MustCompile(`^[0-9a-f]{64}\.(entry|part[0-9]+)$`)

// Prune removes the entries that were last used before a time, and then the least
// recently used until at most most bytes are left. It leaves any other file alone.
func (c *Cache) Prune(before time.Time, most uint64) (kept, removed Size, err error) {
	listed, err := os.ReadDir(c.Dir)
	if err != nil && !os.IsNotExist(err) {
		return kept, removed, err
	}
	var entries []fs.FileInfo
	for _, entry := range listed {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && ourFile.MatchString(entry.Name()) {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, entry := range entries {
		count, size := &kept, uint64(entry.Size())
		if removed.Entries > 0 || entry.ModTime().Before(before) || size > most-kept.Bytes {
			if err := os.Remove(filepath.Join(c.Dir, entry.Name())); err != nil && !os.IsNotExist(err) {
				return kept, removed, err
			}
			count = &removed
		}
		count.Entries, count.Bytes = count.Entries+1, count.Bytes+size
	}
	return kept, removed, nil
}
