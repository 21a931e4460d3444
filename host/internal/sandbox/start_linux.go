package sandbox

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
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
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_GET_ACTION_AVAIL, 0, uintptr(unsafe.Pointer(&action))); errno != 0 {
		return nil, fmt.Errorf("this kernel has no seccomp (%w)", errno)
	}
	return []string{"landlock " + strconv.Itoa(abi), "seccomp"}, nil
})

// Limits returns the limits that are enforced here.
func Limits() []string { return []string{"memory", "time", "idle", "output"} }

// privateCopy returns a sealed file in memory, which nobody can change.
func privateCopy(original *os.File, _ string) (*os.File, error) {
	const flags = unix.MFD_CLOEXEC | unix.MFD_ALLOW_SEALING
	fd, err := unix.MemfdCreate("nauxflow-stage", flags|unix.MFD_EXEC)
	if errors.Is(err, unix.EINVAL) { // before Linux 6.3
		fd, err = unix.MemfdCreate("nauxflow-stage", flags)
	}
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(fd), original.Name())
	defer file.Close()
	for sent := 1; sent != 0; {
		if sent, err = unix.Sendfile(fd, int(original.Fd()), nil, 1<<30); err != nil && !errors.Is(err, unix.EINTR) {
			return nil, err
		}
	}
	if _, err := unix.FcntlInt(file.Fd(), unix.F_ADD_SEALS, unix.F_SEAL_WRITE|unix.F_SEAL_GROW|unix.F_SEAL_SHRINK|unix.F_SEAL_SEAL); err != nil {
		return nil, err
	}
	return os.Open(fmt.Sprintf("/proc/self/fd/%d", fd))
}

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
	p.cmd.Path = "/proc/self/exe"
	p.cmd.Args = append(append([]string{launcherName, string(limits)}, spec.Read...), "", i.name)
	p.cmd.Args = append(p.cmd.Args, spec.Args...)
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
			return "tried to start another process (fork), which a stage may not do"
		case syscall.SIGXFSZ:
			return "wrote a file larger than its output limit"
		}
	}
	return "ended with " + p.cmd.ProcessState.String()
}

// Usage reads the process's state from /proc.
func (p *Process) Usage() (Usage, bool) {
	const state, userTime, systemTime, resident = 0, 11, 12, 21 // counted from after the name
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.cmd.Process.Pid))
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= resident {
		return Usage{}, false
	}
	number := func(i int) uint64 {
		n, _ := strconv.ParseUint(string(fields[i]), 10, 64)
		return n
	}
	return Usage{Stopped: fields[state][0] == 'T', Ticks: number(userTime) + number(systemTime), Memory: number(resident) * uint64(os.Getpagesize())}, true
}
