package text

import (
	"errors"
	"syscall"

	"github.com/nauxflow/nauxflow/diag"
)

// OutOfDescriptors reports whether err says that too many files are open. That is a fault
// of the machine, whichever file happened to be the one too many.
func OutOfDescriptors(err error) bool {
	return errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)
}

// TooManyOpenFiles reports what could not be done for want of a file descriptor.
func TooManyOpenFiles(what string) diag.Diagnostic {
	return diag.New("TooManyOpenFiles", "%s: too many open files", what).
		Try("raise the limit on open files, as with `ulimit -n 1024`, or lower --jobs")
}
