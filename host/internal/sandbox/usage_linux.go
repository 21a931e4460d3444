package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// The fields of a stat file in /proc, counted from after the program's name.
const (
	stateField    = 0
	residentField = 21
)

// statFields returns nil for a process or thread that is gone.
func statFields(path string) [][]byte {
	stat, _ := os.ReadFile(path)
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= residentField {
		return nil
	}
	return fields
}

// Usage returns what the process is doing, if that can be learnt.
func (p *Process) Usage() (Usage, bool) {
	pid := p.cmd.Process.Pid
	fields := statFields(fmt.Sprintf("/proc/%d/stat", pid))
	var used unix.Timespec
	if fields == nil || unix.ClockGettime(processorClock(pid), &used) != nil {
		return Usage{}, false
	}
	pages, _ := strconv.ParseUint(string(fields[residentField]), 10, 64)
	return Usage{
		Stopped:   fields[stateField][0] == 'T',
		Processor: time.Duration(used.Nano()),
		Memory:    pages * uint64(os.Getpagesize()),
	}, true
}

// processorClock names the clock of a process's processor time, as clock_getcpuclockid does.
func processorClock(pid int) int32 {
	const scheduler = 2
	return int32(^pid<<3 | scheduler)
}

// Runnable reports whether any thread of the process has a processor, or is waiting for one.
func (p *Process) Runnable() bool {
	dir := fmt.Sprintf("/proc/%d/task", p.cmd.Process.Pid)
	threads, _ := os.ReadDir(dir)
	for _, thread := range threads {
		fields := statFields(filepath.Join(dir, thread.Name(), "stat"))
		if fields != nil && fields[stateField][0] == 'R' {
			return true
		}
	}
	return false
}
