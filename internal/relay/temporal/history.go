package temporal

import (
	"errors"
	"strconv"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/converter"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/relay"
)

// mostRereads is how often in a row a history is read again with no batch having ended.
const mostRereads = 3

// An interruption is a failure to read more of a history. A healthy server can cause one, by
// refusing the token of the next page, so the history is then read again from its start.
type interruption struct{ error }

// follow turns a run's history into events, from its start and as it grows.
func (s *Submission) follow(execution string) error {
	told, rereads := map[int]bool{}, 0
	for execution != "" {
		toldBefore := len(told)
		next, err := s.followExecution(execution, told)
		if len(told) > toldBefore {
			rereads = 0
		}
		interrupted, isInterrupted := errors.AsType[interruption](err)
		switch {
		case isInterrupted && rereads < mostRereads:
			rereads++
		case isInterrupted:
			return s.explain(interrupted.error)
		case err != nil:
			return err
		default:
			execution = next
		}
	}
	return s.tell(relay.Event{RunEnded: true})
}

// followExecution returns the execution in which the run continues, or "" if it is complete.
// It passes over the batches whose end has been told, and adds the others to those.
func (s *Submission) followExecution(execution string, told map[int]bool) (next string, err error) {
	const waitForMore = true
	entries := s.client.GetWorkflowHistory(s.ctx, s.run.ID, execution, waitForMore,
		enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
	activities := activities{}
	for entries.HasNext() {
		entry, err := entries.Next()
		if err != nil {
			return "", interruption{err}
		}
		switch entry.GetEventType() {
		case enums.EVENT_TYPE_WORKFLOW_TASK_COMPLETED:
			s.noteSignOfLife()
		case enums.EVENT_TYPE_WORKFLOW_EXECUTION_CONTINUED_AS_NEW:
			return entry.GetWorkflowExecutionContinuedAsNewEventAttributes().GetNewExecutionRunId(), nil
		case enums.EVENT_TYPE_WORKFLOW_EXECUTION_COMPLETED:
			return "", nil
		}
		event, batchEnded := activities.read(entry)
		if batchEnded && !told[event.Batch] {
			told[event.Batch] = true
			if err := s.tell(event); err != nil {
				return "", err
			}
		}
	}
	return "", diag.New("RunStopped", "the run %s was stopped before it finished", s.run.ID).
		Try("another submitter of the same work, or somebody at the Temporal server, stopped it: run again")
}

func (s *Submission) tell(event relay.Event) error {
	select {
	case s.events <- event:
		return nil
	case <-s.ctx.Done():
		return s.ctx.Err()
	}
}

// activities has those that are scheduled and have not ended, by the id of the entry that scheduled them.
type activities map[int64]scheduledBatch

type scheduledBatch struct {
	index int
	// worker is the last one that took it.
	worker string
}

// read notes an entry of the history, and returns an event if the entry ends a batch.
func (a activities) read(entry *history.HistoryEvent) (event relay.Event, batchEnded bool) {
	switch entry.GetEventType() {
	case enums.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED:
		index, err := strconv.Atoi(entry.GetActivityTaskScheduledEventAttributes().GetActivityId())
		if err == nil {
			a[entry.GetEventId()] = scheduledBatch{index: index}
		}
	case enums.EVENT_TYPE_ACTIVITY_TASK_STARTED:
		started := entry.GetActivityTaskStartedEventAttributes()
		if scheduled, known := a[started.GetScheduledEventId()]; known {
			scheduled.worker = started.GetIdentity()
			a[started.GetScheduledEventId()] = scheduled
		}
	case enums.EVENT_TYPE_ACTIVITY_TASK_COMPLETED:
		completed := entry.GetActivityTaskCompletedEventAttributes()
		var result string
		err := converter.GetDefaultDataConverter().FromPayloads(completed.GetResult(), &result)
		if err != nil || result == "" {
			return a.end(completed.GetScheduledEventId(), "", "it returned no digest")
		}
		return a.end(completed.GetScheduledEventId(), result, "")
	case enums.EVENT_TYPE_ACTIVITY_TASK_FAILED:
		failed := entry.GetActivityTaskFailedEventAttributes()
		return a.end(failed.GetScheduledEventId(), "", failed.GetFailure().GetMessage())
	case enums.EVENT_TYPE_ACTIVITY_TASK_TIMED_OUT:
		timedOut := entry.GetActivityTaskTimedOutEventAttributes()
		return a.end(timedOut.GetScheduledEventId(), "", "it stopped answering")
	}
	return relay.Event{}, false
}

// end returns the event of a batch that has either a result or a cause of failure.
func (a activities) end(scheduledID int64, result, cause string) (event relay.Event, known bool) {
	scheduled, known := a[scheduledID]
	delete(a, scheduledID)
	event = relay.Event{Batch: scheduled.index, Result: result}
	if result == "" {
		event.Failure = diag.New("BatchFailed", "worker %.100s could not run it: %.1000s", scheduled.worker, cause).
			Try("Temporal offers a batch %d times: see the workers' logs, and run again", attempts)
	}
	return event, known
}
