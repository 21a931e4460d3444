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
	return Limits{cmp.Or(l.Memory, rest.Memory), cmp.Or(l.Output, rest.Output), cmp.Or(l.Time, rest.Time), cmp.Or(l.Idle, rest.Idle)}
}

// Set reads one of [LimitNames].
func (l *Limits) Set(name, value string) error {
	const most = 1 << 40
	if field := map[string]*time.Duration{"time": &l.Time, "idle": &l.Idle}[name]; field != nil {
		if *field, _ = time.ParseDuration(value); *field <= 0 {
			return diag.New("BadLimit", "the %s limit is %.40q", name, value).Try(`give a time above zero, such as "30s" or "10m"`)
		}
		return nil
	}
	field := map[string]*uint64{"memory": &l.Memory, "output": &l.Output}[name]
	if *field, _ = humanize.ParseBytes(value); *field == 0 || *field > most {
		return diag.New("BadLimit", "the %s limit is %.40q", name, value).Try(`give a size up to 1 TiB, such as "512MiB" or "4GiB"`)
	}
	return nil
}
