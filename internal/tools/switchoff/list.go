package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A list is what a package's testdata/switchoff.txt says.
type list struct {
	path  string
	files []string
	// tests is the package whose tests are run, and run selects among them.
	tests, run string
	harmless   []string
}

func readList(folder string) (*list, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	l := &list{path: filepath.Join(folder, "testdata", "switchoff.txt"), tests: folder}
	text, err := os.ReadFile(l.path)
	if err != nil {
		return nil, err
	}
	// waiting has the changes that have not yet been given a reason.
	var waiting []string
	for line := range strings.Lines(string(text)) {
		trimmed := strings.TrimSpace(line)
		setting, value, _ := strings.Cut(trimmed, " ")
		switch {
		case trimmed == "" && waiting != nil:
			return nil, fmt.Errorf("%s gives no reason for %q", l.path, waiting[0])
		case trimmed == "" || line[0] == '#':
		case line[0] == '\t' || line[0] == ' ':
			l.harmless = append(l.harmless, waiting...)
			waiting = nil
		case setting == "files":
			if err := l.addFiles(folder, strings.Fields(value)); err != nil {
				return nil, err
			}
		case setting == "except":
			isExcepted := func(path string) bool { return slices.Contains(strings.Fields(value), filepath.Base(path)) }
			l.files = slices.DeleteFunc(l.files, isExcepted)
		case setting == "tests":
			l.tests = value
		case setting == "run":
			l.run = value
		default:
			waiting = append(waiting, trimmed)
		}
	}
	if waiting != nil {
		return nil, fmt.Errorf("%s gives no reason for %q", l.path, waiting[0])
	}
	if len(l.files) == 0 {
		return nil, fmt.Errorf("%s names no files", l.path)
	}
	return l, nil
}

func (l *list) addFiles(folder string, patterns []string) error {
	for _, pattern := range patterns {
		paths, err := filepath.Glob(filepath.Join(folder, pattern))
		if err != nil {
			return err
		}
		if paths == nil {
			return fmt.Errorf("%s names %s, which matches no file", l.path, pattern)
		}
		for _, path := range paths {
			if !strings.HasSuffix(path, "_test.go") && !slices.Contains(l.files, path) {
				l.files = append(l.files, path)
			}
		}
	}
	return nil
}

func (l *list) isHarmless(c change) bool {
	return slices.ContainsFunc(l.harmless, c.isListedAs)
}

// checkUpToDate reports the entries whose code is gone.
func (l *list) checkUpToDate(changes []change) error {
	var stale []error
	for _, entry := range l.harmless {
		exists := slices.ContainsFunc(changes, func(c change) bool { return c.isListedAs(entry) })
		if !exists {
			stale = append(stale, fmt.Errorf("%s lists %q, which is no longer in the code", l.path, entry))
		}
	}
	return errors.Join(stale...)
}
