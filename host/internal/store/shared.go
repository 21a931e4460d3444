package store

import (
	"bytes"
	"context"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/relay"
)

// A SharedCache keeps the outputs of stages in a store, behind this machine's own cache. If the store fails, it
// warns once and goes on without it. A store that only refuses writes is still read.
type SharedCache struct {
	ctx   context.Context
	store *Store
	local Cache
	log   hclog.Logger

	cannotRead, cannotWrite atomic.Bool
}

// Cache returns a cache that lasts as long as ctx. local may be nil.
func (s *Store) Cache(ctx context.Context, local Cache, log hclog.Logger) *SharedCache {
	if local == nil {
		local = noCache{}
	}
	return &SharedCache{ctx: ctx, store: s, local: local, log: log}
}

// Get implements [Cache]. What only one of the two has, it copies to the other.
func (c *SharedCache) Get(key canon.Hash, count int, limit uint64) ([][]byte, bool) {
	if outputs, hit := c.local.Get(key, count, limit); hit {
		if c.storeLacks(key) {
			c.share(key, outputs)
		}
		return outputs, true
	}
	if c.cannotRead.Load() {
		return nil, false
	}
	read := relay.Read{Name: nameOf("steps", key), Limit: maxEntrySize(count, limit)}
	entry, err := c.store.objects.Get(c.ctx, read)
	if err != nil {
		c.giveUp(err)
		return nil, false
	}
	outputs, hit := readEntry(entry.Content, key, count)
	if hit {
		_ = c.local.Put(key, outputs) // the store still has it
	}
	return outputs, hit
}

// Put implements [Cache]. An error is the local cache's.
func (c *SharedCache) Put(key canon.Hash, outputs [][]byte) error {
	c.share(key, outputs)
	return c.local.Put(key, outputs)
}

// Evict implements [Cache]. It empties the store's entry, so that nobody needs the right to delete.
func (c *SharedCache) Evict(key canon.Hash) {
	c.write(key, nil)
	c.local.Evict(key)
}

func (c *SharedCache) storeLacks(key canon.Hash) bool {
	if c.cannotWrite.Load() {
		return false
	}
	size, err := c.store.objects.Size(c.ctx, nameOf("steps", key))
	if err != nil {
		c.giveUp(err)
	}
	return size == 0
}

func (c *SharedCache) share(key canon.Hash, outputs [][]byte) {
	var entry bytes.Buffer
	_ = writeEntry(&entry, key, outputs) // a buffer takes everything
	c.write(key, entry.Bytes())
}

func (c *SharedCache) write(key canon.Hash, entry []byte) {
	if c.cannotWrite.Load() {
		return
	}
	err := c.store.objects.Put(c.ctx, relay.Object{Name: nameOf("steps", key), Content: entry})
	if err != nil && !c.cannotWrite.Swap(true) && c.ctx.Err() == nil {
		c.log.Warn("going on without writing to the store", "cause", err)
	}
}

// giveUp stops all use of the store, after a read has failed.
func (c *SharedCache) giveUp(cause error) {
	c.cannotWrite.Store(true)
	if !c.cannotRead.Swap(true) && c.ctx.Err() == nil {
		c.log.Warn("going on without the store", "cause", cause)
	}
}

// noCache stands in for the local cache on a machine that has none.
type noCache struct{}

func (noCache) Get(canon.Hash, int, uint64) ([][]byte, bool) { return nil, false }
func (noCache) Put(canon.Hash, [][]byte) error               { return nil }
func (noCache) Evict(canon.Hash)                             {}
