package host

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/planner"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/sdk"
)

type listedPlugin struct {
	report.Plugin
	Operations  []listedOperation `json:"operations"`
	Diagnostics diag.List         `json:"diagnostics,omitempty"`
}

type listedOperation struct {
	Name    string       `json:"name"`
	Summary string       `json:"summary"`
	Inputs  []listedPort `json:"inputs"`
	Outputs []listedPort `json:"outputs"`
}

type listedPort struct {
	Name     string   `json:"name"`
	Kind     sdk.Kind `json:"kind"`
	Optional bool     `json:"optional,omitempty"`
}

// ListPlugins prints the path, digest and operations of the stock plugins, and of
// those that the project names.
func (h *Host) ListPlugins(ctx context.Context, project Project) error {
	file, _, err := project.load()
	if err != nil {
		return err
	}
	h.warn("", file.Warnings)
	t, err := h.toolkit(ctx, toolkitOptions{plugins: file.Plugins})
	if err != nil {
		return err
	}
	defer t.close()
	class := problem.None
	var listing struct {
		ExitCode int            `json:"exit_code"`
		Plugins  []listedPlugin `json:"plugins"`
	}
	for _, name := range sortedSet(append(stock.Plugins(), pluginsOf(file)...)) {
		listed, err := describePlugin(t.catalog.Provider(name))
		listed.Diagnostics, class = problem.Diagnostics(err), max(class, problem.ClassOf(err))
		listing.Plugins = append(listing.Plugins, listed)
		text.NewPrinter(h.Stderr).Diagnostics("", listed.Diagnostics)
	}
	listing.ExitCode = exitCode(class)
	err = h.result(listing, func(p *text.Printer) {
		for _, plugin := range listing.Plugins {
			plugin.print(p)
		}
	})
	if err != nil {
		return err
	}
	return reported(class)
}

// pluginsOf lists, sorted, the plugins that a file declares or runs.
func pluginsOf(file *config.File) []string {
	return sortedSet(slices.AppendSeq(pluginsNamed(file), maps.Keys(file.Plugins)))
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// describePlugin returns what it has learnt even with an error.
func describePlugin(provider *planner.Provider) (listedPlugin, error) {
	listed := listedPlugin{
		Plugin:     report.Plugin{Name: provider.Name, Path: provider.Path, Stock: provider.Stock},
		Operations: []listedOperation{},
	}
	plugin, err := provider.Load()
	if err != nil {
		return listed, err
	}
	listed.Path, listed.SHA256 = plugin.Path, plugin.Digest
	signatures, err := provider.Operations()
	for _, s := range signatures {
		operation := listedOperation{s.Name, s.Summary, listPorts(s.Inputs), listPorts(s.Outputs)}
		listed.Operations = append(listed.Operations, operation)
	}
	return listed, err
}

func listPorts(ports []sdk.Port) []listedPort {
	all := []listedPort{}
	for _, port := range ports {
		all = append(all, listedPort(port))
	}
	return all
}

func (l listedPlugin) print(p *text.Printer) {
	if l.Diagnostics != nil {
		p.Printf("%s: %s", l.Name, p.Paint(text.Red, string(l.Diagnostics[0].Code)))
		return
	}
	p.Printf("%s: %s\n  sha256 %s", l.Name, l.Path, l.SHA256)
	for _, op := range l.Operations {
		p.Printf("  %s: %s\n    (%s) -> (%s)", op.Name, op.Summary, joinPorts(op.Inputs), joinPorts(op.Outputs))
	}
}

func joinPorts(ports []listedPort) string {
	var all []string
	for _, port := range ports {
		if port.Optional {
			port.Name += "?"
		}
		all = append(all, port.Name+": "+string(port.Kind))
	}
	return strings.Join(all, ", ")
}

// PinPlugins writes into a pipeline file the digest of each plugin that it declares or
// runs. It starts none of them.
func (h *Host) PinPlugins(ctx context.Context, project Project) error {
	file, _, err := project.load()
	if err != nil {
		return err
	}
	h.warn("", file.Warnings)
	original, err := text.ReadBytes(project.File, config.MaxFileSize)
	if err != nil {
		return err
	}
	digests, err := h.pluginDigests(ctx, file)
	if err != nil {
		return err
	}
	pinned, err := file.Pin(project.File, original, digests)
	if err != nil {
		return err
	}
	settings, _ := project.settings() // loading has checked them
	if _, err := config.Parse(project.File, text.Of(pinned), settings); err != nil {
		return diag.New("CannotPin", "the pins would break %s, which is left as it is: %v", project.File, err).
			Try("put each part of a plugin block on a line of its own")
	}
	if err := folder.WriteFile(project.File, pinned); err != nil {
		return err
	}
	result := struct {
		Pinned map[string]canon.Hash `json:"pinned"`
	}{digests}
	return h.result(result, func(p *text.Printer) {
		for _, name := range slices.Sorted(maps.Keys(digests)) {
			p.Printf("pinned %-10s %s", name, digests[name])
		}
	})
}

// pluginDigests hashes a file's plugins as they are now, whatever they are pinned to.
func (h *Host) pluginDigests(ctx context.Context, file *config.File) (map[string]canon.Hash, error) {
	unpinned := map[string]*config.Plugin{}
	for name, plugin := range file.Plugins {
		unpinned[name] = new(*plugin)
		unpinned[name].Pins = nil
	}
	t, err := h.toolkit(ctx, toolkitOptions{plugins: unpinned})
	if err != nil {
		return nil, err
	}
	defer t.close()
	digests := map[string]canon.Hash{}
	for _, name := range pluginsOf(file) {
		plugin, err := t.catalog.Provider(name).Load()
		if err != nil {
			return nil, err
		}
		if digests[name], err = plugin.Digest(); err != nil {
			return nil, err
		}
	}
	return digests, nil
}
