package process

import (
	"context"
	"errors"
	"os"
	"strconv"
	"sync"

	"github.com/hashicorp/go-plugin"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/sandbox"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/wire"
)

// A Process is a plugin that is starting or has started. Its limits cover all its calls.
type Process struct {
	plugin *Plugin
	limits quota.Limits
	// life ends, with the first cause, when the process is to be killed.
	life context.Context
	end  context.CancelCauseFunc
	// ready is closed once stage is set, or life has ended.
	ready    chan struct{}
	stage    wire.StageClient
	os       *sandbox.Process
	confined bool
	output   *console
	// called is closed by the first call.
	called    chan struct{}
	firstCall sync.Once
	// broken tells the watcher why the connection broke.
	broken chan error
	// dead is closed once all that the process wrote is in output.
	dead chan struct{}
	// warnings are those of the operation that ran.
	warnings diag.List
}

// errClosed is the cause when nothing went wrong.
var errClosed = errors.New("closed")

// Start starts a process in the background. It must be closed. Where file descriptors are
// short, it may not start until it is called.
func (p *Plugin) Start(ctx context.Context, limits quota.Limits) *Process {
	process := &Process{
		plugin: p, limits: limits,
		ready: make(chan struct{}), called: make(chan struct{}), dead: make(chan struct{}), broken: make(chan error),
	}
	process.life, process.end = context.WithCancelCause(ctx)
	process.output = newConsole(p.runner.log.Named(p.Name), process.end)
	p.runner.running.Go(process.live)
	return process
}

// Close kills the process, and does not wait.
func (p *Process) Close() { p.end(errClosed) }

// live takes the process from its start to its end, and clears up after it.
func (p *Process) live() {
	runner := p.plugin.runner
	leave, err := runner.room.enter(p.life, p.called)
	if err != nil {
		p.neverStarted(err)
		return
	}
	defer leave()
	dir, err := p.makeFolder()
	if err != nil {
		p.neverStarted(err)
		return
	}
	defer os.RemoveAll(dir)

	runner.starting <- struct{}{}
	if err := p.spawn(dir); err != nil {
		<-runner.starting
		p.neverStarted(err)
		return
	}
	go func() {
		defer close(p.dead)
		p.end(p.watch())
		p.os.Kill()
		<-p.os.Done
	}()
	client, err := p.connect(dir)
	if err != nil {
		p.broke(err)
	}
	if p.plugin.image.Changed() {
		p.end(fault("was changed after it was loaded").Try("run the command again"))
	}
	<-runner.starting
	close(p.ready)

	<-p.dead
	if client != nil {
		client.Kill()
	}
}

func (p *Process) neverStarted(cause error) {
	p.end(cause)
	close(p.ready)
	close(p.dead)
}

// makeFolder makes the process's own scratch folder.
func (p *Process) makeFolder() (string, error) {
	scratch, _ := p.plugin.runner.scratch() // loading the plugin made it
	dir, err := os.MkdirTemp(scratch.Path, "")
	if err != nil {
		return "", fault("got no scratch folder: %v", err).Try("free some space, or set TMPDIR")
	}
	return dir, nil
}

func (p *Process) spawn(dir string) (err error) {
	if p.life.Err() != nil {
		return context.Cause(p.life)
	}
	if p.confined, err = p.plugin.willBeConfined(); err != nil {
		return err
	}
	spec := sandbox.Spec{
		Args: p.plugin.Args, Env: p.environment(dir), Scratch: dir, Read: p.plugin.Read,
		Memory: p.limits.Memory, FileSize: p.limits.Output, Confined: p.confined,
	}
	p.os, err = p.plugin.image.Start(spec, p.output.stdout(), p.output.stderr())
	switch {
	case text.OutOfDescriptors(err):
		return text.TooManyOpenFiles("could not be started")
	case err != nil:
		return fault("could not be started: %v", err)
	}
	return nil
}

func (p *Process) environment(dir string) []string {
	return []string{
		wire.CookieKey + "=" + wire.CookieValue,
		"PLUGIN_PROTOCOL_VERSIONS=" + strconv.Itoa(wire.ProtocolVersion),
		plugin.EnvUnixSocketDir + "=.",                   // a socket's whole path must be short
		"PLUGIN_MIN_PORT=10000", "PLUGIN_MAX_PORT=25000", // for Windows
		"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=" + dir, "TMPDIR=" + dir,
		"OPENSSL_CONF=" + os.DevNull, // Node will not start if it may not read the usual file
		"NAUXFLOW_LOG=" + p.plugin.runner.log.GetLevel().String(),
		"GOTRACEBACK=none",
		"GOMEMLIMIT=" + strconv.FormatUint(p.limits.Memory/4*3, 10),
	}
}
