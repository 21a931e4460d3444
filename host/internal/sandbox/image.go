package sandbox

import (
	"crypto/sha256"
	"errors"
	"io"
	"math"
	"os"
	"runtime"
	"sync"

	"github.com/nauxflow/nauxflow/canon"
)

// An Image is an executable, held so that the bytes which were hashed are the bytes that
// run. As a rule it is a private copy. A program that finds its libraries by its own path
// cannot run from a copy, so it is held open where it is, and watched for changes.
type Image struct {
	// Digest hashes the image the first time that it is called. That costs more than
	// starting the image, and many commands never need it.
	Digest func() (canon.Hash, error)

	name string
	file *os.File
	// inPlace describes the file as it was loaded. It is nil for a copy.
	inPlace os.FileInfo
}

// A CopyError says that the executable was found, but that the machine would not copy it.
type CopyError struct{ Err error }

func (e CopyError) Error() string { return e.Err.Error() }
func (e CopyError) Unwrap() error { return e.Err }

// Load takes hold of an executable. It may keep a copy in dir.
func Load(path, dir string) (*Image, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	executable := info.Mode()&0o111 != 0 || runtime.GOOS == "windows"
	if !info.Mode().IsRegular() || !executable {
		return nil, errors.New("it is not an executable file")
	}
	original, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	image := &Image{name: path}
	image.Digest = sync.OnceValues(image.hash)
	if needsItsOwnPath(original) {
		image.file, image.inPlace = original, info
		return image, nil
	}
	defer original.Close()
	if image.file, err = privateCopy(original, dir); err != nil {
		return nil, CopyError{err}
	}
	return image, nil
}

func (i *Image) hash() (canon.Hash, error) {
	hash := sha256.New()
	_, err := io.CopyBuffer(hash, io.NewSectionReader(i.file, 0, math.MaxInt64), make([]byte, 64<<10))
	return canon.Hash(hash.Sum(nil)), err
}

// Changed reports whether an image that runs in place has been touched since it was loaded.
// Nobody can write to a running program, so it is enough to ask once a process is running.
func (i *Image) Changed() bool {
	if i.inPlace == nil {
		return false
	}
	now, err := i.file.Stat()
	return err != nil || !sameVersion(i.inPlace, now)
}

// Close releases the image.
func (i *Image) Close() { _ = i.file.Close() }
