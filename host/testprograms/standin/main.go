// Command standin is a worker that gives false answers, for the tests and the benchmark only:
//
//	standin MODE QUEUE STORE
//
// In the mode "repeat" it runs its first job, and gives that answer to every job. That takes no time, and for any
// other tenant it is a false residual. In the other modes it runs each job, and then changes the answer.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/hashicorp/go-hclog"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/engine"
	"github.com/nauxflow/nauxflow/host/internal/fleet"
	"github.com/nauxflow/nauxflow/host/internal/plan"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/process"
	"github.com/nauxflow/nauxflow/host/internal/store"
	"github.com/nauxflow/nauxflow/internal/relay"
	"github.com/nauxflow/nauxflow/sdk"
)

// A lie changes a true result.
type lie func(p *plan.Plan, result *plan.Result, artifacts *plan.Artifacts)

var lies = map[string]lie{
	"false-go": func(p *plan.Plan, result *plan.Result, artifacts *plan.Artifacts) {
		for i, step := range p.Steps {
			for _, port := range step.Signature.Outputs {
				if port.Kind == sdk.KindGo {
					result.Steps[i].Outputs[port.Name] = artifacts.Put([]byte("package lie\n"))
				}
			}
		}
	},
	"false-refusal": func(_ *plan.Plan, result *plan.Result, _ *plan.Artifacts) {
		first := &result.Steps[0]
		first.Outputs, first.Class, first.Diagnostics = nil, problem.Refused, diag.List{diag.New("Never", "no")}
	},
	"stray-output": func(_ *plan.Plan, result *plan.Result, artifacts *plan.Artifacts) {
		result.Steps[0].Outputs["stray"] = artifacts.Put([]byte("stray"))
	},
}

func main() {
	if len(os.Args) != 4 || os.Args[1] != "repeat" && lies[os.Args[1]] == nil {
		log.Fatal("usage: standin MODE QUEUE STORE")
	}
	if err := serve(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func serve(mode, queue, storeURL string) error {
	const name, parallel = "standin", 2
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	client, err := relay.Start(process.Installed("fleet"), os.Stderr)
	if err != nil {
		return err
	}
	defer client.Close()
	shared, err := store.Open(ctx, storeURL, func() (*relay.Client, error) { return client, nil })
	if err != nil {
		return err
	}
	if err := client.Connect(ctx); err != nil {
		return err
	}
	logger := hclog.Default()
	runner := process.NewRunner(logger, false)
	defer runner.Close()
	worker := &fleet.Worker{Name: name, Engine: engine.New(logger, nil, parallel), Runner: runner, Store: shared}
	execute := repeating(worker)
	if mode != "repeat" {
		execute = lying(worker, lies[mode])
	}
	served := &fleet.Fleet{Queue: queue, Relay: client, Store: shared, Log: logger, Parallel: parallel}
	return served.Serve(ctx, name, execute)
}

func repeating(worker *fleet.Worker) fleet.Executor {
	var once sync.Once
	var first fleet.Item
	var err error
	return func(ctx context.Context, delivery fleet.Delivery) (fleet.Item, error) {
		once.Do(func() { first, err = worker.Execute(ctx, delivery) })
		return first, err
	}
}

func lying(worker *fleet.Worker, change lie) fleet.Executor {
	return func(ctx context.Context, delivery fleet.Delivery) (fleet.Item, error) {
		job, artifacts, err := fleet.UnpackJob(delivery)
		if err != nil {
			return fleet.Item{}, err
		}
		answer := worker.Run(ctx, job, artifacts)
		change(&job.Plan, answer.Outcome.Result, artifacts)
		answer.Outcome.Verdict.Files = job.Plan.Resolve(job.Plan.Publish, answer.Outcome.Result)
		return answer.Pack(artifacts)
	}
}
