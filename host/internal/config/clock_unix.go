//go:build unix

package config

import (
	"syscall"
	"time"
)

// workDone is the processor time used so far, which a busy machine does not stretch.
func workDone() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
