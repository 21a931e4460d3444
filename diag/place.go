package diag

import (
	"strings"
	"unicode/utf8"
)

// PlaceIn returns the place of the byte at an offset in a file's text. A line too long
// to show has no snippet.
func PlaceIn(file, text string, offset int) Place {
	const longestSnippet = 300
	before := text[:min(offset, len(text))]
	start := strings.LastIndexByte(before, '\n') + 1
	p := Place{File: file, Line: strings.Count(before, "\n") + 1, Column: utf8.RuneCountInString(before[start:]) + 1}
	if line, _, _ := strings.Cut(text[start:], "\n"); len(line) <= longestSnippet {
		p.Snippet = strings.Clone(strings.TrimSuffix(line, "\r"))
	}
	return p
}
