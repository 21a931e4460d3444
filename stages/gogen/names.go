package gogen

import (
	"go/doc"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/nauxflow/nauxflow/internal/gofile"
)

// A name from a program reaches the Go only through camelCase, which keeps nothing but ASCII
// letters and digits.

const longestName = 64

// camelCase returns a name as an exported identifier, or "" if it cannot start one.
func camelCase(name string) string {
	isSeparator := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	var joined strings.Builder
	for word := range strings.FieldsFuncSeq(name, isSeparator) {
		joined.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	if !token.IsExported(joined.String()) {
		return ""
	}
	return joined.String()[:min(joined.Len(), longestName)]
}

// What gogen.emit avoids as the name of a type, a field or the package. Callers have written
// the names that follow from these lists, so they cannot change.
var (
	notTypeNames    = strings.Fields(`Run ErrOverflow ErrBounds ErrDivisionByZero ErrTooDeep Tag`)
	notPackageNames = strings.Fields(`errors math bits slices faults fault result ok call depth overflow bounds
		init main documentation divide remainder truncate pick`)
	numberedName = regexp.MustCompile(`^(v|f|t|table)[0-9]`)
)

// What a function's body may mention, and so a parameter must not hide.
var (
	namesInBodies = strings.Fields(`base64 binary bits bytes errors math slices strings utf8 depth high low i`)
	privateName   = regexp.MustCompile(`^(nx|(v|f|table|element)[0-9])`)
)

func isGoWord(name string) bool { return token.IsKeyword(name) || doc.IsPredeclared(name) }

func packageName(title string) string {
	name := strings.ToLower(camelCase(title))
	if name == "" || isGoWord(name) || slices.Contains(notPackageNames, name) || numberedName.MatchString(name) {
		return "residual"
	}
	return name
}

func parameterName(name string) string {
	name = camelCase(name)
	if name == "" {
		return "arg"
	}
	name = strings.ToLower(name[:1]) + name[1:]
	switch {
	case privateName.MatchString(name):
		return "arg"
	case isGoWord(name) || slices.Contains(namesInBodies, name):
		return name + "Arg"
	}
	return name
}

func (f *file) exportedOr(name, fallback string) string {
	name = camelCase(name)
	if name == "" || slices.Contains(f.avoided, name) {
		return fallback
	}
	return name
}

// A namer hands out distinct identifiers: Name, Name_2, Name_3. It counts the times that each
// was asked for. No name that it is asked for has an underscore.
type namer map[string]int

func (n namer) take(wanted string) string {
	n[wanted]++
	return numbered(wanted, n[wanted])
}

func numbered(name string, number int) string {
	if number == 1 {
		return name
	}
	return name + "_" + strconv.Itoa(number)
}

// A sharing says who declares an exported name.
type sharing uint8

const (
	here      sharing = iota // this file, now
	elsewhere                // another generated file of the package; said once
	already                  // nothing is left to do
)

// ownName stands, in a definition, for the name that it gets.
const ownName = "$"

// share finds a name for an exported type, constant or error. It is the wanted one if that is
// free, or already stands for the same definition. If the user or another specialization has it
// for something else, the function's name goes before it.
func (f *function) share(wanted, definition string) (string, sharing) {
	key := [2]string{wanted, definition}
	if name := f.shared[key]; name != "" {
		return name, already
	}
	for {
		candidate := f.exportedNames.take(wanted)
		for _, name := range []string{candidate, camelCase(f.name) + candidate} {
			words := gofile.Words(name + " " + strings.ReplaceAll(definition, ownName, name))
			if existing, taken := f.declared[name]; !taken || existing == words {
				f.shared[key] = name
				return name, f.claim(name, words)
			}
		}
	}
}

func (f *file) claim(name, words string) sharing {
	_, taken := f.declared[name]
	known := f.claimed[name]
	f.declared[name], f.claimed[name] = words, true
	switch {
	case known:
		return already
	case taken:
		return elsewhere
	}
	return here
}

// privatePrefix returns what starts the unexported names of a function: a prefix that no name in
// the package has. Only its last character is an underscore, so no such prefix starts another.
func (f *file) privatePrefix(function string) string {
	prefix := "nx" + strings.ReplaceAll(function, "_", "U") + "_"
	for f.declaresPrefix(prefix) {
		prefix = "nx" + prefix
	}
	f.declared[prefix] = ""
	return prefix
}

func (f *file) declaresPrefix(prefix string) bool {
	for name := range f.declared {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
