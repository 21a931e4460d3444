package process

import (
	"io"
	"os"
	"strconv"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/sandbox"
)

// A Program is an executable that is no plugin, but was built from the user's own code.
type Program struct {
	Path string
	// Scratch is a folder in which it may write, and Read has those that it may read.
	Scratch       string
	Read          []string
	Stdin, Stdout *os.File
	Stderr        io.Writer
}

// A Running program is confined like a stage, and held to the limit on memory.
// Its caller keeps the time.
type Running struct {
	os *sandbox.Process
	// over is closed once the process has ended, and then cause is the limit that it passed, if any.
	over  chan struct{}
	cause string
}

// Scratch returns a folder that is removed when the runner is closed.
func (r *Runner) Scratch() (string, error) {
	temp, err := r.scratch()
	if err != nil {
		return "", err
	}
	return temp.Path, nil
}

// StartProgram starts a program. Where there is no confinement it runs all the same, as `go test` would run it.
func (r *Runner) StartProgram(program Program, limits quota.Limits) (*Running, error) {
	_, unavailable := sandbox.Available()
	if unavailable != nil && !r.noSandbox {
		r.notice.Do(func() { r.log.Warn("the stock stages and your Go run without confinement", "cause", unavailable) })
	}
	dir, err := os.MkdirTemp(program.Scratch, "")
	if err != nil {
		return nil, err
	}
	image, err := sandbox.Load(program.Path, dir)
	if err != nil {
		return nil, err
	}
	environment := []string{
		"HOME=" + dir, "TMPDIR=" + dir, "TZ=UTC", "GOTRACEBACK=none",
		"GOMEMLIMIT=" + strconv.FormatUint(limits.Memory/4*3, 10),
	}
	started, err := image.Start(sandbox.Spec{
		Env: environment, Stdin: program.Stdin, Scratch: dir, Read: program.Read,
		Memory: limits.Memory, FileSize: limits.Output, Confined: unavailable == nil && !r.noSandbox,
	}, program.Stdout, program.Stderr)
	if err != nil {
		image.Close()
		return nil, err
	}
	running := &Running{os: started, over: make(chan struct{})}
	r.running.Go(func() {
		defer image.Close()
		running.watch(limits)
	})
	return running, nil
}

func (r *Running) watch(limits quota.Limits) {
	defer close(r.over)
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	for {
		select {
		case <-r.os.Done:
			return
		case <-ticker.C:
			if usage, _ := r.os.Usage(); usage.Memory > limits.Memory {
				r.cause = "used more than its memory limit of " + humanize.IBytes(limits.Memory)
				r.os.Kill()
			}
		}
	}
}

// Kill ends the program.
func (r *Running) Kill() { r.os.Kill() }

// Wait returns how the program ended, once it has.
func (r *Running) Wait() string {
	<-r.over
	if r.cause != "" {
		return r.cause
	}
	return r.os.Ending()
}
