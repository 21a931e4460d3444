package store

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/relay"
)

// A folder keeps each object in a file. The umask decides who else may use them.
type folder string

func openFolder(path string) (*Store, error) {
	absolute, err := filepath.Abs(path)
	if err == nil {
		err = os.MkdirAll(absolute, 0o777)
	}
	if err != nil {
		return nil, folder(path).explain(err)
	}
	return &Store{URL: absolute, objects: folder(absolute)}, nil
}

func (f folder) path(name string) string { return filepath.Join(string(f), filepath.FromSlash(name)) }

func (f folder) explain(err error) error {
	return diag.New("StoreUnavailable", "cannot use the store %s: %v", string(f), text.Cause(err)).
		Try("check that it is a folder that you may read and write, and that its disk has room")
}

// Get takes a file that it cannot read for a missing one, since putting the object again replaces it.
func (f folder) Get(_ context.Context, read relay.Read) (relay.Object, error) {
	content, err := text.ReadBytes(f.path(read.Name), read.Limit)
	return relay.Object{Name: read.Name, Content: content, Missing: err != nil}, nil
}

func (f folder) Size(_ context.Context, name string) (int64, error) {
	info, err := os.Stat(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, f.explain(err)
	}
	return info.Size(), nil
}

// Put renames a whole file into place. It follows no link at the object's name.
func (f folder) Put(_ context.Context, object relay.Object) error {
	target := f.path(object.Name)
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return f.explain(err)
	}
	partial := target + ".part-" + rand.Text()
	err := os.WriteFile(partial, object.Content, 0o666)
	if err == nil {
		err = os.Rename(partial, target)
	}
	if err != nil {
		_ = os.Remove(partial) // it may never have been made
		return f.explain(err)
	}
	return nil
}
