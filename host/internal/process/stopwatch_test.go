package process

import (
	"slices"
	"testing"
	"time"
)

func TestOnlyTimeThatAProcessWasGivenCounts(t *testing.T) {
	const tick = watchInterval
	asleep := observation{elapsed: tick, known: true}
	busy := observation{elapsed: tick, used: tick, known: true, runnable: true}
	stopped := observation{elapsed: tick, known: true, stopped: true}
	starved := observation{elapsed: tick, known: true, runnable: true}
	tenTimes := func(o observation) []observation { return slices.Repeat([]observation{o}, 10) }

	for name, c := range map[string]struct {
		seen []observation
		want stopwatch
	}{
		"working":             {tenTimes(busy), stopwatch{given: 10 * tick}},
		"hanging":             {tenTimes(asleep), stopwatch{given: 10 * tick, idle: 10 * tick}},
		"waking":              {append(tenTimes(asleep), busy), stopwatch{given: 11 * tick}},
		"paused":              {tenTimes(stopped), stopwatch{paused: 10 * tick}},
		"continued":           {append(tenTimes(stopped), busy), stopwatch{given: tick}},
		"with no processor":   {tenTimes(starved), stopwatch{}},
		"on an opaque system": {tenTimes(observation{elapsed: tick}), stopwatch{given: 10 * tick}},
		"with a tenth of a processor": {
			tenTimes(observation{elapsed: tick, used: tick / 10, known: true, runnable: true}),
			stopwatch{given: tick},
		},
		"on four processors": {
			tenTimes(observation{elapsed: tick, used: 4 * tick, known: true, runnable: true}),
			stopwatch{given: 10 * tick},
		},
		"while the host was suspended": {
			[]observation{{elapsed: time.Hour, known: true}},
			stopwatch{given: 2 * tick, idle: 2 * tick},
		},
	} {
		var got stopwatch
		for _, o := range c.seen {
			got.add(o)
		}
		if got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
