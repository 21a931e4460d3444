//go:build !linux

package sandbox

import (
	"errors"
	"io"
	"os"
	"runtime"
)

// Available returns the means of confinement, or why there are none.
func Available() ([]string, error) {
	return nil, errors.New("there is no confinement on " + runtime.GOOS)
}

// Limits returns the limits that are enforced here.
func Limits() []string { return []string{"time", "output"} }

// needsItsOwnPath is false here: only on Linux does a program run in place.
func needsItsOwnPath(*os.File) bool { return false }

func sameVersion(_, _ os.FileInfo) bool { return true }

func privateCopy(original *os.File, dir string) (*os.File, error) {
	file, err := os.CreateTemp(dir, "plugin-*.exe")
	if err != nil {
		return nil, err
	}
	_, err = io.Copy(file, original)
	if err := errors.Join(err, file.Chmod(0o700), file.Close()); err != nil {
		return nil, err
	}
	return os.Open(file.Name())
}

func (p *Process) start(i *Image, spec Spec) error {
	p.cmd.Path = i.file.Name()
	p.cmd.Args = append([]string{i.name}, spec.Args...)
	p.cut = func() {}
	if root := os.Getenv("SystemRoot"); root != "" {
		p.cmd.Env = append(p.cmd.Env, "SystemRoot="+root) // Windows has no sockets without it
	}
	return p.cmd.Start()
}

// Ending says how a process that is done ended.
func (p *Process) Ending() string { return "ended with " + p.cmd.ProcessState.String() }

// Usage is not known here.
func (*Process) Usage() (Usage, bool) { return Usage{}, false }

// Runnable is not known here.
func (*Process) Runnable() bool { return false }
