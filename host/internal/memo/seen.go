package memo

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
)

// Seen says what was at each of some paths: a file's content, the names in a folder, or nothing.
type Seen map[string]string

// See looks at some paths.
func See(paths ...string) Seen {
	seen := Seen{}
	for _, path := range paths {
		seen[path] = describe(path)
	}
	return seen
}

// SeeSince is [See] for paths that were read after some time. isSteady is false if one has changed since then.
func SeeSince(began time.Time, paths ...string) (seen Seen, isSteady bool) {
	seen = See(paths...)
	return seen, !slices.ContainsFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.ModTime().After(began)
	})
}

func (s Seen) isCurrent() bool {
	for path, was := range s {
		if describe(path) != was {
			return false
		}
	}
	return true
}

func describe(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return err.Error()
	}
	hash := sha256.New()
	if info.IsDir() {
		err = writeNames(hash, path)
	} else if info.Mode().IsRegular() {
		err = writeContent(hash, path)
	}
	return fmt.Sprintf("%v %x %v", info.Mode().Type(), hash.Sum(nil), err)
}

func writeNames(to io.Writer, folder string) error {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		fmt.Fprintf(to, "%q %v\n", entry.Name(), entry.Type())
	}
	return err
}

func writeContent(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(to, file)
	return err
}
