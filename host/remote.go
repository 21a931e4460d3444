package host

import (
	"context"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/fleet"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/store"
	"github.com/nauxflow/nauxflow/internal/relay"
)

// FleetOptions are the flags that take `run` and `generate` beyond this machine. docs/fleet.md describes them.
type FleetOptions struct {
	// Store is a folder or s3://BUCKET/PREFIX: a cache that machines share.
	Store string
	// Fleet is a Temporal task queue, whose workers run the specializations. It needs a Store.
	Fleet string
	// TrustFleet leaves the trusted steps and the gate to the workers.
	TrustFleet bool
}

func (o FleetOptions) checkFleet() error {
	if o.Fleet != "" && o.Store == "" {
		return badUsage("give the --store that the workers use", "--fleet needs a store")
	}
	if o.TrustFleet && o.Fleet == "" {
		return badUsage("give --fleet QUEUE too, or leave it out", "--trust-fleet needs a fleet")
	}
	return nil
}

// reachOut connects a run to its store and its fleet, if it has them. A fleet cannot do without its store, but a run
// on this machine can.
func (r *run) reachOut(ctx context.Context) (err error) {
	o := r.options.FleetOptions
	var shared *store.Store
	switch {
	case o.Fleet != "" && len(r.jobs) > 0:
		r.fleet, err = r.joinFleet(ctx, o.Fleet, o.Store)
		if err == nil {
			err = r.fleet.Relay.FindWorker(ctx, o.Fleet)
		}
		if err != nil {
			return err
		}
		shared = r.fleet.Store
	case o.Store != "" && !r.options.NoCache:
		shared, err = store.Open(ctx, o.Store, r.startRelay)
		if problem.ClassOf(err) == problem.Invalid {
			return err
		}
		if err != nil {
			fault := problem.Diagnostics(err)[0]
			r.Log.Warn("going on without the store", "cause", fault.Message, "hint", fault.Hint)
		}
	}
	if shared != nil && !r.options.NoCache {
		r.Cache = shared.Cache(ctx, r.Cache, r.Log)
	}
	return nil
}

// joinFleet checks that a store and the Temporal server both answer.
func (t *toolkit) joinFleet(ctx context.Context, queue, storeURL string) (*fleet.Fleet, error) {
	shared, err := store.Open(ctx, storeURL, t.startRelay)
	if err != nil {
		return nil, err
	}
	client, err := t.startRelay()
	if err != nil {
		return nil, err
	}
	if err := client.Connect(ctx); err != nil {
		return nil, err
	}
	return &fleet.Fleet{Queue: queue, Relay: client, Store: shared, Log: t.Log, Parallel: t.jobs}, nil
}

// startRelay starts nauxflow-fleet, unless it is running. It ends when the toolkit is closed.
func (t *toolkit) startRelay() (_ *relay.Client, err error) {
	if t.relay != nil {
		return t.relay, nil
	}
	path, err := process.Stock("fleet")
	if err != nil {
		return nil, err
	}
	if path == "" {
		return nil, diag.New("RelayMissing", "S3 and Temporal need nauxflow-fleet, which is not installed").
			Try("install every binary with `go install ./cmd/...`, or keep together the files of a release archive")
	}
	t.relay, err = relay.Start(path, t.progress)
	return t.relay, err
}
