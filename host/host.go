// Package host does the work of each nauxflow command: it reads HCL, plans a graph,
// runs plugins and publishes. It links no stage, and admits nothing itself.
//
// Each command does its work and gathers a result as plain data, which it then prints for people or as JSON. It
// returns an error for [Host.Finish].
package host

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// A Host has the settings that every command shares.
type Host struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Version is nauxflow's, and is added to all JSON if it is set.
	Version string
	// JSON prints results for programs.
	JSON bool
	// LogLevel is one of hclog's. The default is info.
	LogLevel  string
	NoSandbox bool
	// The limits of every stage, as in a limits block, over which they win.
	MaxMemory, MaxOutput, MaxTime, MaxIdle string
}

// result prints v as JSON if that was asked for, and otherwise calls plain.
func (h *Host) result(v any, plain func(*text.Printer)) error {
	if h.JSON {
		return h.printJSON(v)
	}
	p := text.NewPrinter(h.Stdout)
	plain(p)
	return p.Err
}

func (h *Host) printJSON(v any) error {
	encoded, err := indentedJSON(v, "")
	if err != nil {
		return err
	}
	_, err = h.Stdout.Write(appendSafeJSON(nil, h.withVersion(encoded)))
	return err
}

// indentedJSON puts a prefix before each line but the first.
func indentedJSON(v any, prefix string) (string, error) {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, "  ")
	err := encoder.Encode(v)
	return b.String(), err
}

// withVersion makes the version the first field of an indented JSON object.
func (h *Host) withVersion(object string) string {
	fields, isObject := strings.CutPrefix(object, "{\n")
	if !isObject || h.Version == "" {
		return object
	}
	version, _ := json.Marshal(h.Version) // a string always encodes
	return fmt.Sprintf("{\n  \"version\": %s,\n%s", version, fields)
}

// PrintVersion does `nauxflow --version`.
func (h *Host) PrintVersion() error {
	return h.result(map[string]string{"name": "nauxflow"}, func(p *text.Printer) {
		p.Printf("nauxflow version %s", h.Version)
	})
}

// appendSafeJSON escapes the controls that JSON allows in a string and a terminal obeys.
func appendSafeJSON(b []byte, s string) []byte {
	for _, r := range s {
		if r == '\n' || unicode.IsGraphic(r) {
			b = append(b, string(r)...)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			b = fmt.Appendf(b, `\u%04x`, unit)
		}
	}
	return b
}

// pairs reads the NAME=VALUE arguments of a flag. The last for a name wins.
func pairs(flag string, given []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range given {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return nil, badUsage("write "+flag+" NAME=VALUE", "%s is given %.80q", flag, pair)
		}
		values[name] = value
	}
	return values, nil
}

// badUsage is a mistake in the command line, with what to try.
func badUsage(hint, format string, args ...any) error {
	return problem.Invalid.Wrap(diag.New("BadUsage", format, args...).Try("%s", hint))
}

// warn prints warnings on stderr. The subject, if any, says what they are about.
func (h *Host) warn(subject string, warnings diag.List) {
	text.NewPrinter(h.Stderr).Warnings(subject, warnings)
}
