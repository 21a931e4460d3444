//go:build unix

package gocommand

import (
	"os/exec"
	"syscall"
)

// endAsGroup gives a command a process group of its own, all of which gets a signal when its context ends.
func endAsGroup(command *exec.Cmd, signal syscall.Signal) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, signal) }
}
