package swap

import (
	"bytes"
	"cmp"
	"go/scanner"
	"go/token"
	"slices"
)

// An edit puts some text in the place of length bytes, which start at an offset.
type edit struct {
	at, length int
	text       string
}

// apply makes edits that do not overlap. Those at one offset keep their order.
func apply(source []byte, edits []edit) []byte {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.at, b.at) })
	var edited bytes.Buffer
	done := 0
	for _, e := range edits {
		edited.Write(source[done:e.at])
		edited.WriteString(e.text)
		done = e.at + e.length
	}
	edited.Write(source[done:])
	return edited.Bytes()
}

// atOneLine puts a line directive before each line of a Go file that starts with a token, from the package clause on.
// A directive names only the next line, and the lines after that count up from it.
func atOneLine(source []byte, directive string) []byte {
	file := token.NewFileSet().AddFile("", -1, len(source))
	var tokens scanner.Scanner
	tokens.Init(file, source, nil, 0)
	var edits []edit
	for pos, kind, _ := tokens.Scan(); kind != token.EOF; pos, kind, _ = tokens.Scan() {
		at := file.Offset(pos)
		before := bytes.TrimRight(source[:at], " \t")
		if kind != token.SEMICOLON && bytes.HasSuffix(before, []byte("\n")) {
			edits = append(edits, edit{at: at, text: directive})
		}
	}
	return apply(source, edits)
}
