package values

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// UnknownParameter reports a name that is none of the entry's.
func UnknownParameter(name string, names []string) diag.Diagnostic {
	return diag.New("UnknownParameter", "the entry has no parameter %.80q", name).Try("%s", diag.Suggest(name, names))
}

// fail notes that d is about the last token read.
func (r *Reader) fail(d diag.Diagnostic) diag.Diagnostic {
	r.at = max(r.json.InputOffset()-1, 0)
	return d
}

// mistyped says what is wrong with the current value.
func (r *Reader) mistyped(format string, args ...any) diag.Diagnostic {
	var name strings.Builder
	for i, step := range r.path {
		if _, err := strconv.Atoi(step); err == nil {
			step = "[" + step + "]"
		} else if i > 0 {
			step = "." + step
		}
		name.WriteString(step)
	}
	if name.Len() == 0 {
		name.WriteString("the text")
	}
	return r.fail(diag.New("MistypedValue", "%s %s", text.Cut(name.String(), 200), fmt.Sprintf(format, args...)))
}

func (r *Reader) malformed(err error) error {
	d := r.fail(diag.New("BadJSON", "this is not JSON: %v", err))
	if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		d.Message, r.at = fmt.Sprintf("this is not JSON: %v", e.Err), e.ByteOffset
	}
	switch {
	case errors.Is(err, errLongToken):
		return diag.New("BadJSON", "%v", errLongToken).Try("check that it is the file you meant")
	case errors.Is(err, jsontext.ErrDuplicateName):
		return diag.New("RepeatedKey", "an object has this key twice").Try("keep one")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return diag.New("BadJSON", "the JSON ends too soon").
			Try("check that the value is whole, and that each bracket is closed")
	}
	return d.Try(`JSON has no comments and no comma before a closing bracket; keys, "nan" and "inf" need double quotes`)
}

// expect reads a token of one kind.
func (r *Reader) expect(kind jsontext.Kind, want string) error {
	token, err := r.json.ReadToken()
	if err != nil {
		return r.malformed(err)
	}
	found, hint := text.Cut(token.String(), 40), "change the value, or the type that the source gives it"
	switch token.Kind() {
	case kind:
		return nil
	case '[':
		found = "a list"
	case '{':
		found = "an object"
	case '"':
		if _, err := strconv.ParseFloat(found, 64); err == nil || found == "true" || found == "false" {
			hint = "remove the quotes; if it comes from --var, give that variable a type"
		}
		found = fmt.Sprintf("the string %q", found)
	}
	return r.mistyped("must be %s, but is %s", want, found).Try("%s", hint)
}
