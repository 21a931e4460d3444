package gocommand

import (
	"os/exec"
	"strconv"
	"syscall"
)

// endAsGroup has a command and all its descendants killed when its context ends.
func endAsGroup(command *exec.Cmd, _ syscall.Signal) {
	command.Cancel = func() error {
		if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run() == nil {
			return nil
		}
		return command.Process.Kill()
	}
}

// raise does nothing, since no process ends by a signal here.
func raise(syscall.Signal) {}
