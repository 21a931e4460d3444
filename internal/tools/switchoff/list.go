package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A list is what a package's testdata/switchoff.txt says.
type list struct {
	path   string
	files  []string
	suites []suite
	// sample is the most changes to try.
	sample int
	// leastNoticed is a percentage of the changes that are tried, and leastReached one of them all.
	leastNoticed, leastReached int
	harmless                   []string
}

// A suite is the tests of one package.
type suite struct {
	// run selects among them.
	folder, run string
	isLong      bool
}

func readList(folder string) (*list, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	l := &list{path: filepath.Join(folder, "testdata", "switchoff.txt"), sample: math.MaxInt, leastNoticed: 100}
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
		case slices.Contains(settings, setting):
			if err := l.set(folder, setting, value); err != nil {
				return nil, err
			}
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
	if l.suites == nil {
		l.suites = []suite{{folder: folder}}
	}
	return l, nil
}

var settings = []string{"files", "except", "tests", "long", "run", "sample", "noticed", "reached"}

func (l *list) set(folder, setting, value string) error {
	switch setting {
	case "files":
		return l.addFiles(folder, strings.Fields(value))
	case "except":
		for name := range strings.FieldsSeq(value) {
			excepted, err := filepath.Glob(filepath.Join(folder, name))
			if err != nil || excepted == nil {
				return fmt.Errorf("%s excepts %s, which matches no file", l.path, name)
			}
			l.files = slices.DeleteFunc(l.files, func(path string) bool { return slices.Contains(excepted, path) })
		}
	case "tests", "long":
		l.suites = append(l.suites, suite{folder: value, isLong: setting == "long"})
	case "run":
		if l.suites == nil {
			l.suites = []suite{{folder: folder}}
		}
		l.suites[len(l.suites)-1].run = value
	default:
		n, err := strconv.Atoi(strings.TrimSuffix(value, "%"))
		if err != nil || n < 0 {
			return fmt.Errorf("%s: %s takes a number, not %q", l.path, setting, value)
		}
		numbers := map[string]*int{"sample": &l.sample, "noticed": &l.leastNoticed, "reached": &l.leastReached}
		*numbers[setting] = n
	}
	return nil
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

// A share is some changes among others.
type share struct{ part, whole int }

func (s share) String() string {
	return fmt.Sprintf("%d of %d (%d%%)", s.part, s.whole, 100*s.part/max(s.whole, 1))
}

func (s share) isBelow(percent int) bool { return 100*s.part < percent*s.whole }

// checkFloors fails if the tests notice or reach fewer changes than the list asks for.
func (l *list) checkFloors(noticed, reached share) error {
	switch {
	case noticed.isBelow(l.leastNoticed):
		return fmt.Errorf("the tests notice %v, and must notice %d%%: add a test for each unnoticed change, "+
			"or a reason to %s", noticed, l.leastNoticed, l.path)
	case reached.isBelow(l.leastReached):
		return fmt.Errorf("the tests reach %v, and %s asks for %d%%: test the new code",
			reached, l.path, l.leastReached)
	}
	return nil
}
