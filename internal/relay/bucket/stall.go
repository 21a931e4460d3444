package bucket

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"
)

const (
	// A request has stalled once stallTime goes by in which fewer than leastProgress bytes pass.
	stallTime     = 5 * time.Second
	leastProgress = 32 << 10
	// transferTime bounds a request that does not stall.
	transferTime = 10 * time.Minute
)

var errStalled = errors.New("it has stalled")

// A request does one exchange with the server, and has each byte of an object pass through a watch.
type request func(ctx context.Context, progress *watch) error

// A watch is a timer that the passing of bytes puts off.
type watch struct {
	timer    *time.Timer
	patience time.Duration
	passed   atomic.Int64
}

// Write counts the bytes of a download.
func (w *watch) Write(bytes []byte) (int, error) {
	if w.passed.Add(int64(len(bytes))) >= leastProgress {
		w.passed.Store(0)
		w.timer.Reset(w.patience)
	}
	return len(bytes), nil
}

// Read counts the bytes of an upload, which minio reports by reading as many from here.
func (w *watch) Read(bytes []byte) (int, error) { return w.Write(bytes) }

// untilStalled makes a request, and ends it with [errStalled] if it makes too little progress for some time.
func untilStalled(ctx context.Context, patience time.Duration, do request) error {
	ctx, cancel := context.WithTimeout(ctx, transferTime)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	progress := &watch{timer: time.AfterFunc(patience, func() { stop(errStalled) }), patience: patience}
	defer progress.timer.Stop()
	err := do(ctx, progress)
	if err != nil && errors.Is(context.Cause(ctx), errStalled) {
		return fmt.Errorf("%w for %v", errStalled, patience.Round(time.Second))
	}
	return err
}

// uploadPatience is longer for a large object. Its bytes count as passed once the kernel has them, and the kernel
// may then need a while to send its last few megabytes.
func uploadPatience(size int) time.Duration {
	const mostBuffered, bytesPerSecond = 4 << 20, 1 << 20
	return stallTime + time.Duration(min(size, mostBuffered))*time.Second/bytesPerSecond
}
