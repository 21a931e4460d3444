// Package sandbox starts a plugin's process, confined, with no help from the plugin.
// docs/security.md says what that does and does not stop.
package sandbox

import (
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"github.com/nauxflow/nauxflow/canon"
)

// A Spec says what a process is given, and what it may use.
type Spec struct {
	Args, Env []string
	// Scratch is the working folder, and the only place that it may write.
	Scratch string
	// Read has the paths that it may read, besides the system's.
	Read []string
	// Memory and FileSize are in bytes.
	Memory, FileSize uint64
	Confined         bool
}

// An Image is a private copy of an executable, so that the bytes which were hashed
// are the bytes that run.
type Image struct {
	// Digest hashes the copy the first time that it is called. That costs more than
	// starting the image, and many commands never need it.
	Digest func() (canon.Hash, error)
	name   string
	file   *os.File
}

// Load copies an executable. It may keep the copy in dir.
func Load(path, dir string) (*Image, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Mode()&0o111 == 0 && runtime.GOOS != "windows" {
		return nil, errors.New("it is not an executable file")
	}
	original, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer original.Close()
	file, err := privateCopy(original, dir)
	if err != nil {
		return nil, err
	}
	return &Image{name: path, file: file, Digest: sync.OnceValues(func() (canon.Hash, error) {
		hash := sha256.New()
		_, err := io.CopyBuffer(hash, io.NewSectionReader(file, 0, 1<<62), make([]byte, 64<<10))
		return canon.Hash(hash.Sum(nil)), err
	})}, nil
}

// Close releases the copy.
func (i *Image) Close() { _ = i.file.Close() }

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
		err := p.start(i, spec)
		if started <- err; err == nil {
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
	// Ticks grows while it uses a processor.
	Ticks uint64
	// Memory is resident, in bytes.
	Memory uint64
}
