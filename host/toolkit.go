package host

import (
	"cmp"
	"context"
	"io"
	"maps"
	"runtime"
	"slices"

	"github.com/hashicorp/go-hclog"

	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/declare"
	"github.com/nauxflow/nauxflow/host/internal/engine"
	"github.com/nauxflow/nauxflow/host/internal/gosource"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/planner"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/report"
	"github.com/nauxflow/nauxflow/host/internal/store"
	"github.com/nauxflow/nauxflow/internal/relay"
	"github.com/nauxflow/nauxflow/sdk"
)

// A toolkit is what a command needs to run stages. It must be closed.
type toolkit struct {
	*engine.Engine
	// Limits are those of the command line, which win over any in a file.
	Limits   quota.Limits
	progress *report.Progress
	runner   *process.Runner
	catalog  *planner.Catalog
	jobs     int
	// specs are the specializations that the command works on, and sources what has been read for them.
	specs     []*config.Spec
	sources   declare.Sources
	goSources *gosource.Sources
	// relay is nil until S3 or Temporal is needed.
	relay *relay.Client
}

type toolkitOptions struct {
	plugins map[string]*config.Plugin
	specs   []*config.Spec
	// jobs is the number of processors if zero.
	jobs int
	// cached uses the local cache.
	cached bool
	// serves says that the command runs until it is stopped, so that its log needs the time of day.
	serves bool
}

func (h *Host) toolkit(ctx context.Context, o toolkitOptions) (*toolkit, error) {
	limits, err := h.limits()
	if err != nil {
		return nil, err
	}
	t := &toolkit{
		Limits: limits, progress: report.NewProgress(h.Stderr), specs: o.specs,
		jobs: process.FitJobs(cmp.Or(o.jobs, runtime.GOMAXPROCS(0))),
	}
	log, err := h.logger(t.progress, o.serves)
	if err != nil {
		return nil, err
	}
	results := o.openCache(log)
	t.runner = process.NewRunner(log, h.NoSandbox)
	t.catalog = planner.NewCatalog(ctx, t.runner, results, limits, o.plugins)
	t.Engine = engine.New(log, t.catalog, t.jobs)
	t.Cache = results
	t.goSources = t.newGoSources()
	return t, nil
}

// logger returns the log. Its lines have the time of day only when debugging, or if the command serves.
func (h *Host) logger(to io.Writer, serves bool) (hclog.Logger, error) {
	level := hclog.LevelFromString(cmp.Or(h.LogLevel, "info"))
	if level == hclog.NoLevel {
		return nil, badUsage("give trace, debug, info, warn, error or off", "the log level is %.40q", h.LogLevel)
	}
	options := hclog.LoggerOptions{Name: "nauxflow", Level: level, Output: to}
	options.DisableTime = level > hclog.Debug && !serves
	return hclog.New(&options), nil
}

func (h *Host) limits() (limits quota.Limits, err error) {
	given := map[string]string{"memory": h.MaxMemory, "output": h.MaxOutput, "time": h.MaxTime, "idle": h.MaxIdle}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if given[name] == "" {
			continue
		}
		if err := limits.Set(name, given[name]); err != nil {
			return limits, problem.Invalid.Wrap(err)
		}
	}
	return limits, nil
}

// openCache returns nil if there is to be none.
func (o toolkitOptions) openCache(log hclog.Logger) store.Cache {
	if !o.cached {
		return nil
	}
	local, err := store.OpenLocalCache()
	if err != nil {
		fault := problem.Diagnostics(err)[0]
		log.Warn("going on without a cache", "cause", fault.Message, "hint", fault.Hint)
		return nil
	}
	return local
}

func (t *toolkit) close() {
	t.runner.Close()
	if t.relay != nil {
		t.relay.Close()
	}
}

func (t *toolkit) enforced() report.Enforced {
	confinement, limits := t.runner.Enforced()
	return report.Enforced{Confinement: append([]string{}, confinement...), Limits: limits}
}

// An executed graph has run outside any pipeline, and with no cache.
type executed struct {
	plan      *plan.Plan
	result    *plan.Result
	artifacts *plan.Artifacts
}

// runGraph runs a graph with no cache. If the error is a stage's, the result is there too.
func (t *toolkit) runGraph(ctx context.Context, label string, g *planner.Graph, b planner.Binding) (executed, error) {
	x := executed{result: &plan.Result{}, artifacts: plan.NewArtifacts()}
	var err error
	x.plan, err = g.Plan(b, x.artifacts)
	if err != nil {
		return x, err
	}
	x.result = t.Execute(ctx, engine.Request{Label: label, Plan: x.plan, Artifacts: x.artifacts}).Result
	g.PlaceInFiles(x.plan, x.result, x.artifacts)
	return x, x.result.Err()
}

// wanted returns the artifacts that the binding asked for.
func (x executed) wanted() (map[string][]byte, error) {
	return x.artifacts.GetAll(x.plan.Resolve(x.plan.Publish, x.result))
}

// outputOfKind returns the first output of some kind that a step gave, or nil.
func (x executed) outputOfKind(kind sdk.Kind) []byte {
	digest, _ := x.plan.OutputOfKind(kind, x.result)
	content, _ := x.artifacts.Get(digest)
	return content
}

// callStock runs one operation in the installed stock plugin, even if that has been swapped, and with no cache.
func (t *toolkit) callStock(ctx context.Context, operation string, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	return t.callSingle(ctx, t.catalog.SingleStock(operation, inputs), inputs)
}

// callSingle runs a graph of one step, and returns its outputs.
func (t *toolkit) callSingle(ctx context.Context, g *planner.Graph, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	x, err := t.runGraph(ctx, "", g, planner.Binding{Inputs: inputs})
	if err != nil {
		return nil, err
	}
	return x.artifacts.GetAll(x.result.Steps[0].Outputs)
}
