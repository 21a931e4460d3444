// Package syntax is .nx, the text form of Core. docs/language.md describes it.
//
// Compiling goes scan.go, parse*.go, then declare.go and lower*.go, which check types
// as they write Core. Printing (print*.go) uses the few parts of the language that
// pin ids, regions and effects, so that its text compiles back to the same bytes.
package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// MaxSize is the length of the longest text that [Compile] takes.
const MaxSize = 64 << 20

// The other limits, each far above what a verified program needs when it is printed.
const (
	maxNesting     = 2000
	maxExpressions = 2_000_000
	maxTypeSize    = 1 << 24
)

// The codes of this package's diagnostics.
const (
	syntaxError diag.Code = "SyntaxError"
	unknownName diag.Code = "UnknownName"
	duplicate   diag.Code = "DuplicateName"
)

// A Unit is a compiled file.
type Unit struct {
	// Program is verified.
	Program *core.Program
	Names   *core.Names
	// Marks are the parameters written with "static".
	Marks []core.Mark
	// Warnings are about text that compiles, and may not mean what its author thinks.
	Warnings diag.List
}

// Compile turns the text of a file into Core. The entry is the function so named,
// or if entry is empty, main or the only function. A BOM and CRLF line ends make no
// difference. The error holds diagnostics, placed in the file.
func Compile(file, text, entry string) (unit *Unit, err error) {
	if len(text) > MaxSize {
		d := diag.New(core.StructuralLimit, "the file has %d bytes, and the limit is %d", len(text), MaxSize).Try("keep bulk data in a static value")
		d.Place.File = file
		return nil, d
	}
	names := &core.Names{File: file, Text: strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case fault:
			cause.Place = names.Place(cause.at)
			unit, err = nil, cause.Diagnostic
		default:
			panic(cause)
		}
	}()
	for i, r := range names.Text {
		if r == utf8.RuneError && !strings.HasPrefix(names.Text[i:], "\ufffd") {
			fail(span{Start: uint32(i), End: uint32(i)}, diag.New(syntaxError, "the text is not UTF-8").Try("save the file as UTF-8"))
		}
	}
	return compile(parse(names.Text), names, entry), nil
}

type span = core.Span

func join(first, last span) span { return span{Start: first.Start, End: last.End} }

// A fault unwinds the compiler at the first mistake.
type fault struct {
	diag.Diagnostic
	at span
}

func fail(at span, d diag.Diagnostic) { panic(fault{d, at}) }
