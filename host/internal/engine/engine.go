// Package engine runs graphs of stages, and decides what may be published.
package engine

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/cache"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/sdk"
)

// An Engine runs at most so many stages at once, over all its graphs.
type Engine struct {
	Log hclog.Logger
	// Cache may be nil.
	Cache *cache.Cache
	// Limits are those of the command line, which win over any in a file.
	Limits quota.Limits
	// Observe, if set, is told when each call starts and ends.
	Observe func(label string, call Call)

	slots       chan struct{}
	cacheNotice sync.Once
}

// New returns an engine that runs up to jobs stages at once.
func New(log hclog.Logger, jobs int) *Engine {
	return &Engine{Log: log, slots: make(chan struct{}, jobs)}
}

// A Status is what became of a call.
type Status string

// The statuses.
const (
	Running Status = "running"
	Ran     Status = "ran"
	Cached  Status = "cached"
	Refused Status = "refused"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// A Call is one step, as one plugin did it.
type Call struct {
	Step *plan.Step
	// Plugin is nil if it was never loaded.
	Plugin *process.Plugin
	Limits quota.Limits
	Status Status
	Time   time.Duration
}

// A Request is a graph with its inputs.
type Request struct {
	Label  string
	Graph  *plan.Graph
	Inputs sdk.Artifacts
	Limits quota.Limits
	// Cached allows the cache.
	Cached bool
}

// An Execution is a request that has run.
type Execution struct {
	Request
	engine  *Engine
	inputs  map[string]*artifact
	results map[*plan.Step]*result
	// fresh keeps the cache from being read.
	fresh bool
	// missed is closed once a step has had to run.
	missed chan struct{}
	miss   func()
	hits   atomic.Int32
}

type result struct {
	done            chan struct{}
	calls           []Call
	inputs, outputs map[string]*artifact
	// key is set if the step can be cached.
	key *canon.Hash
	err error
}

// An artifact is hashed by the host, once, and only if need be.
type artifact struct {
	bytes []byte
	hash  func() canon.Hash
}

func artifactsOf(all sdk.Artifacts) map[string]*artifact {
	artifacts := map[string]*artifact{}
	for name, b := range all {
		artifacts[name] = &artifact{b, sync.OnceValue(func() canon.Hash { return canon.HashOf(b) })}
	}
	return artifacts
}

func bytesOf(artifacts map[string]*artifact) sdk.Artifacts {
	all := sdk.Artifacts{}
	for name, a := range artifacts {
		all[name] = a.bytes
	}
	return all
}

func hashesOf(artifacts map[string]*artifact) map[string]canon.Hash {
	hashes := map[string]canon.Hash{}
	for name, a := range artifacts {
		hashes[name] = a.hash()
	}
	return hashes
}

// Execute runs every step whose inputs come to be.
func (e *Engine) Execute(ctx context.Context, request Request) *Execution {
	return e.execute(ctx, request, false)
}

func (e *Engine) execute(ctx context.Context, request Request, fresh bool) *Execution {
	x := &Execution{Request: request, engine: e, inputs: artifactsOf(request.Inputs), results: map[*plan.Step]*result{}, fresh: fresh, missed: make(chan struct{})}
	x.Cached = x.Cached && e.Cache != nil
	if x.miss = sync.OnceFunc(func() { close(x.missed) }); !x.Cached || fresh {
		x.miss()
	}
	for _, step := range x.Graph.Steps {
		x.results[step] = &result{done: make(chan struct{})}
	}
	var steps sync.WaitGroup
	for i, step := range x.Graph.Steps {
		steps.Go(func() {
			defer close(x.results[step].done)
			x.run(ctx, step, i < mostStartedEarly)
		})
	}
	steps.Wait()
	return x
}

// Calls returns what became of each step, in the graph's order.
func (x *Execution) Calls() (calls []Call) {
	for _, step := range x.Graph.Steps {
		calls = append(calls, x.results[step].calls...)
	}
	return calls
}

// Err returns the diagnostics of every step that did not succeed, with the highest code.
func (x *Execution) Err() error {
	var list diag.List
	code := problem.None
	for _, step := range x.Graph.Steps {
		err := x.results[step].err
		code = max(code, problem.ClassOf(err))
		for _, d := range problem.Diagnostics(err) {
			if !slices.Contains(list, d) {
				list = append(list, d)
			}
		}
	}
	return code.Wrap(list.Err())
}

// Outputs returns what a step gave, if it succeeded.
func (x *Execution) Outputs(step *plan.Step) sdk.Artifacts { return bytesOf(x.results[step].outputs) }

// Single returns the request for one stock operation on some inputs.
func Single(catalog *plan.Catalog, operation string, inputs sdk.Artifacts) (Request, error) {
	stage := &config.Stage{Run: operation, Inputs: map[string]config.Input{}}
	stage.Name = operation[len(stage.Plugin())+1:]
	var ports []sdk.Port
	for _, port := range sdk.Stock(operation).Inputs {
		if _, given := inputs[port.Name]; given {
			stage.Inputs[port.Name], ports = config.Input{Ref: config.Ref{Port: port.Name}}, append(ports, port)
		}
	}
	graph, err := catalog.Graph([]*config.Stage{stage}, ports)
	return Request{Graph: graph, Inputs: inputs}, err
}

// Call runs a [Single] request, and returns its outputs.
func (e *Engine) Call(ctx context.Context, catalog *plan.Catalog, operation string, inputs sdk.Artifacts) (sdk.Artifacts, error) {
	request, err := Single(catalog, operation, inputs)
	if err != nil {
		return nil, err
	}
	x := e.Execute(ctx, request)
	return x.Outputs(x.Graph.Steps[0]), x.Err()
}
