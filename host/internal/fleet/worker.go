package fleet

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/engine"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/stock"
	"github.com/nauxflow/nauxflow/host/internal/store"
)

// A Worker runs jobs with the plugins that are installed on this machine.
type Worker struct {
	Name string
	// Engine and Runner are shared by all jobs. The engine's own plugins and cache are not used.
	Engine *engine.Engine
	Runner *process.Runner
	Store  *store.Store
	// Paths has the plugins that were installed with --plugin, by name.
	Paths map[string]string

	mutex  sync.Mutex
	loaded map[string]*process.Plugin
}

// Execute is a [Executor].
func (w *Worker) Execute(ctx context.Context, delivery Delivery) (Item, error) {
	job, artifacts, err := UnpackJob(delivery)
	if err != nil {
		return Item{}, err
	}
	return w.Run(ctx, job, artifacts).Pack(artifacts)
}

// Run does all that a local run does with a plan, the trusted steps and the gate too. So only accepted results reach
// the store's cache, and a false entry there does not decide the answer.
func (w *Worker) Run(ctx context.Context, job *Job, artifacts *plan.Artifacts) *Answer {
	e := *w.Engine
	e.Plugins = jobPlugins{worker: w, job: job}
	e.Cache = w.Store.Cache(ctx, nil, e.Log)
	outcome := e.Specialize(ctx, engine.Request{Plan: &job.Plan, Artifacts: artifacts, Cached: job.Cached})
	confinement, _ := w.Runner.Enforced()
	return &Answer{Worker: w.Name, Confinement: confinement, Outcome: *outcome}
}

// jobPlugins gives the engine only plugins whose digests are those that a job wants.
type jobPlugins struct {
	worker *Worker
	job    *Job
}

// Load implements [engine.Plugins].
func (j jobPlugins) Load(plugin plan.Plugin) (*process.Plugin, error) {
	worker := j.worker.Name
	wanted, listed := j.job.wanted(plugin)
	if !listed || folder.CheckName("the plugin", plugin.Name) != nil {
		return nil, diag.New("FleetMismatch", "worker %s was sent no digest for plugin %.80q", worker, plugin.Name).
			Try(sameRelease)
	}
	if wanted.ReadsFiles {
		return nil, diag.New("PluginReadsFiles", "plugin %s has `read` paths, which worker %s does not read",
			wanted.Name, worker).Try("give the stage its files with rawfile(), or run without --fleet")
	}
	var others []string
	for _, source := range j.worker.candidates(wanted) {
		loaded, err := j.worker.load(source)
		if err != nil {
			return nil, diag.New("PluginMissing", "worker %s cannot load plugin %s: %v", worker, wanted.Name, err)
		}
		digest, err := loaded.Digest()
		if err != nil || digest == wanted.Digest {
			return loaded, err
		}
		others = append(others, digest.String())
	}
	hint := fmt.Sprintf("install the submitter's file on the worker, as nauxflow-%[1]s or with "+
		"`nauxflow worker --plugin %[1]s=PATH`, and start the worker again", wanted.Name)
	if len(others) == 0 {
		return nil, diag.New("PluginMissing", "plugin %s is not installed on worker %s", wanted.Name, worker).
			Try("%s", hint)
	}
	return nil, diag.New("PluginDigestMismatch", "plugin %s was not started on worker %s: the plan wants sha256 %s, "+
		"and the worker has %s", wanted.Name, worker, wanted.Digest, strings.Join(others, " and ")).Try("%s", hint)
}

// candidates lists the files on this machine that may be a wanted plugin.
func (w *Worker) candidates(wanted WantedPlugin) []process.Source {
	var sources []process.Source
	if path := w.Paths[wanted.Name]; path != "" {
		sources = append(sources, process.Source{Name: wanted.Name, Path: path, Args: wanted.Args})
	}
	path := process.Installed(wanted.Name)
	if slices.Contains(stockPlugins(), wanted.Name) {
		path, _ = process.Stock(wanted.Name) // one that cannot be built is one that this worker lacks
	}
	if path != "" {
		// A stock plugin may run where nothing can be confined, so the job's word for it is not taken.
		isStock := len(wanted.Args) == 0 && slices.Contains(stockPlugins(), wanted.Name)
		sources = append(sources, process.Source{Name: wanted.Name, Path: path, Args: wanted.Args, Stock: isStock})
	}
	return sources
}

var stockPlugins = sync.OnceValue(stock.Plugins)

// load copies and hashes each plugin once in the worker's life.
func (w *Worker) load(source process.Source) (*process.Plugin, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	key := fmt.Sprintf("%q %q %q", source.Name, source.Path, source.Args)
	if plugin := w.loaded[key]; plugin != nil {
		return plugin, nil
	}
	plugin, err := w.Runner.Load(source)
	if err != nil {
		return nil, err
	}
	if w.loaded == nil {
		w.loaded = map[string]*process.Plugin{}
	}
	w.loaded[key] = plugin
	return plugin, nil
}
