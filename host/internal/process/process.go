package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/hashicorp/go-plugin"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/quota"
	"github.com/nauxflow/nauxflow/host/internal/sandbox"
	"github.com/nauxflow/nauxflow/internal/wire"
)

const (
	handshakeTime = 10 * time.Second
	watchInterval = 25 * time.Millisecond
)

// A Process is a plugin that is starting or has started. Its limits cover all its calls.
type Process struct {
	plugin *Plugin
	limits quota.Limits
	// life ends, with the first cause, when the process is to be killed.
	life context.Context
	end  context.CancelCauseFunc
	// ready is closed once stage is set, or life has ended.
	ready     chan struct{}
	stage     wire.StageClient
	os        *sandbox.Process
	output    *console
	called    chan struct{}
	firstCall sync.Once
	// dead is closed once all that the process wrote is in output.
	dead chan struct{}
	// warnings are those of the operation that ran.
	warnings diag.List
}

// errClosed is the cause when nothing went wrong.
var errClosed = errors.New("closed")

// Start starts a process in the background. It must be closed.
func (p *Plugin) Start(ctx context.Context, limits quota.Limits) *Process {
	process := &Process{plugin: p, limits: limits, ready: make(chan struct{}), called: make(chan struct{}), dead: make(chan struct{})}
	process.life, process.end = context.WithCancelCause(ctx)
	process.output = newConsole(p.runner.log.Named(p.Name), process.end)
	p.runner.running.Go(process.live)
	return process
}

// Close kills the process, and does not wait.
func (p *Process) Close() { p.end(errClosed) }

func (p *Process) live() {
	p.plugin.runner.starting <- struct{}{}
	started := func() {
		<-p.plugin.runner.starting
		close(p.ready)
	}
	dir, err := p.spawn()
	if dir != "" {
		defer os.RemoveAll(dir)
	}
	if err != nil {
		p.end(err)
		started()
		close(p.dead)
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
	started()
	<-p.dead
	if client != nil {
		client.Kill()
	}
}

func (p *Process) spawn() (dir string, err error) {
	confined, err := p.plugin.confined()
	if err = cmp.Or(context.Cause(p.life), err); err != nil {
		return "", err
	}
	scratch, _ := p.plugin.runner.scratch() // loading the plugin made it
	if dir, err = os.MkdirTemp(scratch.Path, ""); err != nil {
		return "", fault("got no scratch folder: %v", err).Try("free some space, or set TMPDIR")
	}
	p.os, err = p.plugin.image.Start(sandbox.Spec{
		Args: p.plugin.Args, Read: p.plugin.Read, Scratch: dir, Memory: p.limits.Memory, FileSize: p.limits.Output, Confined: confined,
		Env: []string{
			wire.CookieKey + "=" + wire.CookieValue,
			"PLUGIN_PROTOCOL_VERSIONS=" + strconv.Itoa(wire.ProtocolVersion),
			plugin.EnvUnixSocketDir + "=.",                   // a socket's whole path must be short
			"PLUGIN_MIN_PORT=10000", "PLUGIN_MAX_PORT=25000", // for Windows
			"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=" + dir, "TMPDIR=" + dir,
			"OPENSSL_CONF=" + os.DevNull, // Node will not start if it may not read the usual file
			"NAUXFLOW_LOG=" + p.plugin.runner.log.GetLevel().String(),
			"GOTRACEBACK=none", "GOMEMLIMIT=" + strconv.FormatUint(p.limits.Memory/4*3, 10),
		},
	}, p.output.stdout(), p.output.stderr())
	if err != nil {
		return dir, fault("could not be started: %v", err)
	}
	return dir, nil
}

func fault(format string, args ...any) diag.Diagnostic {
	return diag.New("StageFailed", format, args...).Try("this is a fault of the plugin or the machine, and says nothing of your program; NAUXFLOW_LOG=debug shows all that it writes")
}

func (p *Process) pastLimit(what, attribute string, limit any) diag.Diagnostic {
	return diag.New("StageLimitExceeded", "%s its %s limit of %v", what, attribute, limit).
		Try("if the work really needs more, raise %s in a limits block, or pass --max-%[1]s", attribute)
}

// watch returns why the process must end.
func (p *Process) watch() error {
	tick, deadline := time.NewTicker(watchInterval), time.NewTimer(min(handshakeTime, p.limits.Time))
	defer tick.Stop()
	defer deadline.Stop()
	late := fault("did not finish its handshake within %v", min(handshakeTime, p.limits.Time))
	// Idleness and stopping are counted in ticks, so that suspending the machine is neither.
	var ticks uint64
	var idle, stopped time.Duration
	for ready, called, working := p.ready, chan struct{}(nil), false; ; {
		select {
		case <-p.life.Done():
			return nil
		case <-p.os.Done:
			return p.died()
		case <-deadline.C:
			return late
		case <-ready:
			ready, called = nil, p.called
			deadline.Stop()
		case <-called:
			called, working, late = nil, true, p.pastLimit("ran past", "time", p.limits.Time)
			deadline.Reset(p.limits.Time)
		case <-tick.C:
			usage, known := p.os.Usage()
			if idle += watchInterval; !known || !working || usage.Ticks != ticks {
				idle, ticks = 0, usage.Ticks
			}
			if stopped += watchInterval; !usage.Stopped {
				stopped = 0
			}
			switch {
			case usage.Memory > p.limits.Memory:
				return p.pastLimit("used more than", "memory", humanize.IBytes(p.limits.Memory))
			case stopped > 8*watchInterval:
				return fault("stopped itself, or was stopped")
			case idle > p.limits.Idle:
				return p.pastLimit("hangs: it used no processor for longer than", "idle", p.limits.Idle)
			}
		}
	}
}

func (p *Process) died() error {
	if tail := strings.ToLower(p.output.tail()); strings.Contains(tail, "out of memory") || strings.Contains(tail, "cannot allocate memory") {
		return p.pastLimit("ran out of memory under", "memory", humanize.IBytes(p.limits.Memory))
	}
	return fault("%s", p.os.Ending())
}

// broke ends the process for a broken connection. If it is dying, how it died is the
// better cause.
func (p *Process) broke(cause error) {
	select {
	case <-p.life.Done():
	case <-time.After(200 * time.Millisecond):
		p.end(cause)
	}
}

// failure waits for the process, which must have been ended, and says what went wrong.
func (p *Process) failure() error {
	<-p.dead
	d, ok := errors.AsType[diag.Diagnostic](context.Cause(p.life))
	if !ok {
		return context.Cause(p.life)
	}
	if d.Code != "NoSandbox" {
		d.Message = fmt.Sprintf("plugin %s (%s) %s", p.plugin.Name, p.plugin.Path, d.Message)
	}
	if tail := p.output.tail(); tail != "" {
		d.Message += "\nthe end of its stderr:\n" + tail
	}
	return d
}
