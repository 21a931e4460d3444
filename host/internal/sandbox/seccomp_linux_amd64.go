package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// This processor also has the older forms of some calls. arm64 has only the newer forms,
// so each of those must be allowed too, which a test checks.
var (
	harmlessHere = []uint32{
		unix.SYS_ARCH_PRCTL, unix.SYS_OPEN, unix.SYS_STAT, unix.SYS_LSTAT, unix.SYS_ACCESS, unix.SYS_READLINK,
		unix.SYS_MKDIR, unix.SYS_RMDIR, unix.SYS_UNLINK, unix.SYS_RENAME,
		unix.SYS_PIPE, unix.SYS_POLL, unix.SYS_SELECT, unix.SYS_EPOLL_WAIT, unix.SYS_EPOLL_CREATE,
		unix.SYS_TIME, unix.SYS_PAUSE, unix.SYS_GETPGRP,
	}
	forks = []uint32{unix.SYS_FORK, unix.SYS_VFORK}
	dups  = []uint32{unix.SYS_DUP2, unix.SYS_DUP3}
)
