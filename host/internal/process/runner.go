// Package process finds plugins and calls them, each call in a confined process of
// its own. Whatever a plugin does wrong ends as a failure, and never as a verdict.
package process

import (
	"runtime"
	"slices"
	"sync"

	"github.com/hashicorp/go-hclog"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/host/internal/sandbox"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// A Runner owns every process of one command.
type Runner struct {
	log       hclog.Logger
	noSandbox bool
	// notice is for the one warning that stages are not confined.
	notice  sync.Once
	scratch func() (*folder.Temp, error)
	room    room
	// starting bounds the processes that are between their start and their handshake.
	starting chan struct{}
	running  sync.WaitGroup

	mutex   sync.Mutex
	cleanup []func()
}

// NewRunner returns a runner, which must be closed.
func NewRunner(log hclog.Logger, noSandbox bool) *Runner {
	r := &Runner{
		log: log, noSandbox: noSandbox,
		room: newRoom(mostProcesses()), starting: make(chan struct{}, 8*runtime.GOMAXPROCS(0)),
	}
	r.scratch = sync.OnceValues(r.makeScratch)
	return r
}

func (r *Runner) makeScratch() (*folder.Temp, error) {
	temp, err := folder.NewTemp(scratchParent(), "nauxflow-scratch-")
	if text.OutOfDescriptors(err) {
		return nil, text.TooManyOpenFiles("cannot make a scratch folder")
	}
	if err != nil {
		return nil, diag.New("NoScratchFolder", "cannot make a scratch folder: %v", err).
			Try("set TMPDIR to a folder that you can write")
	}
	r.onClose(temp.Remove)
	return temp, nil
}

func (r *Runner) onClose(f func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.cleanup = append(r.cleanup, f)
}

// Close waits for every process, all of which must have been closed, and cleans up.
func (r *Runner) Close() {
	r.running.Wait()
	for _, cleanUp := range slices.Backward(r.cleanup) {
		cleanUp()
	}
}

// Enforced returns the means of confinement, and the limits, that stages are under.
func (r *Runner) Enforced() (confinement, limits []string) {
	if !r.noSandbox {
		confinement, _ = sandbox.Available()
	}
	return confinement, sandbox.Limits()
}
