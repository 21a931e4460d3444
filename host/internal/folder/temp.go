// Package folder makes folders that appear whole or not at all.
package folder

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A Temp is a private folder. It is locked while in use, so that one left by a killed
// process can be told from a live one, and swept away.
type Temp struct {
	Path string
	lock *flock.Flock
}

// NewTemp makes a folder in parent, and removes abandoned ones with the same prefix.
func NewTemp(parent, prefix string) (*Temp, error) {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return nil, err
	}
	sweep(parent, prefix)
	path, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return nil, err
	}
	t := &Temp{Path: path, lock: lockOf(path)}
	_ = t.lock.Lock() // where folders cannot be locked, none is ever swept
	return t, nil
}

func lockOf(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }

func sweep(parent, prefix string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		digits, ours := strings.CutPrefix(entry.Name(), prefix)
		if !ours || !entry.IsDir() || strings.Trim(digits, "0123456789") != "" {
			continue
		}
		// A new folder is empty until its maker has locked it.
		path := filepath.Join(parent, entry.Name())
		inside, _ := os.ReadDir(path)
		info, err := entry.Info()
		if err != nil || len(inside) == 0 && time.Since(info.ModTime()) < time.Minute {
			continue
		}
		lock := lockOf(path)
		if abandoned, _ := lock.TryLock(); abandoned {
			_ = os.RemoveAll(path)
		}
		_ = lock.Close()
	}
}

// Remove deletes the folder.
func (t *Temp) Remove() {
	_ = os.RemoveAll(t.Path)
	_ = t.lock.Close()
}
