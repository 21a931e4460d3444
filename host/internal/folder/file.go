package folder

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// WriteFile replaces a file all at once. It keeps the file's mode, and any link to it.
func WriteFile(path string, content []byte) error {
	target, mode := path, os.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		if target, _ = filepath.EvalSymlinks(path); !info.Mode().IsRegular() {
			return cannotWrite(path, errors.New("it is not a regular file"))
		}
		mode = info.Mode()
	}
	file, err := os.CreateTemp(filepath.Dir(target), Marker+"-")
	if err != nil {
		return cannotWrite(path, err)
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err = errors.Join(err, file.Chmod(mode), file.Close()); err == nil {
		err = os.Rename(file.Name(), target)
	}
	return cannotWrite(path, err)
}

func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return diag.New("CannotWrite", "cannot write %s: %v", path, text.Cause(err)).Try("check that the disk has room, and that you may write there")
}
