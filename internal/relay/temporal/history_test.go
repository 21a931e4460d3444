package temporal

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"testing"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/client"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/relay"
)

// A brokenServer has one history. Each reading fails after as many entries as the next of cuts.
type brokenServer struct {
	client.Client
	entries []*history.HistoryEvent
	cuts    []int
}

func (s *brokenServer) GetWorkflowHistory(
	context.Context, string, string, bool, enums.HistoryEventFilterType,
) client.HistoryEventIterator {
	r := &reading{rest: s.entries}
	if len(s.cuts) > 0 {
		r.rest, s.cuts = s.entries[:s.cuts[0]], s.cuts[1:]
	}
	return r
}

type reading struct{ rest []*history.HistoryEvent }

func (*reading) HasNext() bool { return true }

func (r *reading) Next() (*history.HistoryEvent, error) {
	if len(r.rest) == 0 {
		return nil, errors.New("the branch tokens do not match")
	}
	entry := r.rest[0]
	r.rest = r.rest[1:]
	return entry, nil
}

// historyOf has two entries for each batch, and then the end of the run.
func historyOf(batches int) (entries []*history.HistoryEvent) {
	for batch := range batches {
		scheduled := &history.ActivityTaskScheduledEventAttributes{ActivityId: strconv.Itoa(batch)}
		completed := &history.ActivityTaskCompletedEventAttributes{ScheduledEventId: int64(batch)}
		entries = append(entries, &history.HistoryEvent{
			EventId:   int64(batch),
			EventType: enums.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED,
			Attributes: &history.HistoryEvent_ActivityTaskScheduledEventAttributes{
				ActivityTaskScheduledEventAttributes: scheduled,
			},
		}, &history.HistoryEvent{
			EventType: enums.EVENT_TYPE_ACTIVITY_TASK_COMPLETED,
			Attributes: &history.HistoryEvent_ActivityTaskCompletedEventAttributes{
				ActivityTaskCompletedEventAttributes: completed,
			},
		})
	}
	return append(entries, &history.HistoryEvent{EventType: enums.EVENT_TYPE_WORKFLOW_EXECUTION_COMPLETED})
}

// followSix follows a run of six batches, and returns those whose end it was told.
func followSix(t *testing.T, cuts ...int) (ended []int, err error) {
	server := &brokenServer{entries: historyOf(6), cuts: cuts}
	s := &Submission{Connection: &Connection{client: server}, ctx: t.Context(), events: make(chan relay.Event, 100)}
	err = s.follow("first")
	close(s.events)
	for event := range s.events {
		if !event.RunEnded {
			ended = append(ended, event.Batch)
		}
	}
	return ended, err
}

func TestAnInterruptedHistoryTellsEachBatchOnce(t *testing.T) {
	ended, err := followSix(t, 3, 0, 5, 6, 9, 10)
	if err != nil || !slices.Equal(ended, []int{0, 1, 2, 3, 4, 5}) {
		t.Errorf("told %v, and then %v", ended, err)
	}
}

func TestAHistoryThatNeverGoesOnIsAFailure(t *testing.T) {
	_, err := followSix(t, 2, 2, 2, 2, 2)
	if !slices.Equal(diag.From(err).Codes(), []diag.Code{"TemporalUnavailable"}) {
		t.Errorf("it gave %v", err)
	}
}
