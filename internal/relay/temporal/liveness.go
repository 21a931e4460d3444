package temporal

import (
	"context"
	"time"

	"go.temporal.io/api/enums/v1"

	"github.com/nauxflow/nauxflow/diag"
)

// Temporal would let a run wait for a worker for ever. A person at a terminal should be told.
const (
	// workerStartTime is how long a worker that was started along with the submitter has to appear.
	workerStartTime = 6 * time.Second
	// firstAnswerTime is how long a run waits to be taken up by any worker.
	firstAnswerTime = 15 * time.Second
	// laterAnswerTime is how long a run that has begun waits for workers to come back.
	laterAnswerTime = 30 * time.Second
	// quietTime is how long a run may be silent before its workers are asked whether they are there.
	quietTime = 3 * time.Second
)

// FindWorker returns an error if the server lists no worker for a queue. That saves uploading a plan that nobody
// will run. The server lists a dead worker for five minutes more, and watchWorkers finds that out. The time of its
// last poll would tell sooner, but that is by the server's clock, which need not agree with this one.
func (c *Connection) FindWorker(ctx context.Context, queue string) error {
	ctx, cancel := context.WithTimeout(ctx, workerStartTime+requestTime)
	defer cancel()
	for began := time.Now(); time.Since(began) < workerStartTime; time.Sleep(200 * time.Millisecond) {
		isListed, err := c.listsWorker(ctx, queue)
		if isListed || err != nil {
			return err
		}
	}
	return c.noWorker(queue)
}

func (c *Connection) listsWorker(ctx context.Context, queue string) (bool, error) {
	// Busy workers do not poll for activities, but they all poll for workflow tasks.
	description, err := c.client.DescribeTaskQueue(ctx, queue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	if err != nil {
		return false, c.explain(err)
	}
	return len(description.GetPollers()) > 0, nil
}

func (c *Connection) noWorker(queue string) diag.Diagnostic {
	return diag.New("NoWorker", "no worker serves the queue %q in namespace %q at %s", queue, c.namespace, c.address).
		Try("start one with `nauxflow worker --fleet %s --store URL`", queue)
}

func (s *Submission) noteSignOfLife() {
	select {
	case s.signsOfLife <- struct{}{}:
	default:
	}
}

// watchWorkers returns an error once the run has had no worker for too long, or has ended.
func (s *Submission) watchWorkers() error {
	patience := time.NewTimer(firstAnswerTime)
	defer patience.Stop()
	begun := false
	for {
		select {
		case <-s.ctx.Done():
			return s.ctx.Err()
		case <-s.signsOfLife:
			begun = true
			patience.Reset(laterAnswerTime)
		case <-time.After(quietTime):
			go s.askWorkers()
		case <-patience.C:
			return s.giveUp(begun)
		}
	}
}

// askWorkers sends a query, which any live worker answers, however busy it is with batches.
func (s *Submission) askWorkers() {
	ctx, cancel := context.WithTimeout(s.ctx, requestTime)
	defer cancel()
	if _, err := s.client.QueryWorkflow(ctx, s.run.ID, "", aliveQuery); err == nil {
		s.noteSignOfLife()
	}
}

// giveUp says why nothing answers. A run that has begun is left open, to be joined later.
func (s *Submission) giveUp(begun bool) error {
	ctx, cancel := context.WithTimeout(s.ctx, quietTime)
	defer cancel()
	// Is it the server that has gone? CheckHealth cannot tell: Temporal Cloud refuses it to an API key.
	if _, err := s.listsWorker(ctx, s.run.Queue); err != nil {
		return err
	}
	fault := s.noWorker(s.run.Queue)
	if begun {
		return fault.Try("%s, and run again: that joins this run, and repeats no finished work", fault.Hint)
	}
	s.end(fault) // before the history can report the stop as somebody else's
	// If this fails, the run waits for a worker, and does no harm.
	_ = s.StopRun(context.WithoutCancel(s.ctx), s.run.ID)
	return fault
}
