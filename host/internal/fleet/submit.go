package fleet

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/go-hclog"
	"golang.org/x/sync/errgroup"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/store"
	"github.com/nauxflow/nauxflow/internal/relay"
)

// Each batch costs Temporal about as much as a quick job costs a worker, so jobs go in batches. But a
// batch is also what one worker takes and what a killed worker loses, so a run is cut into many.
const (
	wantedBatches = 200
	mostPerBatch  = 100
	// heavyBatch is the size of inputs at which a batch is closed early: large programs are slow ones.
	heavyBatch = 1 << 20
)

// A Fleet is a queue, with the store that its workers use. Its relay is connected to Temporal.
type Fleet struct {
	Queue string
	Relay *relay.Client
	Store *store.Store
	Log   hclog.Logger
	// Parallel is how many jobs this machine works on at once.
	Parallel int
}

// Jobs are what a submitter has to do, numbered from zero. Its methods are called concurrently.
type Jobs interface {
	Count() int
	// Prepare returns a job. If there is nothing to send, it has dealt with the job itself.
	Prepare(ctx context.Context, index int) (job Item, send bool)
	// Collect takes the result of a job that was sent, and Fail the reason that it has none.
	Collect(ctx context.Context, index int, delivery Delivery)
	Fail(ctx context.Context, index int, err error)
}

// A packedBatch is all that the submitter remembers of a batch while it is away.
type packedBatch struct {
	parcel canon.Hash
	// jobs has the index of each.
	jobs []int
}

// Submit has the workers run some jobs. If the same jobs were submitted before and never collected, it
// joins that run. If ctx ends, it stops the run. After an error, some jobs have had no call of Collect or Fail.
func (f *Fleet) Submit(ctx context.Context, jobs Jobs) error {
	batches, err := f.packAll(ctx, jobs)
	if err != nil || len(batches) == 0 {
		return err
	}
	manifest, err := writeManifest(ctx, f.Store, batches)
	if err != nil {
		return err
	}
	id := canon.HashOf(fmt.Appendf(nil, "%s %q %q", manifest, f.Queue, f.Store.URL))
	run := relay.Run{ID: "nauxflow-" + id.String(), Queue: f.Queue, Manifest: manifest.String(), Batches: len(batches)}
	run.Uncollected, err = f.Store.IsUncollected(ctx, id)
	if err != nil {
		return err
	}
	// Even if ctx ends now, the answer is needed, to stop the run that it has started.
	joined, err := f.Relay.Submit(context.WithoutCancel(ctx), run)
	if err != nil {
		return err
	}
	f.mark(ctx, id, true)
	message := "started a run on the fleet"
	if joined {
		message = "joined a run on the fleet"
	}
	f.Log.Info(message, "queue", f.Queue, "batches", len(batches), "workflow", run.ID)
	if err := f.collectAll(ctx, run, batches, jobs); err != nil {
		return err
	}
	f.mark(ctx, id, false)
	return nil
}

func (f *Fleet) mark(ctx context.Context, id canon.Hash, uncollected bool) {
	if err := f.Store.MarkRun(ctx, id, uncollected); err != nil && ctx.Err() == nil {
		f.Log.Warn("cannot note the run in the store", "cause", err)
	}
}

// packAll prepares and uploads every job. The same jobs give the same batches, however many goroutines
// work on them, since each takes a fixed stretch of the jobs.
func (f *Fleet) packAll(ctx context.Context, jobs Jobs) ([]packedBatch, error) {
	count := jobs.Count()
	stretch := min(max(count/wantedBatches, 1), mostPerBatch)
	packed := make([][]packedBatch, (count+stretch-1)/stretch)
	uploads := newUploads(f.Store)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(f.Parallel)
	for i := range packed {
		group.Go(func() (err error) {
			packed[i], err = packStretch(ctx, uploads, jobs, i*stretch, min((i+1)*stretch, count))
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(packed...), err
}

// packStretch packs the jobs from first up to end into as many batches as their size calls for.
func packStretch(ctx context.Context, u *uploads, jobs Jobs, first, end int) (batches []packedBatch, err error) {
	for next := first; next < end; {
		var batch packedBatch
		parcel := newPacker(u)
		for weight := 0; next < end && weight < heavyBatch; next++ {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			job, send := jobs.Prepare(ctx, next)
			if !send {
				continue
			}
			if err := parcel.add(ctx, len(batch.jobs), job); err != nil {
				return nil, err
			}
			batch.jobs = append(batch.jobs, next)
			for _, content := range job.Artifacts {
				weight += len(content)
			}
		}
		if len(batch.jobs) == 0 {
			continue
		}
		batch.parcel, err = parcel.finish(ctx)
		if err != nil {
			return nil, err
		}
		batches = append(batches, batch)
	}
	return batches, nil
}

// collectAll collects each batch as it ends, until the run does.
func (f *Fleet) collectAll(ctx context.Context, run relay.Run, batches []packedBatch, jobs Jobs) error {
	away := map[int]packedBatch{}
	for index, batch := range batches {
		away[index] = batch
	}
	var collectors errgroup.Group
	collectors.SetLimit(f.Parallel)
	var event relay.Event
	var err error
	for err == nil && !event.RunEnded {
		event, err = f.Relay.NextEvent(ctx)
		batch, isAway := away[event.Batch]
		if err == nil && !event.RunEnded && isAway {
			delete(away, event.Batch)
			ended := event
			collectors.Go(func() error {
				f.collect(ctx, batch, ended, jobs)
				return nil
			})
		}
	}
	if ctx.Err() != nil {
		f.stop(context.WithoutCancel(ctx), run)
	}
	_ = collectors.Wait() // each error went to its jobs
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case len(away) == 0:
		return nil
	case err != nil:
		return err
	}
	return diag.New("BatchFailed", "the run ended with %d of its batches not done", len(away)).
		Try("keep the queue for nauxflow's own workers, all of one release")
}

func (f *Fleet) stop(ctx context.Context, run relay.Run) {
	if err := f.Relay.StopRun(ctx, run.ID); err != nil {
		f.Log.Warn("the workers were not stopped", "workflow", run.ID, "cause", err)
	}
}

func (f *Fleet) collect(ctx context.Context, batch packedBatch, ended relay.Event, jobs Jobs) {
	opened, err := f.openResults(ctx, batch, ended)
	for position, index := range batch.jobs {
		if err != nil {
			jobs.Fail(ctx, index, err)
			continue
		}
		job, result := opened.jobs.bodies[position], opened.results.bodies[position]
		jobs.Collect(ctx, index, Delivery{Job: job, Result: result, batch: opened})
	}
}

// openResults reads the jobs back as well, so that the submitter need not hold them all meanwhile. They are
// what it sent, because it has kept their digest.
func (f *Fleet) openResults(ctx context.Context, batch packedBatch, ended relay.Event) (*openBatch, error) {
	if ended.Result == "" {
		return nil, ended.Failure
	}
	digest, err := parseDigest(ended.Result)
	if err != nil {
		return nil, err
	}
	opened, err := openJobs(ctx, f.Store, batch.parcel)
	if err != nil {
		return nil, err
	}
	opened.results, err = readParcel(ctx, f.Store, digest)
	if err != nil {
		return nil, err
	}
	if len(opened.results.bodies) != len(batch.jobs) {
		return nil, unreadable("result for each job", digest)
	}
	return opened, nil
}
