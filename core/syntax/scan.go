package syntax

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/nauxflow/nauxflow/diag"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	numberToken
	stringToken
	fixedToken // a keyword or a sign
	badToken   // text that is no token
)

type token struct {
	kind tokenKind
	text string
	at   span
}

var keywords = strings.Fields("fn type const let if else match static true false nan inf _")

// signs has each sign before those that it starts with.
var signs = strings.Fields(`( ) { } [ ] , ; : . # @ >>> >> >= > << <= < == => = != ! && & || | ^
	-> +% +| + -% -| - *% *| * / %`)

// A scanner is a place in the text. Copying it saves that place.
type scanner struct {
	text string
	token
}

func isNameStart(r rune) bool { return r == '_' || unicode.IsLetter(r) }
func isNamePart(r rune) bool  { return isNameStart(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// scan moves to the next token.
func (s *scanner) scan() {
	rest := strings.TrimLeftFunc(s.text[s.at.End:], unicode.IsSpace)
	for strings.HasPrefix(rest, "//") {
		_, rest, _ = strings.Cut(rest, "\n")
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
	}
	start := uint32(len(s.text) - len(rest))
	kind, text := s.next(rest)
	s.token = token{kind, text, span{Start: start, End: start + uint32(len(text))}}
}

// next returns the token that rest starts with.
func (s *scanner) next(rest string) (tokenKind, string) {
	first, size := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		return endToken, ""
	case isNameStart(first):
		word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, isNamePart))]
		if slices.Contains(keywords, word) {
			return fixedToken, word
		}
		return nameToken, word
	case '0' <= first && first <= '9':
		return numberToken, number(rest, s.token.text == ".")
	case first == '"':
		if quoted, err := strconv.QuotedPrefix(rest); err == nil {
			return stringToken, quoted
		}
		line, _, _ := strings.Cut(rest, "\n")
		return badToken, line
	case strings.HasPrefix(rest, "/*"):
		_, after, _ := strings.Cut(rest, "*/")
		return badToken, rest[:len(rest)-len(after)]
	}
	for _, sign := range signs {
		if strings.HasPrefix(rest, sign) {
			return fixedToken, sign
		}
	}
	return badToken, rest[:size]
}

// whyBad says what is wrong with a badToken.
func (t token) whyBad() diag.Diagnostic {
	first, _ := utf8.DecodeRuneInString(t.text)
	switch first {
	case '"':
		return diag.New(syntaxError, "this string does not end, or has a bad escape").
			Try(`close it with " on the same line`)
	case '/':
		return diag.New(syntaxError, "there are no /* */ comments").Try("start each line of a comment with //")
	default:
		return diag.New(syntaxError, "the character %q has no meaning here", first).
			Try("remove it, or put it in a // comment")
	}
}

// number takes all that could belong to a number, and leaves judging it to strconv.
// After a dot it is a field, so that t.0.1 takes two.
func number(rest string, isField bool) string {
	exponent := "eE"
	if strings.HasPrefix(rest, "0x") {
		exponent = "pP"
	}
	for i := 1; i < len(rest); i++ {
		c := rest[i]
		isLetterOrDigit := c < utf8.RuneSelf && isNamePart(rune(c))
		isPoint := c == '.' && !isField
		isExponentSign := (c == '-' || c == '+') && strings.IndexByte(exponent, rest[i-1]) >= 0
		if !isLetterOrDigit && !isPoint && !isExponentSign {
			return rest[:i]
		}
	}
	return rest
}
