package gofile

import (
	"bytes"
	"fmt"
	"go/scanner"
	"go/token"
	"strings"
	"unicode"
)

// A Line is a line of a Go file, as a stack trace is to name it.
type Line struct {
	File   string
	Number int
}

// Lines say which line of the original each term of a program came from. They become comments, so wrong ones can
// mislead a stack trace, but change nothing that the program does.
type Lines struct {
	// Start is where each Go function is said to be declared. `go test -cover` counts a function towards that file.
	Start Line
	// All are referred to by number, from 1. The number 0 stands for none.
	All []Line
	// Functions has one element for each function of the program, in order.
	Functions []TermLines
}

// TermLines has the numbers of the lines of one function.
type TermLines struct {
	// Locals is indexed by the local that a Let binds, and Exits is in node order.
	Locals, Exits []uint32
}

// DirectivePrefix starts a line directive.
const DirectivePrefix = "//line "

// Directive returns the comment that gives this place to the line after it. It has no line end.
func (l Line) Directive() string {
	visible := func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return '?'
	}
	return fmt.Sprintf("%s%s:%d", DirectivePrefix, strings.Map(visible, l.File), l.Number)
}

// AtOneLine puts a directive before each line of some Go, but the first, that starts with a token other than a
// closing brace. A directive names only the next line, and the lines after that count up from it.
func AtOneLine(source []byte, directive string) []byte {
	file := token.NewFileSet().AddFile("", -1, len(source))
	var tokens scanner.Scanner
	tokens.Init(file, source, nil, 0)
	var placed []byte
	done := 0
	for pos, kind, _ := tokens.Scan(); kind != token.EOF; pos, kind, _ = tokens.Scan() {
		before := bytes.TrimRight(source[:file.Offset(pos)], " \t")
		if kind != token.SEMICOLON && kind != token.RBRACE && bytes.HasSuffix(before, []byte("\n")) {
			placed = append(append(placed, source[done:len(before)]...), directive+"\n"...)
			done = len(before)
		}
	}
	return append(placed, source[done:]...)
}
