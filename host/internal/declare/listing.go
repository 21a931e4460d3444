package declare

import (
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// The names of a source that was lowered from Go have GoListing as their File. Their Text is
// the Go functions, each after a heading line: GoHeading, and then FILE:LINE.
const (
	GoListing = "(Go source)"
	GoHeading = "//nauxflow:at "
)

// IsGo reports whether s was lowered from Go.
func (s *Source) IsGo() bool { return s.Names.File == GoListing }

// ReadGoHeading returns the place that a line of a listing states, if it is a heading.
func ReadGoHeading(line string) (file string, number int, ok bool) {
	place, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), GoHeading)
	colon := strings.LastIndexByte(place, ':')
	if !ok || colon < 0 {
		return "", 0, false
	}
	number, err := strconv.Atoi(place[colon+1:])
	return place[:colon], number, err == nil
}

// goPlace returns the Go file and line of a span of the listing. It is empty for code that has no line.
func (s *Source) goPlace(span core.Span) diag.Place {
	var place diag.Place
	for line := range strings.Lines(s.Names.Text[:span.Start]) {
		place.Line++
		if file, number, ok := ReadGoHeading(line); ok {
			place.File, place.Line = file, number
		}
	}
	if s.PlaceOnDisk != nil {
		return s.PlaceOnDisk(place)
	}
	return place
}

// withListing returns s with names from a bundle, if they have a span for each of its nodes. Nothing
// can check their text. Shapes are dropped, since Go's types are not Core's.
func (s *Source) withListing(names *core.Names) (*Source, bool) {
	for _, function := range s.Program.Functions {
		named := names.Function(function.ID)
		if named == nil || len(named.Nodes) != function.Body.NodeCount() || names.Entry != s.Program.Entry {
			return s, false
		}
		clear(named.Params)
		named.Result = nil
	}
	listed := *s
	listed.Names = names
	return &listed, true
}
