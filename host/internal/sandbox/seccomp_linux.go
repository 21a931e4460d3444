//go:build linux && (amd64 || arm64)

package sandbox

import (
	"os"
	"slices"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// harmless lists the calls that reach only this process, or files that Landlock
// guards. Any call not named in this file fails with ENOSYS.
var harmless = []uint32{
	// Descriptors.
	unix.SYS_READ, unix.SYS_WRITE, unix.SYS_FUTEX,
	unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_CREATE1,
	unix.SYS_READV, unix.SYS_WRITEV, unix.SYS_PREAD64, unix.SYS_PWRITE64, unix.SYS_PREADV, unix.SYS_PWRITEV,
	unix.SYS_LSEEK, unix.SYS_PPOLL, unix.SYS_PSELECT6, unix.SYS_EVENTFD2, unix.SYS_PIPE2,
	unix.SYS_TIMERFD_CREATE, unix.SYS_TIMERFD_SETTIME,

	// Files.
	unix.SYS_OPENAT, unix.SYS_FSTAT, unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2,
	unix.SYS_READLINKAT, unix.SYS_GETDENTS64, unix.SYS_GETCWD, unix.SYS_CHDIR, unix.SYS_FCHDIR,
	unix.SYS_MKDIRAT, unix.SYS_UNLINKAT, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2,
	unix.SYS_FTRUNCATE, unix.SYS_FSYNC, unix.SYS_FDATASYNC, unix.SYS_UMASK,

	// Memory.
	unix.SYS_BRK, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE, unix.SYS_MINCORE,
	unix.SYS_MEMBARRIER,

	// Signals, time and threads.
	unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_RT_SIGSUSPEND,
	unix.SYS_RT_SIGTIMEDWAIT, unix.SYS_SIGALTSTACK, unix.SYS_RESTART_SYSCALL,
	unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_CLOCK_GETTIME, unix.SYS_CLOCK_GETRES, unix.SYS_GETTIMEOFDAY,
	unix.SYS_SCHED_YIELD, unix.SYS_SCHED_GETAFFINITY, unix.SYS_SET_TID_ADDRESS, unix.SYS_SET_ROBUST_LIST, unix.SYS_RSEQ,

	// The process itself.
	unix.SYS_GETPID, unix.SYS_GETPPID, unix.SYS_GETTID,
	unix.SYS_GETUID, unix.SYS_GETEUID, unix.SYS_GETGID, unix.SYS_GETEGID,
	unix.SYS_GETRLIMIT, unix.SYS_GETRUSAGE, unix.SYS_UNAME, unix.SYS_SYSINFO, unix.SYS_GETRANDOM,
	unix.SYS_EXECVE, unix.SYS_WAIT4, unix.SYS_EXIT, unix.SYS_EXIT_GROUP,

	// A stage listens on a Unix socket and never connects.
	unix.SYS_BIND, unix.SYS_LISTEN, unix.SYS_ACCEPT, unix.SYS_ACCEPT4, unix.SYS_SHUTDOWN,
	unix.SYS_GETSOCKNAME, unix.SYS_GETPEERNAME, unix.SYS_GETSOCKOPT, unix.SYS_SETSOCKOPT,
	unix.SYS_SENDTO, unix.SYS_RECVFROM, unix.SYS_SENDMSG, unix.SYS_RECVMSG,
}

// A rule is a piece of filter. It returns, or else falls through to the next.
type rule []bpf.Instruction

var (
	allow = rule{bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}}
	deny  = rule{bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)}}
	kill  = rule{bpf.RetConstant{Val: unix.SECCOMP_RET_KILL_PROCESS}}
)

// when applies a rule if the word last loaded is one of some values.
func when(then rule, values ...uint32) (r rule) {
	if len(values) == 0 {
		return nil
	}
	for i, v := range values {
		jump := bpf.JumpIf{Cond: bpf.JumpEqual, Val: v, SkipTrue: uint8(len(values) - 1 - i)}
		if i == len(values)-1 {
			jump.SkipFalse = uint8(len(then))
		}
		r = append(r, jump)
	}
	return append(r, then...)
}

// argument chooses by some of the low 32 bits of an argument, which are all that the
// kernel reads of those tested here.
func argument(index, mask uint32, then, otherwise rule, values ...uint32) rule {
	load := rule{bpf.LoadAbsolute{Off: 16 + 8*index, Size: 4}, bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: mask}}
	return slices.Concat(load, when(then, values...), otherwise)
}

// filter returns the whole filter for the process with some id.
func filter(pid uint32) rule {
	const (
		all        = 1<<32 - 1
		socketType = 0xf
		shared     = unix.MAP_SHARED | unix.MAP_ANONYMOUS

		fionread, fionbio, fioclex = 0x541b, 0x5421, 0x5451
	)
	// only allows a call if an argument is one of some values.
	only := func(index uint32, values ...uint32) rule { return argument(index, all, allow, deny, values...) }
	sparingLifeline := func(index uint32, otherwise rule) rule {
		return argument(index, all, deny, otherwise, lifelineFD)
	}
	// A stage may signal only itself. It may not stop itself, so a stopped one was paused from outside.
	signal := func(index uint32) rule {
		return argument(0, all, argument(index, all, kill, allow, uint32(unix.SIGSTOP)), deny, pid)
	}
	// A datagram socket could send to another without connecting.
	unixStream := argument(0, all, argument(1, socketType, allow, deny, unix.SOCK_STREAM), deny, unix.AF_UNIX)
	fileControls := only(1, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL, unix.F_SETFL, unix.F_DUPFD, unix.F_DUPFD_CLOEXEC)
	loadProcessor, loadCall := bpf.LoadAbsolute{Off: 4, Size: 4}, bpf.LoadAbsolute{Off: 0, Size: 4}
	return slices.Concat(
		rule{loadProcessor, bpf.JumpIf{Cond: bpf.JumpEqual, Val: auditArch, SkipTrue: 1}}, kill,
		rule{loadCall},
		when(allow, slices.Concat(harmless, harmlessHere)...),
		when(kill, forks...),
		when(argument(0, unix.CLONE_THREAD, allow, kill, unix.CLONE_THREAD), unix.SYS_CLONE),
		// Shared anonymous memory would escape the limit.
		when(argument(3, shared, deny, allow, shared), unix.SYS_MMAP),
		when(unixStream, unix.SYS_SOCKET, unix.SYS_SOCKETPAIR),
		when(signal(1), unix.SYS_KILL, unix.SYS_TKILL),
		when(signal(2), unix.SYS_TGKILL),
		when(only(0, 0), unix.SYS_PRLIMIT64),
		when(only(0, 0, pid), unix.SYS_GETPGID),
		when(only(0, unix.PR_SET_NAME, unix.PR_GET_NAME, unix.PR_SET_VMA), unix.SYS_PRCTL),
		when(sparingLifeline(0, allow), unix.SYS_CLOSE),
		// A copy of the lifeline could be used to disarm it.
		when(sparingLifeline(0, sparingLifeline(1, allow)), dups...),
		when(sparingLifeline(0, allow), unix.SYS_DUP),
		when(sparingLifeline(0, fileControls), unix.SYS_FCNTL),
		when(sparingLifeline(0, only(1, unix.TCGETS, fionread, fionbio, fioclex)), unix.SYS_IOCTL),
		rule{bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)}},
	)
}

// restrictCalls filters this thread, which is the one that exec keeps.
func restrictCalls() error {
	raw, err := bpf.Assemble(filter(uint32(os.Getpid())))
	if err != nil {
		return err
	}
	program := unix.SockFprog{Len: uint16(len(raw)), Filter: (*unix.SockFilter)(unsafe.Pointer(&raw[0]))}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	return nil
}
