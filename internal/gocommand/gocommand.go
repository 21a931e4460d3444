// Package gocommand runs the go command so that an interrupt leaves nothing of it behind. By itself, a go
// command that is ended leaves its compilers running, and its temporary folder.
package gocommand

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// Run runs a go command that was made with [exec.CommandContext], and whose Env is set. Its temporary files go in a
// new folder. When the context ends, every process that the command started is killed.
func Run(ctx context.Context, command *exec.Cmd) error {
	temporary, err := os.MkdirTemp(os.Getenv("GOTMPDIR"), "nauxflow-go-")
	if err != nil {
		return err
	}
	defer remove(temporary)
	// The linker and the C compiler know only TMPDIR, or on Windows, TMP.
	command.Env = append(slices.Clip(command.Env), "GOTMPDIR="+temporary, "TMPDIR="+temporary, "TMP="+temporary)
	endAsGroup(command, syscall.SIGKILL)
	if err := command.Run(); ctx.Err() == nil {
		return err
	}
	return ctx.Err()
}

// RunGently is like [Run], for a command whose processes clean up after themselves: they are asked to end.
func RunGently(command *exec.Cmd) error {
	endAsGroup(command, syscall.SIGTERM)
	return command.Run()
}

// remove tries a few times, since a process that has been killed may still finish making a file.
func remove(folder string) {
	for tries := 0; os.RemoveAll(folder) != nil && tries < 20; tries++ {
		time.Sleep(10 * time.Millisecond)
	}
}
