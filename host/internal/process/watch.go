package process

import (
	"time"

	"github.com/dustin/go-humanize"
)

const (
	watchInterval = 25 * time.Millisecond
	handshakeTime = 10 * time.Second
	// longestPause is how long the host waits for a stopped stage, unless its idle limit is longer.
	longestPause = 30 * time.Second
	// dyingTime is how long a process whose connection broke is given to end by itself.
	dyingTime = 200 * time.Millisecond
)

// A phase is a part of a process's life that has a time limit of its own.
type phase int

const (
	starting phase = iota // until the handshake
	waiting               // until the first call, with no limit
	working
	dying // once the connection has broken
)

// A watcher holds one process to its limits.
type watcher struct {
	*Process
	phase phase
	// clock starts again with each phase.
	clock stopwatch
	// brokenBy is why the connection broke.
	brokenBy error

	lastSeen time.Time
	lastUsed time.Duration
}

// watch returns why the process must end, or nil if it has been told to already.
func (p *Process) watch() error {
	ticker := time.NewTicker(min(watchInterval, max(p.limits.Time, time.Millisecond)))
	defer ticker.Stop()
	w := &watcher{Process: p, lastSeen: time.Now()}
	for {
		var next <-chan struct{}
		switch w.phase {
		case starting:
			next = p.ready
		case waiting:
			next = p.called
		case working, dying:
		}
		select {
		case <-p.life.Done():
			return nil
		case <-p.os.Done:
			return p.died()
		case <-next:
			w.enter(w.phase + 1)
		case w.brokenBy = <-p.broken:
			w.enter(dying)
		case <-ticker.C:
			if err := w.check(); err != nil {
				return err
			}
		}
	}
}

func (w *watcher) enter(next phase) {
	w.phase, w.clock, w.lastSeen = next, stopwatch{}, time.Now()
}

// check observes the process, and returns the limit that it has passed, if any.
func (w *watcher) check() error {
	usage, known := w.os.Usage()
	if usage.Memory > w.limits.Memory {
		return pastLimit("used more than", "memory", humanize.IBytes(w.limits.Memory))
	}
	if w.phase == waiting {
		return nil
	}
	now := time.Now()
	w.clock.add(observation{
		elapsed: now.Sub(w.lastSeen), used: usage.Processor - w.lastUsed,
		known: known, stopped: usage.Stopped, runnable: w.os.Runnable(),
	})
	w.lastSeen = now
	if known {
		w.lastUsed = usage.Processor
	}

	handshakeLimit, pauseLimit := min(handshakeTime, w.limits.Time), max(longestPause, w.limits.Idle)
	switch {
	case w.clock.paused > pauseLimit:
		return fault("stopped itself, or was stopped, and was not continued within %v", pauseLimit).
			Try("to keep a stage paused for longer, pass --max-idle")
	case w.phase == starting && w.clock.given > handshakeLimit:
		return fault("did not finish its handshake within %v", handshakeLimit)
	case w.phase == working && w.clock.given > w.limits.Time:
		return pastLimit("ran past", "time", w.limits.Time.String())
	case w.phase == working && w.clock.idle > w.limits.Idle:
		return pastLimit("hangs: it used no processor for longer than", "idle", w.limits.Idle.String())
	case w.phase == dying && w.clock.given > dyingTime:
		return w.brokenBy
	}
	return nil
}
