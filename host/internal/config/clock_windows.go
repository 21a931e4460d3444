package config

import (
	"syscall"
	"time"
)

// processorTime is what this process has used so far.
func processorTime() time.Duration {
	self, _ := syscall.GetCurrentProcess()
	var created, exited, kernel, user syscall.Filetime
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user)
	const tick = 100 * time.Nanosecond
	return time.Duration(uint64(user.HighDateTime)<<32|uint64(user.LowDateTime)) * tick
}
