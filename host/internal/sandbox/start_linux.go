package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"unsafe"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// Available returns the means of confinement, or why there are none.
func Available() ([]string, error) { return available() }

var available = sync.OnceValues(func() ([]string, error) {
	abi, err := landlock.LandlockGetABIVersion()
	if err != nil {
		return nil, fmt.Errorf("this kernel has no Landlock (%w)", err)
	}
	if auditArch == 0 {
		return nil, errors.New("there is no seccomp filter for this processor")
	}
	action := uint32(unix.SECCOMP_RET_KILL_PROCESS)
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_GET_ACTION_AVAIL, 0, uintptr(unsafe.Pointer(&action)))
	if errno != 0 {
		return nil, fmt.Errorf("this kernel has no seccomp (%w)", errno)
	}
	return []string{"landlock " + strconv.Itoa(abi), "seccomp"}, nil
})

// Limits returns the limits that are enforced here.
func Limits() []string { return []string{"memory", "time", "idle", "output"} }

// start runs this very program as the launcher, which becomes the image.
//
// Two things end the process when the host dies. One is the parent-death signal. A
// process can shed that by calling exec from a second thread, and its children never
// have it, so there is also the lifeline: a socket whose other end only the host
// holds, set to send SIGKILL to the process's group when that end closes.
func (p *Process) start(i *Image, spec Spec) error {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "lifeline"), os.NewFile(uintptr(pair[1]), "lifeline")
	defer theirs.Close()
	p.cut = func() { _ = ours.Close() }

	limits, _ := json.Marshal(Spec{Memory: spec.Memory, FileSize: spec.FileSize, Confined: spec.Confined})
	read := spec.Read
	if i.inPlace != nil {
		read = append(slices.Clone(read), imagePath)
	}
	p.cmd.Path = "/proc/self/exe"
	p.cmd.Args = slices.Concat([]string{launcherName, string(limits)}, read, []string{"", i.name}, spec.Args)
	p.cmd.ExtraFiles = []*os.File{imageFD - 3: i.file, lifelineFD - 3: theirs}
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	if err = p.cmd.Start(); err != nil {
		p.cut()
	}
	return err
}

// Ending says how a process that is done ended.
func (p *Process) Ending() string {
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		switch status.Signal() {
		case syscall.SIGSYS:
			return "tried to start another process (fork), or stopped itself: a stage may do neither"
		case syscall.SIGXFSZ:
			return "wrote a file larger than its output limit"
		}
	}
	return "ended with " + p.cmd.ProcessState.String()
}
