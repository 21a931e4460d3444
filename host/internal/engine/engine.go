// Package engine runs the steps of plans, each as soon as its inputs exist, and puts the result of a specialization to
// the gate. It reads no pipeline file and publishes nothing, so it runs the same wherever the plan is sent.
package engine

import (
	"context"
	"sync"

	"github.com/hashicorp/go-hclog"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/store"
)

// Plugins finds the plugins that a plan names. It must be safe for concurrent use.
type Plugins interface {
	Load(plan.Plugin) (*process.Plugin, error)
}

// An Engine runs at most so many steps at once, over all its plans. A copy shares that bound, and may have other
// plugins, another cache or another observer.
type Engine struct {
	Log     hclog.Logger
	Plugins Plugins
	// Cache may be nil.
	Cache store.Cache
	// Observe, if set, is told when each call starts and ends.
	Observe func(label string, call plan.Call)

	slots       chan struct{}
	cacheNotice *sync.Once
}

// New returns an engine that runs up to jobs steps at once.
func New(log hclog.Logger, plugins Plugins, jobs int) *Engine {
	return &Engine{Log: log, Plugins: plugins, slots: make(chan struct{}, jobs), cacheNotice: new(sync.Once)}
}

// A Request is a plan to run.
type Request struct {
	// Label names it to the observer.
	Label string
	Plan  *plan.Plan
	// Artifacts has those that the plan starts from, and gets those that its steps give.
	Artifacts *plan.Artifacts
	// Cached allows the cache.
	Cached bool
	// Offered, if set, is someone else's result for the same plan. An untrusted step takes its outputs from there, if
	// they are in Artifacts.
	Offered *plan.Result
	// Fresh runs every step, whatever the cache holds or is offered.
	Fresh bool
}

// An Execution is a request that has run.
type Execution struct {
	Result *plan.Result

	engine  *Engine
	request Request
	// done has a channel for each step, which is closed once its result is final.
	done []chan struct{}
	// keys has each step's key in the cache, or nil if it has none.
	keys []*canon.Hash
	// missed is closed once it is clear that some untrusted step has to run.
	missed     chan struct{}
	noteMissed func()
}

// Execute runs every step whose inputs come to exist.
func (e *Engine) Execute(ctx context.Context, request Request) *Execution {
	steps := request.Plan.Steps
	request.Cached = request.Cached && e.Cache != nil
	x := &Execution{
		Result: &plan.Result{Steps: make([]plan.StepResult, len(steps))},
		engine: e, request: request, keys: make([]*canon.Hash, len(steps)), missed: make(chan struct{}),
	}
	x.noteMissed = sync.OnceFunc(func() { close(x.missed) })
	if request.Fresh || !request.Cached && request.Offered == nil {
		x.noteMissed()
	}
	for range steps {
		x.done = append(x.done, make(chan struct{}))
	}
	var running sync.WaitGroup
	for i := range steps {
		running.Go(func() {
			defer close(x.done[i])
			x.runStep(ctx, i)
		})
	}
	running.Wait()
	return x
}
