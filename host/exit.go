package host

import (
	"errors"
	"syscall"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/problem"
	"github.com/nauxflow/nauxflow/host/internal/text"
)

// exitCode is the one place that knows the exit codes. docs/commands.md lists them.
func exitCode(class problem.Class) int {
	switch class {
	case problem.None:
		return 0
	case problem.Refused:
		return 1
	case problem.Invalid:
		return 2
	default:
		return 3
	}
}

// errReported stands for diagnostics that a command has printed itself.
var errReported = errors.New("reported")

// reported returns the error that ends a command which has printed its own diagnostics.
func reported(class problem.Class) error {
	if class == problem.None {
		return nil
	}
	return class.Wrap(errReported)
}

// Finish prints a command's error, if any, and returns its exit code.
func (h *Host) Finish(err error) int {
	code := exitCode(problem.ClassOf(err))
	readerLeft := errors.Is(err, syscall.EPIPE) // as after `| head`, which is no news to the user
	if err == nil || errors.Is(err, errReported) || readerLeft {
		return code
	}
	text.NewPrinter(h.Stderr).Diagnostics("", problem.Diagnostics(err))
	if h.JSON {
		_ = h.printJSON(struct { // the exit code is all that is left to report with
			ExitCode    int       `json:"exit_code"`
			Diagnostics diag.List `json:"diagnostics"`
		}{code, problem.Diagnostics(err)})
	}
	return code
}

// UsageError marks an error in a command line.
func UsageError(err error) error { return problem.Invalid.Wrap(err) }
