package sandbox

import (
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// privateCopy returns a sealed file in memory, which nobody can change.
func privateCopy(original *os.File, _ string) (*os.File, error) {
	const flags = unix.MFD_CLOEXEC | unix.MFD_ALLOW_SEALING
	const seals = unix.F_SEAL_WRITE | unix.F_SEAL_GROW | unix.F_SEAL_SHRINK | unix.F_SEAL_SEAL
	fd, err := unix.MemfdCreate("nauxflow-stage", flags|unix.MFD_EXEC)
	if errors.Is(err, unix.EINVAL) { // before Linux 6.3
		fd, err = unix.MemfdCreate("nauxflow-stage", flags)
	}
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	defer unix.Close(fd)
	for {
		sent, err := unix.Sendfile(fd, int(original.Fd()), nil, 1<<30)
		if err != nil && !errors.Is(err, unix.EINTR) {
			return nil, os.NewSyscallError("sendfile", err)
		}
		if sent == 0 {
			break
		}
	}
	if _, err := unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, seals); err != nil {
		return nil, os.NewSyscallError("sealing", err)
	}
	// A file that is open for writing cannot be run, so this opens it again for reading.
	return os.Open(fmt.Sprintf("/proc/self/fd/%d", fd))
}

// needsItsOwnPath reports whether a program looks for libraries relative to $ORIGIN, the
// folder that it is in. Java's launcher does.
func needsItsOwnPath(file *os.File) bool {
	program, err := elf.NewFile(file)
	if err != nil {
		return false // a script, or something that exec will refuse
	}
	for _, tag := range []elf.DynTag{elf.DT_RPATH, elf.DT_RUNPATH, elf.DT_NEEDED} {
		paths, _ := program.DynString(tag)
		for _, path := range paths {
			if strings.Contains(path, "$ORIGIN") || strings.Contains(path, "${ORIGIN}") {
				return true
			}
		}
	}
	return false
}

// sameVersion compares the time of the last change, which, unlike that of the last write,
// a file's owner cannot set.
func sameVersion(before, after os.FileInfo) bool {
	a, _ := before.Sys().(*syscall.Stat_t)
	b, _ := after.Sys().(*syscall.Stat_t)
	return os.SameFile(before, after) && a.Size == b.Size && a.Ctim == b.Ctim
}
