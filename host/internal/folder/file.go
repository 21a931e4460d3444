package folder

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// WriteFile replaces a file all at once. It keeps the file's mode, and any link to it. A new file's mode follows the
// umask.
func WriteFile(path string, content []byte) error {
	target := path
	old, err := os.Stat(path)
	replaces := err == nil
	if replaces && !old.Mode().IsRegular() {
		return cannotWrite(path, errors.New("it is not a regular file"))
	}
	if replaces {
		target, _ = filepath.EvalSymlinks(path)
	}
	// os.CreateTemp would make it private, whatever the umask.
	temp := filepath.Join(filepath.Dir(target), Marker+"-"+rand.Text())
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer os.Remove(temp)
	if replaces {
		err = file.Chmod(old.Mode())
	}
	if err == nil {
		_, err = file.Write(content)
	}
	err = errors.Join(err, file.Close())
	if err == nil {
		err = os.Rename(temp, target)
	}
	return cannotWrite(path, err)
}

func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return diag.New("CannotWrite", "cannot write %s: %v", path, text.Cause(err)).
		Try("check that the disk has room, and that you may write there")
}
