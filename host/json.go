package host

import (
	"bufio"
	"fmt"
	"io"
	"reflect"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// printJSON prints a struct or a map as encoding/json would, after nauxflow's version. It never holds the whole text,
// which for 100,000 specializations is larger than all else that a run holds.
func (h *Host) printJSON(result any) error {
	document := reflect.New(reflect.StructOf([]reflect.StructField{
		{Name: "Version", Type: reflect.TypeFor[string](), Tag: `json:"version,omitempty"`},
		// Under GOEXPERIMENT=jsonv2, Go 1.26's own package takes the library's place, and calls this option inline.
		{Name: "Result", Type: reflect.TypeOf(result), Tag: `json:",embed,inline"`},
	}))
	document.Elem().Field(0).SetString(h.Version)
	document.Elem().Field(1).Set(reflect.ValueOf(result))

	out := bufio.NewWriter(h.Stdout)
	encoder := jsontext.NewEncoder(safeJSON{out},
		jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false), jsontext.WithIndent("  "))
	if err := json.MarshalEncode(encoder, document.Interface()); err != nil {
		return err
	}
	return out.Flush()
}

// safeJSON escapes the controls that JSON allows in a string and a terminal obeys. Each write must be whole tokens.
type safeJSON struct{ to io.Writer }

func (s safeJSON) Write(tokens []byte) (int, error) {
	escaped := make([]byte, 0, len(tokens))
	for _, r := range string(tokens) {
		if r == '\n' || unicode.IsGraphic(r) {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	if _, err := s.to.Write(escaped); err != nil {
		return 0, err
	}
	return len(tokens), nil
}
