// Package host does the work of each nauxflow command: it reads HCL, plans a graph,
// runs plugins and publishes. It links no stage, and admits nothing itself.
//
// Each command prints its own result, and returns an error for [Host.Finish].
package host

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/hashicorp/go-hclog"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/cache"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/engine"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// A Host has the settings that every command shares.
type Host struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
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
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		return err
	}
	_, err := h.Stdout.Write(appendSafeJSON(nil, b.String()))
	return err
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

// A toolkit is what a command needs to run stages. It must be closed.
type toolkit struct {
	*engine.Engine
	progress *report.Progress
	runner   *process.Runner
	catalog  *plan.Catalog
	jobs     int
}

type toolkitOptions struct {
	plugins map[string]*config.Plugin
	jobs    int
	cached  bool
}

func (h *Host) toolkit(ctx context.Context, o toolkitOptions) (*toolkit, error) {
	level := hclog.LevelFromString(cmp.Or(h.LogLevel, "info"))
	if level == hclog.NoLevel {
		return nil, problem.Invalid.Wrap(diag.New("BadUsage", "the log level is %.40q", h.LogLevel).Try("give trace, debug, info, warn, error or off"))
	}
	t := &toolkit{progress: report.NewProgress(h.Stderr), jobs: cmp.Or(o.jobs, runtime.GOMAXPROCS(0))}
	t.Engine = engine.New(hclog.New(&hclog.LoggerOptions{Name: "nauxflow", Level: level, Output: t.progress}), t.jobs)
	given := map[string]string{"memory": h.MaxMemory, "output": h.MaxOutput, "time": h.MaxTime, "idle": h.MaxIdle}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if given[name] != "" {
			if err := t.Limits.Set(name, given[name]); err != nil {
				return nil, problem.Invalid.Wrap(err)
			}
		}
	}
	if o.cached {
		var err error
		if t.Cache, err = cache.Open(); err != nil {
			t.Log.Warn("going on without a cache; set NAUXFLOW_CACHE to have one")
		}
	}
	t.runner = process.NewRunner(t.Log, h.NoSandbox)
	t.catalog = plan.NewCatalog(ctx, t.runner, t.Cache, t.Limits, o.plugins)
	return t, nil
}

func (t *toolkit) close() { t.runner.Close() }

func (t *toolkit) enforced() report.Enforced {
	confinement, limits := t.runner.Enforced()
	return report.Enforced{Confinement: append([]string{}, confinement...), Limits: limits}
}

// pairs reads the NAME=VALUE arguments of a flag. The last for a name wins.
func pairs(flag string, given []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range given {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return nil, problem.Invalid.Wrap(diag.New("BadUsage", "%s is given %.80q", flag, pair).Try("write %s NAME=VALUE", flag))
		}
		values[name] = value
	}
	return values, nil
}
