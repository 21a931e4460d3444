package temporal

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/nauxflow/nauxflow/internal/relay"
)

const (
	// heartbeatInterval is how soon a worker learns that its run was stopped. The SDK also gives up a
	// batch whose heartbeat takes longer than this to send.
	heartbeatInterval = 2 * time.Second
	// stopTime is how long a worker that is stopping has to hand its batches back.
	stopTime = 500 * time.Millisecond
)

// A Worker takes batches from a queue, and holds each one while nauxflow runs it.
type Worker struct {
	name string
	// ctx ends with nauxflow, or with the reason that the queue cannot be served.
	ctx         context.Context
	sdk         worker.Worker
	assignments chan relay.Assignment

	mutex      sync.Mutex
	lastTicket int
	held       map[int]heldBatch
}

// A heldBatch is an activity that waits for nauxflow.
type heldBatch struct {
	ctx       context.Context
	completed chan relay.Completion
}

// Serve starts to poll a queue. The worker must be stopped, once ctx has ended.
func (c *Connection) Serve(ctx context.Context, description relay.Worker) (*Worker, error) {
	ctx, fail := context.WithCancelCause(ctx)
	w := &Worker{name: description.Name, ctx: ctx, assignments: make(chan relay.Assignment), held: map[int]heldBatch{}}
	w.sdk = worker.New(c.client, description.Queue, worker.Options{
		Identity:                           description.Name,
		MaxConcurrentActivityExecutionSize: description.Slots,
		MaxHeartbeatThrottleInterval:       heartbeatInterval,
		WorkerStopTimeout:                  stopTime,
		// Otherwise the worker that happens to run the workflow is given batches before the others.
		DisableEagerActivities: true,
		// The SDK's one second is too little on a machine whose processors are all running stages.
		DeadlockDetectionTimeout: heartbeatTimeout,
		OnFatalError:             func(err error) { fail(c.explain(err)) },
	})
	w.sdk.RegisterWorkflowWithOptions(runSpan, workflow.RegisterOptions{Name: workflowName})
	w.sdk.RegisterActivityWithOptions(w.runBatch, activity.RegisterOptions{Name: activityName})
	if err := w.sdk.Start(); err != nil {
		fail(err)
		return nil, c.explain(err)
	}
	return w, nil
}

// Stop ends the polling, and gives Temporal a moment to hear of the batches that were not finished.
func (w *Worker) Stop() { w.sdk.Stop() }

// runBatch is the activity. Even when it is cancelled it waits for nauxflow, so that its slot is not
// given away while its stages still run.
func (w *Worker) runBatch(ctx context.Context, b batch) (string, error) {
	held := heldBatch{ctx: ctx, completed: make(chan relay.Completion, 1)}
	w.mutex.Lock()
	w.lastTicket++
	ticket := w.lastTicket
	w.held[ticket] = held
	w.mutex.Unlock()

	select {
	case w.assignments <- relay.Assignment{Ticket: ticket, Manifest: b.Manifest, Batch: b.Index}:
	case <-w.ctx.Done():
	}
	select {
	case completion := <-held.completed:
		if completion.Result == "" {
			return "", errors.New(completion.Failure)
		}
		return completion.Result, nil
	case <-w.ctx.Done():
		return "", fmt.Errorf("worker %s was stopped", w.name)
	}
}

// NextAssignment waits for a batch.
func (w *Worker) NextAssignment() (relay.Assignment, error) {
	select {
	case assignment := <-w.assignments:
		return assignment, nil
	case <-w.ctx.Done():
		return relay.Assignment{}, context.Cause(w.ctx)
	}
}

// Heartbeat tells Temporal that a batch is being worked on, and reports whether it is still wanted.
// It is nauxflow that asks for each heartbeat, so a worker that hangs loses its batches too.
func (w *Worker) Heartbeat(ticket int) bool {
	w.mutex.Lock()
	held, isHeld := w.held[ticket]
	w.mutex.Unlock()
	if !isHeld {
		return false
	}
	activity.RecordHeartbeat(held.ctx)
	return held.ctx.Err() == nil
}

// Complete ends a batch's activity.
func (w *Worker) Complete(completion relay.Completion) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if held, isHeld := w.held[completion.Ticket]; isHeld {
		delete(w.held, completion.Ticket)
		held.completed <- completion
	}
}
