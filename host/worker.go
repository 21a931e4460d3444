package host

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/nauxflow/nauxflow/host/internal/fleet"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// WorkerOptions are the flags of `nauxflow worker`.
type WorkerOptions struct {
	// Fleet is the Temporal task queue to serve, and Store the store that its submitters use.
	Fleet, Store string
	// Plugins are each NAME=PATH, and are offered besides those that are installed.
	Plugins []string
	// Jobs is the number of processors if zero.
	Jobs int
}

// Worker runs the specializations that are sent to a queue, until ctx ends.
func (h *Host) Worker(ctx context.Context, o WorkerOptions) error {
	if o.Fleet == "" || o.Store == "" {
		return badUsage("run `nauxflow worker --fleet QUEUE --store URL`", "a worker needs a queue and a store")
	}
	if o.Jobs < 0 {
		return badUsage("give a count from 1", "--jobs is below zero")
	}
	paths, err := pluginPaths(o.Plugins)
	if err != nil {
		return err
	}
	machine, err := os.Hostname()
	if err != nil {
		return err
	}
	t, err := h.toolkit(ctx, toolkitOptions{jobs: o.Jobs, serves: true})
	if err != nil {
		return err
	}
	defer t.close()
	queue, err := t.joinFleet(ctx, o.Fleet, o.Store)
	if err != nil {
		return err
	}
	// Temporal's own tools name a worker in this way.
	name := fmt.Sprintf("%d@%s", os.Getpid(), machine)
	worker := &fleet.Worker{Name: name, Engine: t.Engine, Runner: t.runner, Store: queue.Store, Paths: paths}
	return queue.Serve(ctx, name, worker.Execute)
}

// pluginPaths reads a worker's --plugin flags. A wrong path is better found now than by a submitter.
func pluginPaths(flags []string) (map[string]string, error) {
	paths, err := pairs("--plugin", flags)
	if err != nil {
		return nil, err
	}
	for name, path := range paths {
		if _, err := os.Stat(path); err != nil {
			return nil, text.Unreadable(path, err)
		}
		paths[name], err = filepath.Abs(path)
		if err != nil {
			return nil, err
		}
	}
	return paths, nil
}
