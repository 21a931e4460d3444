// Package host does the work of each nauxflow command: it reads HCL, plans a graph,
// runs plugins and publishes. It links no stage, and admits nothing itself.
//
// Each command does its work and gathers a result as plain data, which it then prints for people or as JSON. It
// returns an error for [Host.Finish].
//
// It is exported for cmd/nauxflow alone, and may change in any release.
package host

import (
	"io"
	"strings"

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

// PrintVersion does `nauxflow --version`.
func (h *Host) PrintVersion() error {
	return h.result(map[string]string{"name": "nauxflow"}, func(p *text.Printer) {
		p.Printf("nauxflow version %s", h.Version)
	})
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
