package model

import (
	"fmt"
	"strconv"
	"strings"
)

// An Error says why a file cannot be used.
type Error struct {
	// Line counts from 1. It is 0 for a fault of the whole file.
	Line          int
	Message, Hint string
	// Unsupported says that the file is sound, but is of a kind that is not read.
	Unsupported bool
}

func (e *Error) Error() string { return e.Message + "; " + e.Hint }

const resave = "save the model again with LightGBM's save_model"

func invalid(line int, format string, args ...any) *Error {
	return &Error{Line: line, Message: fmt.Sprintf(format, args...), Hint: resave}
}

// A section is the header of model.txt, or one tree: lines of the form key=value. It keeps
// its first fault, after which every read gives nothing.
type section struct {
	firstLine int
	entries   map[string]entry
	fault     *Error
}

type entry struct {
	line  int
	value string
}

const mostKeys = 1000

func newSection(firstLine int) *section {
	return &section{firstLine: firstLine, entries: map[string]entry{}}
}

func (s *section) add(line int, key, value string) *Error {
	if s.has(key) || len(s.entries) == mostKeys {
		return invalid(line, "%.40q is given twice, or is one key too many", key)
	}
	s.entries[key] = entry{line, value}
	return nil
}

func (s *section) has(key string) bool { return s.entries[key].line > 0 }

func (s *section) text(key string) string { return s.entries[key].value }

// lineOf returns a key's line, or the section's first if there is no such key.
func (s *section) lineOf(key string) int { return max(s.entries[key].line, s.firstLine) }

func (s *section) fail(key, format string, args ...any) {
	if s.fault == nil {
		s.fault = invalid(s.lineOf(key), format, args...)
	}
}

// numbers reads exactly count of them, or else gives nil.
func numbers[T int | uint32 | float64](s *section, key string, count int, parse func(string) (T, error)) []T {
	var all []T
	for word := range strings.FieldsSeq(s.text(key)) {
		number, err := parse(word)
		if err != nil {
			s.fail(key, "%s has %.40q, which is not a number of its kind", key, word)
			return nil
		}
		all = append(all, number)
	}
	if len(all) != count {
		s.fail(key, "%s has %d numbers, where %d are needed", key, len(all), count)
	}
	if s.fault != nil {
		return nil
	}
	return all
}

func (s *section) integers(key string, count int) []int {
	return numbers(s, key, count, func(word string) (int, error) {
		n, err := strconv.ParseInt(word, 10, 32)
		return int(n), err
	})
}

func (s *section) bitWords(key string, count int) []uint32 {
	return numbers(s, key, count, func(word string) (uint32, error) {
		n, err := strconv.ParseUint(word, 10, 32)
		return uint32(n), err
	})
}

func (s *section) floats(key string, count int) []float64 {
	return numbers(s, key, count, func(word string) (float64, error) { return strconv.ParseFloat(word, 64) })
}

func (s *section) integer(key string) int {
	if one := s.integers(key, 1); one != nil {
		return one[0]
	}
	return 0
}
