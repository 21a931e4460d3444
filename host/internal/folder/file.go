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
	staged, err := StageFile(path, content)
	if err != nil {
		return err
	}
	defer staged.Discard()
	return staged.Replace()
}

// A StagedFile is written, and not yet in its place. It must be discarded, even once it is there.
type StagedFile struct {
	// path is as the user gave it, and target is where its links lead.
	path, target, temp string
}

// StageFile is the first half of [WriteFile], which changes no file of the user's.
func StageFile(path string, content []byte) (*StagedFile, error) {
	s := &StagedFile{path: path, target: path}
	old, err := os.Stat(path)
	replaces := err == nil
	if replaces && !old.Mode().IsRegular() {
		return nil, cannotWrite(path, errors.New("it is not a regular file"))
	}
	if replaces {
		s.target, _ = filepath.EvalSymlinks(path)
	}
	// os.CreateTemp would make it private, whatever the umask.
	s.temp = filepath.Join(filepath.Dir(s.target), Marker+"-"+rand.Text())
	file, err := os.OpenFile(s.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	if replaces {
		err = file.Chmod(old.Mode())
	}
	if err == nil {
		_, err = file.Write(content)
	}
	if err := errors.Join(err, file.Close()); err != nil {
		s.Discard()
		return nil, cannotWrite(path, err)
	}
	return s, nil
}

// Replace puts the file in its place, whatever is there.
func (s *StagedFile) Replace() error { return cannotWrite(s.path, os.Rename(s.temp, s.target)) }

// Create puts the file in its place, and fails if something has appeared there.
func (s *StagedFile) Create() error {
	err := os.Link(s.temp, s.target)
	switch {
	case err == nil:
		return nil
	case exists(s.target):
		return cannotWrite(s.path, errors.New("another program has just made it"))
	default: // this file system has no hard links
		return s.Replace()
	}
}

// Discard removes what was staged.
func (s *StagedFile) Discard() { _ = os.Remove(s.temp) }

func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	return diag.New("CannotWrite", "cannot write %s: %v", path, text.Cause(err)).
		Try("check that the disk has room, and that you may write there")
}
