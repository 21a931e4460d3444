package temporal

import (
	"strconv"
	"time"

	sdktemporal "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// The names that Temporal knows. Open runs are replayed by newer workers, so a workflow that schedules
// differently needs a new name.
const (
	workflowName = "nauxflow.run.v1"
	activityName = "nauxflow.batch.v1"
	aliveQuery   = "alive"
)

const (
	// mostPending keeps well below Temporal's limit of 2,000 pending activities.
	mostPending = 200
	// batchesPerExecution keeps a history under the 10,240 events at which Temporal warns. A batch adds
	// at most six.
	batchesPerExecution = 1500
	// heartbeatTimeout is how long a dead worker holds its batches.
	heartbeatTimeout = 10 * time.Second
	// attempts bounds how often a batch is offered. A refusal is a result, and uses only one.
	attempts = 8
	// longestRun bounds a run that everybody has forgotten. Each stage has its own time limit.
	longestRun = 7 * 24 * time.Hour
)

// A span is the workflow's input: the batches of a manifest from First up to, but not including, End.
type span struct {
	Manifest   string
	First, End int
}

// A batch is the activity's input. Its output is the digest of the batch's results.
type batch struct {
	Manifest string
	Index    int
}

// runSpan is the workflow. It does not look at results: the submitter reads them from the history, and
// a batch that has failed for good does not stop the rest.
func runSpan(ctx workflow.Context, work span) error {
	if err := workflow.SetQueryHandler(ctx, aliveQuery, func() (bool, error) { return true, nil }); err != nil {
		return err
	}
	end := min(work.End, work.First+batchesPerExecution)
	endings := workflow.NewSelector(ctx)
	pending := 0
	for index := work.First; index < end; index++ {
		if pending == mostPending {
			endings.Select(ctx)
			pending--
		}
		endings.AddFuture(schedule(ctx, batch{Manifest: work.Manifest, Index: index}), func(workflow.Future) {})
		pending++
	}
	for range pending {
		endings.Select(ctx)
	}
	if ctx.Err() != nil || end == work.End {
		return ctx.Err()
	}
	work.First = end
	return workflow.NewContinueAsNewError(ctx, workflowName, work)
}

// schedule gives the activity the batch's index as its id, by which the submitter knows it.
func schedule(ctx workflow.Context, b batch) workflow.Future {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		ActivityID:          strconv.Itoa(b.Index),
		StartToCloseTimeout: longestRun,
		HeartbeatTimeout:    heartbeatTimeout,
		RetryPolicy:         &sdktemporal.RetryPolicy{MaximumAttempts: attempts, MaximumInterval: 2 * time.Second},
	})
	return workflow.ExecuteActivity(ctx, activityName, b)
}
