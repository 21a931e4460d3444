package gocommand

import (
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

// Attend runs a command on the user's behalf, and passes on each signal that asks this process to end. The command
// stays in this process group, so it keeps the terminal. The error is only that it could not be started.
func Attend(command *exec.Cmd) (*os.ProcessState, error) {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer close(signals)
	defer signal.Stop(signals)
	if err := command.Start(); err != nil {
		return nil, err
	}
	go func() {
		for received := range signals {
			_ = command.Process.Signal(received) // it may have ended, and on Windows the console has told it
		}
	}()
	_ = command.Wait()
	return command.ProcessState, nil
}

// EndAs ends this process as another has ended: by the same signal, or with the same exit code.
func EndAs(state *os.ProcessState) {
	status, _ := state.Sys().(syscall.WaitStatus)
	if !status.Signaled() {
		os.Exit(state.ExitCode())
	}
	raise(status.Signal())
	os.Exit(128 + int(status.Signal())) // as a shell reports it
}
