package fleet

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/internal/relay"
)

// heartbeatPeriod is how often a worker tells its relay that a batch is still being worked on.
const heartbeatPeriod = 500 * time.Millisecond

var errUnwanted = errors.New("its run was stopped, or Temporal has given it to another worker")

// An Executor runs one job. A refusal or a stage's failure is a result. An error gives the whole batch
// back, for Temporal to offer again.
type Executor func(ctx context.Context, job Delivery) (result Item, err error)

// A server is a worker's state.
type server struct {
	*Fleet
	execute Executor
	// slots bounds the jobs that run at once, over all batches.
	slots *semaphore.Weighted

	// The last manifest is kept, since a run's batches mostly come one after another.
	mutex    sync.Mutex
	manifest canon.Hash
	parcels  []canon.Hash
}

// Serve runs batches from the queue, under a worker's name, until ctx ends.
func (f *Fleet) Serve(ctx context.Context, name string, execute Executor) error {
	if err := f.Relay.Serve(ctx, relay.Worker{Queue: f.Queue, Name: name, Slots: f.Parallel}); err != nil {
		return err
	}
	f.Log.Info("serving", "queue", f.Queue, "store", f.Store.URL, "worker", name, "jobs", f.Parallel)
	s := &server{Fleet: f, execute: execute, slots: semaphore.NewWeighted(int64(f.Parallel))}
	var running sync.WaitGroup
	defer running.Wait()
	batchesCtx, stopBatches := context.WithCancel(ctx)
	defer stopBatches()
	for {
		assignment, err := f.Relay.NextAssignment(ctx)
		if ctx.Err() != nil {
			return nil // to be stopped is how a worker ends well
		}
		if err != nil {
			return err
		}
		running.Go(func() { s.carryOut(batchesCtx, assignment) })
	}
}

// carryOut runs a batch and tells Temporal how that went. If the worker is stopping, the relay does that.
func (s *server) carryOut(workerCtx context.Context, assignment relay.Assignment) {
	ctx, cancel := context.WithCancelCause(workerCtx)
	defer cancel(nil)
	go func() { cancel(s.sendHeartbeats(ctx, assignment.Ticket)) }()

	began := time.Now()
	completion := relay.Completion{Ticket: assignment.Ticket}
	results, jobs, err := s.runBatch(ctx, assignment)
	if workerCtx.Err() != nil {
		return
	}
	if err == nil {
		completion.Result = results.String()
		elapsed := time.Since(began).Round(time.Millisecond)
		s.Log.Info("ran a batch", "batch", assignment.Batch, "jobs", jobs, "time", elapsed)
	} else {
		completion.Failure = withHint(err)
		s.Log.Warn("gave up a batch", "batch", assignment.Batch, "cause", completion.Failure)
	}
	_ = s.Relay.Complete(workerCtx, completion) // if the relay has gone, Serve reports that
}

func withHint(err error) string {
	fault := problem.Diagnostics(err)[0]
	if fault.Hint == "" {
		return fault.Message
	}
	return fault.Message + " (" + fault.Hint + ")"
}

// sendHeartbeats returns once a batch is done or is no longer wanted.
func (s *server) sendHeartbeats(ctx context.Context, ticket int) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(heartbeatPeriod):
		}
		wanted, err := s.Relay.Heartbeat(ctx, ticket)
		if err != nil {
			return err
		}
		if !wanted {
			return errUnwanted
		}
	}
}

// runBatch returns the digest of a batch's results, and how many there are.
func (s *server) runBatch(ctx context.Context, assignment relay.Assignment) (canon.Hash, int, error) {
	parcel, err := s.parcelOf(ctx, assignment)
	if err != nil {
		return canon.Hash{}, 0, err
	}
	batch, err := openJobs(ctx, s.Store, parcel)
	if err != nil {
		return canon.Hash{}, 0, err
	}
	results := newPacker(newUploads(s.Store))
	group, jobsCtx := errgroup.WithContext(ctx)
	for position := range batch.jobs.bodies {
		group.Go(func() error { return s.runJob(jobsCtx, batch, position, results) })
	}
	err = group.Wait()
	if ctx.Err() != nil {
		err = context.Cause(ctx) // stages that were cut short must not pass for results
	}
	if err != nil {
		return canon.Hash{}, 0, err
	}
	digest, err := results.finish(ctx)
	return digest, len(batch.jobs.bodies), err
}

func (s *server) runJob(ctx context.Context, batch *openBatch, position int, results *packer) error {
	if err := s.slots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.slots.Release(1)
	result, err := s.execute(ctx, Delivery{Job: batch.jobs.bodies[position], batch: batch})
	if err != nil {
		return err
	}
	result.Artifacts = maps.Clone(result.Artifacts)
	maps.DeleteFunc(result.Artifacts, func(digest canon.Hash, _ []byte) bool { return batch.hasInput(digest) })
	return results.add(ctx, position, result)
}

// parcelOf looks an assignment up in its manifest.
func (s *server) parcelOf(ctx context.Context, assignment relay.Assignment) (canon.Hash, error) {
	manifest, err := parseDigest(assignment.Manifest)
	if err != nil {
		return canon.Hash{}, err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if manifest != s.manifest {
		parcels, err := readManifest(ctx, s.Store, manifest)
		if err != nil {
			return canon.Hash{}, err
		}
		s.manifest, s.parcels = manifest, parcels
	}
	if assignment.Batch < 0 || assignment.Batch >= len(s.parcels) {
		return canon.Hash{}, unreadable("manifest with such a batch", manifest)
	}
	return s.parcels[assignment.Batch], nil
}
