package gogen

import (
	"go/doc"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A name from a user's file reaches the Go only through this file, which keeps nothing
// but ASCII letters and digits, and never as a comment or a string.

const longestName = 64

var (
	reserved = strings.Fields(`Run ErrOverflow ErrBounds ErrDivisionByZero ErrTooDeep Tag errors math bits slices
		faults fault result ok call depth overflow bounds divisionByZero tooDeep init main documentation`)
	generated = regexp.MustCompile(`^(v|f|t|table)[0-9]`)
)

// exported returns a name in CamelCase, or "" if it cannot start one.
func exported(name string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		b.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	if !token.IsExported(b.String()) {
		return ""
	}
	return b.String()[:min(b.Len(), longestName)]
}

func unexported(name string) string {
	if name = exported(name); name == "" {
		return ""
	}
	return strings.ToLower(name[:1]) + name[1:]
}

func isFree(name string) bool {
	return name != "" && !token.IsKeyword(name) && !doc.IsPredeclared(name) && !slices.Contains(reserved, name) &&
		helpers[name] == "" && !generated.MatchString(name)
}

func packageName(title string) string {
	if name := strings.ToLower(exported(title)); isFree(name) {
		return name
	}
	return "residual"
}

// A namer hands out distinct identifiers. It counts the times that each was asked for.
type namer map[string]int

func newNamer() namer { return namer{} }

func (n namer) take(wanted, fallback string) string {
	if !isFree(wanted) {
		wanted = fallback
	}
	name := wanted
	for n[name] > 0 {
		n[wanted]++
		name = wanted + "_" + strconv.Itoa(n[wanted])
	}
	n[name] = 1
	return name
}
