package process

import "time"

// A stopwatch measures the time that a process was given. Time in which the host was
// suspended, the process was paused, or other work had the processors is left out.
type stopwatch struct {
	// given is the time for which the process ran, or slept of its own accord.
	given time.Duration
	// idle is how long it has now slept, and paused how long it has now been stopped.
	idle, paused time.Duration
}

// An observation is what a process did since the last one.
type observation struct {
	// elapsed is by the clock, and used is processor time.
	elapsed, used time.Duration
	// known is false where the system tells the host nothing but the time.
	known             bool
	stopped, runnable bool
}

func (s *stopwatch) add(o observation) {
	// A long gap between observations means that the host itself was not running.
	elapsed := min(o.elapsed, 2*watchInterval)
	switch {
	case !o.known:
		s.given += elapsed
	case o.stopped && o.used == 0:
		s.paused += elapsed
	case o.stopped || o.runnable:
		s.given += min(elapsed, o.used)
		s.idle, s.paused = 0, 0
	case o.used > 0:
		s.given += elapsed
		s.idle, s.paused = 0, 0
	default:
		s.given += elapsed
		s.idle += elapsed
		s.paused = 0
	}
}
