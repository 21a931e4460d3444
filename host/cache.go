package host

import (
	"math"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/nauxflow/nauxflow/host/internal/store"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// PruneOptions are the flags of `nauxflow cache prune`. With neither, all goes.
type PruneOptions struct {
	OlderThan time.Duration
	// MaxSize is a size such as "1GiB".
	MaxSize string
}

// ShowCache prints where the cache is, and its size.
func (h *Host) ShowCache() error { return h.prune(time.Time{}, math.MaxUint64) }

// PruneCache removes entries, the least recently used first.
func (h *Host) PruneCache(o PruneOptions) error {
	var before time.Time
	var most uint64
	if o.OlderThan != 0 {
		before, most = time.Now().Add(-o.OlderThan), math.MaxUint64
	}
	if o.MaxSize != "" {
		var err error
		if most, err = humanize.ParseBytes(o.MaxSize); err != nil {
			return badUsage(`give a size such as "1GiB"`, "--max-size is %.40q", o.MaxSize)
		}
	}
	return h.prune(before, most)
}

func (h *Host) prune(before time.Time, most uint64) error {
	c, err := store.OpenLocalCache()
	if err != nil {
		return err
	}
	result := struct {
		Dir string `json:"dir"`
		store.CacheSize
		Removed store.CacheSize `json:"removed"`
	}{Dir: c.Dir}
	if result.CacheSize, result.Removed, err = c.Prune(before, most); err != nil {
		return err
	}
	return h.result(result, func(p *text.Printer) {
		if result.Removed.Entries > 0 {
			p.Printf("removed %s, %s",
				text.Count(result.Removed.Entries, "result"), humanize.IBytes(result.Removed.Bytes))
		}
		p.Printf("%s holds %s, %s", c.Dir, text.Count(result.Entries, "result"), humanize.IBytes(result.Bytes))
	})
}
