package lightgbm

import (
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/stages/internal/lines"
)

const (
	invalid     diag.Code = "InvalidModel"
	unsupported diag.Code = "UnsupportedModel"
	resave                = "save the model again with LightGBM's save_model"
)

// A section is the header of model.txt, or one tree: lines of the form key=value. After
// its first fault every read gives zeros.
type section struct {
	first lines.Line
	keys  map[string]lines.Line
	err   error
}

// eachSection calls visit on the header and then on each tree.
func eachSection(file []byte, visit func(*section)) error {
	const mostKeys = 1000
	var s *section
	for line := range lines.Of("model", file) {
		key, _, _ := strings.Cut(line.Text, "=")
		switch _, repeated := s.lookUp(key); {
		case s == nil && line.Text != "tree":
			return line.Place(diag.New(invalid, "this is not a LightGBM text model, whose first line is `tree`").
				Try(resave))
		case s == nil:
		case key == "Tree" || line.Text == "end of trees":
			visit(s)
			if s.err != nil || key != "Tree" {
				return s.err
			}
		case repeated || len(s.keys) == mostKeys:
			return line.Place(diag.New(invalid, "%.40s is given twice, or is one key too many", key).Try(resave))
		default:
			s.keys[key] = line
			continue
		}
		s = &section{first: line, keys: map[string]lines.Line{}}
	}
	return diag.New(invalid, "the file ends before the line `end of trees`").
		In("model").Try("it was cut short: %s", resave)
}

func (s *section) lookUp(key string) (lines.Line, bool) {
	if s == nil {
		return lines.Line{}, false
	}
	line, ok := s.keys[key]
	return line, ok
}

// fail notes the section's first fault, at a key's line if there is one.
func (s *section) fail(key string, d diag.Diagnostic) {
	if s.err != nil {
		return
	}
	line, has := s.keys[key]
	if !has {
		line = s.first
	}
	s.err = line.Place(d)
}

// damaged fails for something that LightGBM would never write.
func (s *section) damaged(key, format string, args ...any) {
	s.fail(key, diag.New(invalid, format, args...).Try(resave))
}

// numbers reads exactly count of them, or else gives nil.
func numbers[T int64 | float64](s *section, key string, count int64, parse func(string) (T, error)) (all []T) {
	_, text, _ := strings.Cut(s.keys[key].Text, "=")
	for word := range strings.FieldsSeq(text) {
		n, err := parse(word)
		if err != nil {
			s.damaged(key, "%s has %.40q, which is not a number of its kind", key, word)
		}
		all = append(all, n)
	}
	if int64(len(all)) != count {
		s.damaged(key, "%s has %d numbers, where %d are needed", key, len(all), count)
	}
	if s.err != nil {
		return nil
	}
	return all
}

func (s *section) integers(key string, count int64) []int64 {
	return numbers(s, key, count, func(word string) (int64, error) { return strconv.ParseInt(word, 10, 33) })
}

func (s *section) floats(key string, count int64) []float64 {
	return numbers(s, key, count, func(word string) (float64, error) { return strconv.ParseFloat(word, 64) })
}

func (s *section) integer(key string) int64 {
	if one := s.integers(key, 1); one != nil {
		return one[0]
	}
	return 0
}
