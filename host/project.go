package host

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/planner"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/stock"
)

// A Project is a pipeline file, as the command line adjusts it.
type Project struct {
	File string
	// Vars and Plugins are each NAME=VALUE. One of Vars may also be @FILE, for a file of
	// variables. The last value for a name wins.
	Vars, Plugins []string
	// Only, if not empty, chooses specializations by NAME or NAME/KEY.
	Only []string
}

// load returns the file, and the specializations chosen. With no File, it is empty.
func (p Project) load() (*config.File, []*config.Spec, error) {
	vars, err := p.settings()
	if err != nil {
		return nil, nil, err
	}
	file := &config.File{Plugins: map[string]*config.Plugin{}}
	if p.File != "" {
		if file, err = config.Load(p.File, vars); err != nil {
			return nil, nil, err
		}
	}
	if err := p.swapPlugins(file); err != nil {
		return nil, nil, err
	}
	var names []string
	for _, spec := range file.Specs {
		names = append(names, spec.Name, spec.Title)
	}
	for _, name := range p.Only {
		if !slices.Contains(names, name) {
			unknown := diag.New("UnknownSpecialization", "%s has no specialization %.80q", p.File, name)
			return nil, nil, problem.Invalid.Wrap(unknown.Try("%s", diag.Suggest(name, names)))
		}
	}
	return file, slices.DeleteFunc(slices.Clone(file.Specs), func(s *config.Spec) bool {
		return len(p.Only) > 0 && !slices.Contains(p.Only, s.Name) && !slices.Contains(p.Only, s.Title)
	}), nil
}

// settings reads Vars, and keeps their order.
func (p Project) settings() (settings []config.Setting, err error) {
	for _, given := range p.Vars {
		if file, isFile := strings.CutPrefix(given, "@"); isFile && file != "" {
			settings = append(settings, config.Setting{File: file})
			continue
		}
		name, value, found := strings.Cut(given, "=")
		if !found || name == "" { // what was given is not shown, since it may be a sensitive value
			return nil, badUsage("write --var NAME=VALUE", "--var is given no NAME=")
		}
		settings = append(settings, config.Setting{Name: name, Text: value})
	}
	return settings, nil
}

// swapPlugins sets paths. What else a plugin block says, its pin too, still holds.
func (p Project) swapPlugins(file *config.File) error {
	paths, err := pairs("--plugin", p.Plugins)
	if err != nil {
		return err
	}
	known := slices.Concat(stock.Plugins(), pluginsNamed(file), slices.Collect(maps.Keys(file.Plugins)))
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		if p.File != "" && !slices.Contains(known, name) {
			return problem.Invalid.Wrap(diag.New("UnknownPlugin", "--plugin names %.80q, which no stage runs", name).
				Try("%s", diag.Suggest(name, known)))
		}
		if file.Plugins[name] == nil {
			file.Plugins[name] = &config.Plugin{Source: process.Source{Name: name}}
		}
		if file.Plugins[name].Path, err = filepath.Abs(paths[name]); err != nil {
			return err
		}
	}
	return nil
}

// pluginsNamed lists, sorted, the plugins that a file's stages run.
func pluginsNamed(file *config.File) []string {
	names := map[string]bool{}
	note := func(stages []*config.Stage) {
		for _, stage := range stages {
			names[stage.Plugin()] = true
		}
	}
	for _, p := range file.Pipelines {
		note(p.Stages)
	}
	for _, spec := range file.Specs {
		note(spec.Importers)
		note(spec.Pipeline.Stages)
	}
	return slices.Sorted(maps.Keys(names))
}

// plan checks a file's graphs.
func (t *toolkit) plan(file *config.File, specs []*config.Spec) ([]*planner.Job, error) {
	named := pluginsNamed(file)
	for _, name := range slices.Sorted(maps.Keys(file.Plugins)) {
		if !slices.Contains(named, name) {
			t.Log.Warn("no stage runs this plugin", "plugin", name, "hint", diag.Suggest(name, named))
		}
	}
	return t.catalog.Jobs(file, specs)
}
