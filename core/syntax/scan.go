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
)

type token struct {
	kind tokenKind
	text string
	at   span
}

var keywords = []string{"fn", "type", "const", "let", "if", "else", "match", "static", "true", "false", "nan", "inf", "_"}

// signs has each sign before those that it starts with.
var signs = strings.Fields(`( ) { } [ ] , ; : . # @ >>> >> >= > << <= < == => = != ! && & || | ^ -> +% +| + -% -| - *% *| * / %`)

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
	kind, text := s.next(rest, span{Start: start, End: start})
	s.token = token{kind, text, span{Start: start, End: start + uint32(len(text))}}
}

func (s *scanner) next(rest string, at span) (tokenKind, string) {
	switch first, _ := utf8.DecodeRuneInString(rest); {
	case rest == "":
		return endToken, ""
	case isNameStart(first):
		name := rest[:len(rest)-len(strings.TrimLeftFunc(rest, isNamePart))]
		if slices.Contains(keywords, name) {
			return fixedToken, name
		}
		return nameToken, name
	case '0' <= first && first <= '9':
		return numberToken, number(rest, s.token.text == ".")
	case first == '"':
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil {
			fail(at, diag.New(syntaxError, "this string does not end, or has a bad escape").Try("close it with \" on the same line"))
		}
		return stringToken, quoted
	case strings.HasPrefix(rest, "/*"):
		fail(at, diag.New(syntaxError, "there are no /* */ comments").Try("start each line of a comment with //"))
	default:
		for _, sign := range signs {
			if strings.HasPrefix(rest, sign) {
				return fixedToken, sign
			}
		}
		fail(at, diag.New(syntaxError, "the character %q has no meaning here", first).Try("remove it, or put it in a // comment"))
	}
	return endToken, ""
}

// number takes all that could belong to a number, and leaves judging it to strconv.
// After a dot it is a field, so that t.0.1 takes two.
func number(rest string, isField bool) string {
	exponent := "eE"
	if strings.HasPrefix(rest, "0x") {
		exponent = "pP"
	}
	for i := 1; i < len(rest); i++ {
		switch c := rest[i]; {
		case c < utf8.RuneSelf && isNamePart(rune(c)):
		case c == '.' && !isField:
		case (c == '-' || c == '+') && strings.IndexByte(exponent, rest[i-1]) >= 0:
		default:
			return rest[:i]
		}
	}
	return rest
}
