package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// A LocalCache is this machine's [Cache]: a folder with a file for each entry. An entry is renamed into place, so any
// number of runs can share the folder.
type LocalCache struct{ Dir string }

// OpenLocalCache returns the user's cache. It touches nothing.
func OpenLocalCache() (*LocalCache, error) {
	dir := os.Getenv("NAUXFLOW_CACHE")
	if strings.Contains(dir, "://") {
		return nil, diag.New("NoCache", "NAUXFLOW_CACHE is a URL, and must be a folder").
			Try("give a cache that machines share with --store")
	}
	if dir != "" {
		return &LocalCache{dir}, nil
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return nil, diag.New("NoCache", "there is no place for a cache: %v", err).Try("set NAUXFLOW_CACHE to a folder")
	}
	return &LocalCache{filepath.Join(dir, "nauxflow")}, nil
}

func (c *LocalCache) path(key canon.Hash) string { return filepath.Join(c.Dir, key.String()+".entry") }

// Get returns the count outputs under a key, if they are whole and within limit bytes.
func (c *LocalCache) Get(key canon.Hash, count int, limit uint64) (outputs [][]byte, hit bool) {
	entry, err := text.ReadBytes(c.path(key), maxEntrySize(count, limit))
	if err != nil {
		return nil, false
	}
	outputs, hit = readEntry(entry, key, count)
	if hit {
		_ = os.Chtimes(c.path(key), time.Time{}, time.Now()) // for pruning
	}
	return outputs, hit
}

// Put stores outputs under a key.
func (c *LocalCache) Put(key canon.Hash, outputs [][]byte) error {
	if err := os.MkdirAll(c.Dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(c.Dir, key.String()+".part")
	if err != nil {
		return err
	}
	err = errors.Join(writeEntry(file, key, outputs), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), c.path(key))
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// Evict forgets a key.
func (c *LocalCache) Evict(key canon.Hash) { _ = os.Remove(c.path(key)) }

// A CacheSize counts entries.
type CacheSize struct {
	Entries int    `json:"entries"`
	Bytes   uint64 `json:"bytes"`
}

var ourFile = regexp.MustCompile(`^[0-9a-f]{64}\.(entry|part[0-9]+)$`)

// Prune removes the entries that were last used before a time, and then the least
// recently used until at most most bytes are left. It leaves any other file alone.
func (c *LocalCache) Prune(before time.Time, most uint64) (kept, removed CacheSize, err error) {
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
