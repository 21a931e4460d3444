package fleet

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/store"
)

// maxInputSize bounds one artifact of a job. It is the most that S3 takes in one request.
const maxInputSize = 5 << 30

// A Delivery is a job as a worker gets it, or a job and its result as the submitter gets them.
type Delivery struct {
	Job, Result json.RawMessage
	batch       *openBatch
}

// An openBatch has a batch's jobs, and at the submitter their results too.
type openBatch struct {
	store         *store.Store
	jobs, results *parcel
	// separateInputs reads each of the jobs' separate artifacts once, since jobs often share them.
	separateInputs map[canon.Hash]func() ([]byte, error)
}

func openJobs(ctx context.Context, s *store.Store, digest canon.Hash) (*openBatch, error) {
	jobs, err := readParcel(ctx, s, digest)
	if err != nil {
		return nil, err
	}
	b := &openBatch{store: s, jobs: jobs, separateInputs: map[canon.Hash]func() ([]byte, error){}}
	for _, input := range jobs.separate {
		b.separateInputs[input] = sync.OnceValues(func() ([]byte, error) {
			return s.GetObject(ctx, input, maxInputSize)
		})
	}
	return b, nil
}

// hasInput reports whether an artifact came with the jobs, so that there is no need to send it back.
func (b *openBatch) hasInput(digest canon.Hash) bool {
	_, isPacked := b.jobs.packed[digest]
	return isPacked || b.separateInputs[digest] != nil
}

// Input returns an artifact that the submitter sent.
func (d Delivery) Input(digest canon.Hash) ([]byte, error) {
	if content, isPacked := d.batch.jobs.packed[digest]; isPacked {
		return content, nil
	}
	if read := d.batch.separateInputs[digest]; read != nil {
		return read()
	}
	return nil, diag.New("FleetMismatch", "a job names the artifact %.12s, which was not sent with it", digest).
		Try("install the same release of nauxflow on the submitter and on every worker")
}

// Output returns an artifact of the result. If that takes a download, it may be at most limit bytes.
func (d Delivery) Output(ctx context.Context, digest canon.Hash, limit int64) ([]byte, error) {
	if d.batch.hasInput(digest) {
		return d.Input(digest)
	}
	if content, isPacked := d.batch.results.packed[digest]; isPacked {
		return content, nil
	}
	return d.batch.store.GetObject(ctx, digest, limit)
}
