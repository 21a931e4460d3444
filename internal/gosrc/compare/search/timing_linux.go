package search

import (
	"syscall"
	"time"
	"unsafe"
)

func init() { now = threadTime }

// threadTime leaves out the time that other programs had the processor for.
func threadTime() time.Duration {
	const threadClock = 3
	var spent syscall.Timespec
	_, _, _ = syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, threadClock, uintptr(unsafe.Pointer(&spent)), 0)
	return time.Duration(spent.Nano())
}
