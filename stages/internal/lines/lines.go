// Package lines reads the text files that importers take.
//
// It is trusted, as a part of an importer. It is right because it drops only blank lines, the space around a line
// and a byte order mark.
package lines

import (
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/nauxflow/nauxflow/diag"
)

// A Line is one that is not blank, without the space around it.
type Line struct {
	Text   string
	input  string
	number int
}

// Of yields the lines of an input, whatever its line ends and byte order mark.
func Of(input string, file []byte) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file)
		number := 0
		for line := range strings.Lines(string(text)) {
			number++
			line = strings.TrimSpace(line)
			if line != "" && !yield(Line{line, input, number}) {
				return
			}
		}
	}
}

// Place returns d placed at the line.
func (l Line) Place(d diag.Diagnostic) diag.Diagnostic {
	d.Place.Artifact, d.Place.Line = l.input, l.number
	return d
}
