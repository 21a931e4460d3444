package memo

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const secretSize = 32

// secretPath is among the user's settings by default, since a cache is often shared or restored.
func secretPath() (string, error) {
	if path := os.Getenv("NAUXFLOW_SECRET_FILE"); path != "" {
		return path, nil
	}
	settings, err := os.UserConfigDir()
	return filepath.Join(settings, "nauxflow", "secret"), err
}

// readSecret returns the user's secret, which it makes if there is none.
func readSecret() ([]byte, error) {
	path, err := secretPath()
	if err != nil {
		return nil, err
	}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		if err := makeSecret(path); err != nil {
			return nil, err
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !isPrivate(info) || info.Size() < secretSize {
		return nil, fmt.Errorf("%s must be yours alone, and have at least %d bytes", path, secretSize)
	}
	return io.ReadAll(file)
}

// makeSecret writes the whole file before it has its name. If two runs race, one's entries are merely lost.
func makeSecret(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "secret.part")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = io.CopyN(file, rand.Reader, secretSize)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
