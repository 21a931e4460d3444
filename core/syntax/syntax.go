// Package syntax is .nx, the text form of Core. docs/language.md describes it.
//
// It is trusted, since a proof starts from the Core that it writes. It is right because it only translates: each
// construct has one form in Core, with its operands in the order of the text, and nothing is optimized. Whatever
// uses that Core verifies it first.
//
// Compiling goes scan.go, parse*.go, then declare.go and lower*.go, which check types as they write Core. Last,
// buffer*.go give each buffer one owner at a time. Every step goes on after a mistake, to find the next.
//
// Printing (print*.go) uses the few parts of the language that pin ids, regions and effects, so that its text
// compiles back to the same bytes.
//
// # How it becomes Core
//
// Core names every intermediate value, and branches only as the last thing in a function. So a branch whose value
// is used becomes a function, NAME_branchN, and a recursion through one reaches half the depth. Branches past Core's
// 256 in one function become a tail call of a further such function. A match on more than 256 integers becomes two
// binary searches. A buffer has one owner, so a function that reads one which is used afterwards gets a version that
// hands it back. A second version is NAME_lent.
//
// These patterns compile, with the warning MisleadingPattern: a constant or a constructor that a local hides, which
// still means the constant; Box(K), where K is a constant, which binds a new K; Other.Dot, where the value is not an
// Other, which means its own Dot; and Line(a) | Box(b), whose arm may read neither name.
package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/nauxflow/nauxflow/core"
	"github.com/nauxflow/nauxflow/diag"
)

// maxSize is the length of the longest text that [Compile] takes.
const maxSize = 64 << 20

// The other limits.
const (
	maxNesting     = 2000
	maxExpressions = 2_000_000
	maxNodes       = 3_000_000
	maxTypeSize    = 1 << 24
)

// The codes of this package's diagnostics.
const (
	syntaxError       diag.Code = "SyntaxError"
	unknownName       diag.Code = "UnknownName"
	duplicate         diag.Code = "DuplicateName"
	misleadingPattern diag.Code = "MisleadingPattern"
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

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Compile turns the text of a file into Core. The entry is the function so named, or if entry is empty, main or the
// only function. A BOM and the kind of line ends make no difference. The error holds a diagnostic for each mistake,
// in the order of the file.
func Compile(file, text, entry string) (*Unit, error) {
	if len(text) > maxSize {
		d := diag.New(core.StructuralLimit, "the file has %d bytes, and the limit is %d", len(text), maxSize).
			Try("keep bulk data in a static value")
		d.Place.File = file
		return nil, d
	}
	names := &core.Names{File: file, Text: lineEnds.Replace(strings.TrimPrefix(text, "\ufeff"))}
	found := newProblems(names)
	var unit *Unit
	found.run(func() {
		checkEncoding(names.Text, found)
		unit = compile(parse(names.Text, found), names, entry, found)
	})
	if err := found.placed(found.errors).Err(); err != nil {
		return nil, err
	}
	unit.Warnings = found.placed(found.warnings)
	return unit, nil
}

func checkEncoding(text string, found *problems) {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\ufffd") {
			at := span{Start: uint32(i), End: uint32(i)}
			found.giveUp(at, diag.New(syntaxError, "the text is not UTF-8").Try("save the file as UTF-8"))
		}
	}
}

type span = core.Span

func join(first, last span) span { return span{Start: first.Start, End: last.End} }
