package temporal

import (
	"context"
	"sync"

	"go.temporal.io/api/common/v1"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"github.com/nauxflow/nauxflow/internal/relay"
)

// A Submission is a run that is being followed.
type Submission struct {
	// Joined says that the run was there already.
	Joined bool

	*Connection
	run relay.Run
	// events has room for them all, so that the run is watched however slowly they are taken. Once it is
	// closed, ctx has the reason.
	events chan relay.Event
	ctx    context.Context
	end    context.CancelCauseFunc
	// signsOfLife gets a value whenever a worker has done something.
	signsOfLife chan struct{}
}

// Submit starts a run or joins it, and follows it until it ends or ctx does.
func (c *Connection) Submit(ctx context.Context, run relay.Run) (*Submission, error) {
	firstExecution, joined, err := c.startOrJoin(ctx, run)
	if err != nil {
		return nil, c.explain(err)
	}
	if firstExecution == "" {
		return nil, c.tooOld("does not say where a run began")
	}
	ctx, end := context.WithCancelCause(ctx)
	s := &Submission{
		Joined:      joined,
		Connection:  c,
		run:         run,
		events:      make(chan relay.Event, run.Batches+1),
		ctx:         ctx,
		end:         end,
		signsOfLife: make(chan struct{}, 1),
	}
	var watchers sync.WaitGroup
	watchers.Go(func() { end(s.watchWorkers()) })
	watchers.Go(func() { end(s.follow(firstExecution)) })
	go func() {
		watchers.Wait()
		close(s.events)
	}()
	return s, nil
}

// startOrJoin returns the id of the run's first execution. A long run continues in others.
func (c *Connection) startOrJoin(ctx context.Context, run relay.Run) (firstExecution string, joined bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	// The SDK's DescribeWorkflow panics on an answer that has no search attributes.
	latest, err := c.client.WorkflowService().DescribeWorkflowExecution(ctx,
		&workflowservice.DescribeWorkflowExecutionRequest{
			Namespace: c.namespace,
			Execution: &common.WorkflowExecution{WorkflowId: run.ID},
		})
	if err != nil && !isNotFound(err) {
		return "", false, err
	}
	info := latest.GetWorkflowExecutionInfo()
	isOpen := info.GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_RUNNING
	isComplete := info.GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_COMPLETED
	if isOpen || isComplete && run.Uncollected {
		return info.GetFirstRunId(), true, nil
	}
	options := client.StartWorkflowOptions{
		ID:                       run.ID,
		TaskQueue:                run.Queue,
		WorkflowExecutionTimeout: longestRun,
		WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
		WorkflowIDReusePolicy:    enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE,
	}
	started, err := c.client.ExecuteWorkflow(ctx, options, workflowName, span{Manifest: run.Manifest, End: run.Batches})
	if err != nil {
		return "", false, err
	}
	return started.GetRunID(), false, nil
}

// NextEvent waits for a batch or the run to end.
func (s *Submission) NextEvent() (relay.Event, error) {
	event, isOpen := <-s.events
	if !isOpen {
		return event, context.Cause(s.ctx)
	}
	return event, nil
}

// StopRun terminates a run, and its workers learn of that at their next heartbeat. To cancel it would
// need a worker, and with none the run would stay open.
func (c *Connection) StopRun(ctx context.Context, id string) error {
	ctx, cancel := context.WithTimeout(ctx, requestTime)
	defer cancel()
	err := c.client.TerminateWorkflow(ctx, id, "", "its submitter stopped it")
	if err != nil && !isNotFound(err) {
		return c.explain(err)
	}
	return nil
}
