package process

import "context"

// The host's use of file descriptors, rounded up.
const (
	// reservedDescriptors are for the standard streams, the runtime, locks and plugins' images.
	reservedDescriptors = 32
	// descriptorsPerProcess are for a process at its start, when it has most, and for the
	// files of the job that it works for.
	descriptorsPerProcess = 16
)

// mostProcesses is how many stages can live at once within the limit on open files.
func mostProcesses() int {
	return max(1, (descriptorLimit()-reservedDescriptors)/descriptorsPerProcess)
}

// FitJobs lowers a number of jobs to what the limit on open files allows.
func FitJobs(jobs int) int { return min(jobs, mostProcesses()) }

// A room has a place for each process that may live at once. A process that is started
// before its inputs are ready may take only half of the places. The rest are kept for those
// that have been called, which always finish, so that waiting for a place cannot deadlock.
type room struct {
	anyone, calledOnly chan struct{}
}

func newRoom(places int) room {
	return room{anyone: make(chan struct{}, places/2), calledOnly: make(chan struct{}, places-places/2)}
}

// enter waits for a place, and returns the function that gives it up.
func (r room) enter(ctx context.Context, called <-chan struct{}) (leave func(), err error) {
	var calledOnly chan struct{}
	for {
		select {
		case r.anyone <- struct{}{}:
			return func() { <-r.anyone }, nil
		case calledOnly <- struct{}{}:
			return func() { <-r.calledOnly }, nil
		case <-called:
			called, calledOnly = nil, r.calledOnly
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}
