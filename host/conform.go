package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/planner"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/show"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/conformance"
	"github.com/nauxflow/nauxflow/sdk"
)

// TestOptions are the flags of `nauxflow plugins test`.
type TestOptions struct {
	// Plugins are each NAME=PATH, or the NAME of one that is installed or in File.
	Plugins []string
	File    string
	Vars    []string
	// Keep, if set, gets the files of the first vector that fails.
	Keep string
}

type passed struct {
	Operation string `json:"operation"`
	Vectors   int    `json:"vectors"`
}

// TestPlugins runs plugins against the conformance vectors, up to the first difference.
func (h *Host) TestPlugins(ctx context.Context, o TestOptions) error {
	swaps := slices.DeleteFunc(slices.Clone(o.Plugins), func(p string) bool { return !strings.Contains(p, "=") })
	file, _, err := Project{File: o.File, Vars: o.Vars, Plugins: swaps}.load()
	if err != nil {
		return err
	}
	h.warn("", file.Warnings)
	t, err := h.toolkit(ctx, toolkitOptions{plugins: file.Plugins})
	if err != nil {
		return err
	}
	defer t.close()
	var all []passed
	for _, given := range o.Plugins {
		name, _, _ := strings.Cut(given, "=")
		if !slices.Contains(stock.Plugins(), name) {
			unknown := diag.New("UnknownPlugin", "there are no vectors for a plugin named %.80q", name)
			return problem.Invalid.Wrap(unknown.Try("%s", diag.Suggest(name, stock.Plugins())))
		}
		results, err := t.conform(ctx, t.catalog.Provider(name), o.Keep)
		if err != nil {
			return err
		}
		all = append(all, results...)
	}
	return h.result(map[string][]passed{"passed": all}, func(p *text.Printer) {
		for _, result := range all {
			p.Printf("%s %s on %s",
				result.Operation, p.Paint(text.Green, "passes"), text.Count(result.Vectors, "vector"))
		}
	})
}

func (t *toolkit) conform(ctx context.Context, provider *planner.Provider, keep string) (results []passed, err error) {
	offered, err := provider.Operations()
	if err != nil {
		return nil, err
	}
	for _, op := range sdk.StockSignatures() {
		// A whole Go file is only ever asked of the stock plugin.
		if op.Plugin() != provider.Name || op.Name == stock.PrintFile {
			continue
		}
		if !slices.ContainsFunc(offered, func(s sdk.Signature) bool { return s.Name == op.Name }) {
			t.Log.Warn("the plugin does not offer this", "operation", op.Name)
			continue
		}
		vectors := conformance.Vectors(op.Name)
		if err := t.conformOperation(ctx, provider, op, vectors, keep); err != nil {
			return nil, err
		}
		results = append(results, passed{op.Name, len(vectors)})
	}
	if results == nil {
		none := diag.New("NotConformant", "%s offers no operation of plugin %s", provider.Path, provider.Name)
		return nil, problem.Refused.Wrap(none.Try("check the name before the ="))
	}
	return results, nil
}

func (t *toolkit) conformOperation(
	ctx context.Context, provider *planner.Provider, op sdk.Signature, vectors []conformance.Vector, keep string,
) error {
	start := func(provider *planner.Provider) (*process.Process, error) {
		plugin, err := provider.Load()
		if err != nil {
			return nil, err
		}
		return plugin.Start(ctx, t.Limits.Or(provider.Limits).Or(quota.DefaultLimits())), nil
	}
	p, err := start(provider)
	if err != nil {
		return err
	}
	defer p.Close()
	var checker *process.Process
	if conformance.NeedsProof(op.Name) {
		if checker, err = start(t.catalog.Installed(stock.PluginOf(stock.Prove))); err != nil {
			return err
		}
		defer checker.Close()
	}
	for _, v := range vectors {
		outputs, err := p.Run(op, v.Inputs)
		difference := v.Compare(outputs, diag.From(err))
		if checker != nil && err == nil && difference == nil {
			inputs := maps.Clone(v.Inputs)
			maps.Copy(inputs, outputs)
			delete(inputs, "report")
			if _, err = checker.Run(sdk.Stock(stock.Prove), inputs); err != nil {
				difference = fmt.Errorf("equiv.check rejects what it gave: %w", err)
			}
		}
		if problem.ClassOf(err) == problem.Failed {
			return problem.Rewrite(err, func(d *diag.Diagnostic) {
				d.Message = op.Name + " on " + v.Name + ": " + d.Message
			})
		}
		if difference != nil {
			differs := diag.New("NotConformant", "%s on %s: %v%s", op.Name, v.Name, difference, inWords(difference)).
				Try("--keep DIR saves this vector's files, which `nauxflow show` prints")
			return cmp.Or(keepVector(keep, v, outputs), problem.Refused.Wrap(differs))
		}
	}
	return nil
}

// inWords gives the first line that differs when two outputs are shown.
func inWords(err error) string {
	d, ok := errors.AsType[*conformance.Difference](err)
	if !ok {
		return ""
	}
	lines := func(b []byte) []string {
		a, err := show.Of(b)
		if err != nil {
			return []string{err.Error()}
		}
		a.Identity = [32]byte{}
		return append(strings.Split(a.String(), "\n"), "(the end)")
	}
	got, want := lines(d.Got), lines(d.Want)
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			return fmt.Sprintf("\n got: %s\nwant: %s", text.Cut(got[i], 300), text.Cut(want[i], 300))
		}
	}
	return ""
}

func keepVector(dir string, v conformance.Vector, got sdk.Artifacts) error {
	if dir == "" {
		return nil
	}
	files := map[string][]byte{}
	for prefix, artifacts := range map[string]sdk.Artifacts{"input/": v.Inputs, "want/": v.Outputs, "got/": got} {
		for port, b := range artifacts {
			files[prefix+port] = b
		}
	}
	root := folder.NewRoot(dir)
	defer root.Close()
	return root.Publish(v.Operation, files)
}
