// Package sandbox starts a plugin's process, confined, with no help from the plugin.
// docs/security.md says what that does and does not stop.
package sandbox

import (
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"
)

// A Spec says what a process is given, and what it may use.
type Spec struct {
	Args, Env []string
	// Stdin is empty if it is nil.
	Stdin *os.File `json:"-"`
	// Scratch is the working folder, and the only place that it may write.
	Scratch string
	// Read has the paths that it may read, besides the system's.
	Read []string
	// Memory and FileSize are in bytes.
	Memory, FileSize uint64
	Confined         bool
}

// A Process is a running image.
type Process struct {
	// Done is closed once the process has ended and its output has been passed on.
	Done chan struct{}
	cmd  *exec.Cmd
	// cut ends whatever the process has started.
	cut func()
}

// Start runs the image.
func (i *Image) Start(spec Spec, stdout, stderr io.Writer) (*Process, error) {
	p := &Process{Done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.Done)
		p.cmd = &exec.Cmd{Dir: spec.Scratch, Env: spec.Env, Stdout: stdout, Stderr: stderr, WaitDelay: time.Second}
		if spec.Stdin != nil {
			p.cmd.Stdin = spec.Stdin
		}
		err := p.start(i, spec)
		started <- err
		if err == nil {
			_ = p.cmd.Wait() // Ending reports it
			p.cut()
		}
	}()
	return p, <-started
}

// Kill ends the process at once, even if it is stopped.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill()
	p.cut()
}

// Usage is what a process is doing now.
type Usage struct {
	Stopped bool
	// Processor is the time that all its threads have run for.
	Processor time.Duration
	// Memory is resident, in bytes.
	Memory uint64
}
