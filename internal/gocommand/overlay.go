package gocommand

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// An Overlay gives the file that stands in for each of some others, as the go command's -overlay does. Its paths
// are absolute. A file whose stand-in is "" does not exist.
type Overlay map[string]string

// overlayFile is an overlay's form on disk.
type overlayFile struct{ Replace Overlay }

// ReadOverlay reads the file that -overlay names. An empty path gives an empty overlay.
func ReadOverlay(path string) (Overlay, error) {
	if path == "" {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var given overlayFile
	if err := json.Unmarshal(text, &given); err != nil {
		return nil, err
	}
	overlay := Overlay{}
	for name, standIn := range given.Replace {
		name, _ = filepath.Abs(name)
		if standIn != "" {
			standIn, _ = filepath.Abs(standIn)
		}
		overlay[name] = standIn
	}
	return overlay, nil
}

// ReadFile reads a file as the go command would.
func (o Overlay) ReadFile(path string) ([]byte, error) {
	if standIn := o[path]; standIn != "" {
		path = standIn
	}
	return os.ReadFile(path)
}

// Files lists the paths of the files that the go command sees in a folder, in order.
func (o Overlay) Files(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if _, isReplaced := o[path]; !isReplaced && !entry.IsDir() {
			paths = append(paths, path)
		}
	}
	for path, standIn := range o {
		if standIn != "" && filepath.Dir(path) == folder {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths, nil
}

// Extend lays some more files over the overlay, and keeps their stand-ins in a scratch folder. It returns the path
// to give to -overlay, and all that this holds.
func (o Overlay) Extend(scratch string, files map[string][]byte) (string, Overlay, error) {
	extended := Overlay{}
	maps.Copy(extended, o)
	for i, name := range slices.Sorted(maps.Keys(files)) {
		// The compiler's messages name the stand-in, so it has the same base name.
		standIn := filepath.Join(scratch, strconv.Itoa(i), filepath.Base(name))
		err := errors.Join(os.MkdirAll(filepath.Dir(standIn), 0o700), os.WriteFile(standIn, files[name], 0o600))
		if err != nil {
			return "", nil, err
		}
		extended[name] = standIn
	}
	description, err := json.Marshal(overlayFile{extended})
	if err != nil {
		return "", nil, err
	}
	path := filepath.Join(scratch, "overlay.json")
	return path, extended, os.WriteFile(path, description, 0o600)
}
