//go:build unix

package gocommand

import (
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"
)

// endAsGroup gives a command a process group of its own, all of which gets a signal when its context ends.
func endAsGroup(command *exec.Cmd, signal syscall.Signal) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, signal) }
}

// raise ends this process by a signal, if it is one that a Go program dies of without printing its stacks.
func raise(fatal syscall.Signal) {
	if slices.Contains([]syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGKILL, syscall.SIGTERM}, fatal) {
		signal.Reset(fatal)
		_ = syscall.Kill(os.Getpid(), fatal)
		time.Sleep(time.Second) // another thread may be the one to take it
	}
}
