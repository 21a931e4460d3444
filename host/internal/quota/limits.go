// Package quota says how much work may use: the limits on a stage's process, and the
// budgets of a specialization.
package quota

import (
	"cmp"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/nauxflow/nauxflow/diag"
)

// Limits bound one call. A zero field is not set.
type Limits struct {
	// Memory is resident memory, and Output all outputs together, in bytes.
	Memory, Output uint64
	// Time is that of the whole call, and Idle how long it may use no processor.
	Time, Idle time.Duration
}

// LimitNames are the limits as users write them.
var LimitNames = []string{"memory", "output", "time", "idle"}

// DefaultLimits returns the limits that hold unless the user sets others.
func DefaultLimits() Limits {
	return Limits{Memory: 2 << 30, Output: 256 << 20, Time: 5 * time.Minute, Idle: 10 * time.Second}
}

// Or returns l, with what it does not set taken from rest.
func (l Limits) Or(rest Limits) Limits {
	return Limits{
		Memory: cmp.Or(l.Memory, rest.Memory), Output: cmp.Or(l.Output, rest.Output),
		Time: cmp.Or(l.Time, rest.Time), Idle: cmp.Or(l.Idle, rest.Idle),
	}
}

// Set reads one of [LimitNames].
func (l *Limits) Set(name, value string) error {
	const largestSize = 1 << 40
	bad := diag.New("BadLimit", "the %s limit is %.40q", name, value)
	durations := map[string]*time.Duration{"time": &l.Time, "idle": &l.Idle}
	if field := durations[name]; field != nil {
		*field, _ = time.ParseDuration(value)
		if *field <= 0 {
			return bad.Try(`give a time above zero, such as "30s" or "10m"`)
		}
		return nil
	}
	field := map[string]*uint64{"memory": &l.Memory, "output": &l.Output}[name]
	*field, _ = humanize.ParseBytes(value)
	if *field == 0 || *field > largestSize {
		return bad.Try(`give a size up to 1 TiB, such as "512MiB" or "4GiB"`)
	}
	return nil
}
