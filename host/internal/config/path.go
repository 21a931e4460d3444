package config

import (
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
)

// modulePath returns path.module for a file in some folder. It must name that folder both
// for abspath, which starts from the working folder, and for everything else, which starts
// from the file. So unless the two are the same, it is absolute. It then ends in "/.", by
// which [loader.withoutModule] knows it.
func modulePath(dir string) string {
	absolute, err := filepath.Abs(dir)
	if cwd, _ := os.Getwd(); err != nil || absolute == cwd {
		return "."
	}
	return cty.NormalizeString(strings.TrimSuffix(filepath.ToSlash(absolute), "/") + "/.")
}

// withoutModule makes a path that starts with path.module relative to the file, so that it
// reads the same in reports from whichever folder the command is run.
func (l *loader) withoutModule(path string) string {
	rest, found := strings.CutPrefix(path, l.module)
	if found && (rest == "" || rest[0] == '/') {
		return "." + rest
	}
	return path
}

// resolve returns the file that a path in the pipeline file names.
func (l *loader) resolve(path string) string {
	path = l.withoutModule(path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(l.dir, path)
	}
	return asStored(filepath.Clean(path))
}

// asStored undoes cty's normalization, for a name whose accents are stored apart.
func asStored(path string) string {
	isASCII := len(path) == utf8.RuneCountInString(path)
	if isASCII || filepath.Dir(path) == path {
		return path
	}
	if _, err := os.Lstat(path); err == nil {
		return path
	}
	dir, name := asStored(filepath.Dir(path)), filepath.Base(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if cty.NormalizeString(entry.Name()) == name {
			return filepath.Join(dir, entry.Name())
		}
	}
	return filepath.Join(dir, name)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
