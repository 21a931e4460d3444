package sandbox

import (
	"encoding/binary"
	"slices"
	"testing"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

const ownPID = 1234

// allows runs the filter on a call. Go's machine for filters reads big-endian words.
func allows(t *testing.T, call uint32, args ...uint32) bool {
	data := make([]byte, 64)
	binary.BigEndian.PutUint32(data, call)
	binary.BigEndian.PutUint32(data[4:], auditArch)
	for i, arg := range args {
		binary.BigEndian.PutUint32(data[16+8*i:], arg)
	}
	machine := testenv.Must(bpf.NewVM(filter(ownPID)))(t)
	return testenv.Must(machine.Run(data))(t) == unix.SECCOMP_RET_ALLOW
}

// The rules that both processors share must allow all that arm64 uses in place of amd64's own calls.
func TestArm64CanDoWhateverAmd64Can(t *testing.T) {
	onArm64 := map[uint32][]uint32{
		unix.SYS_ARCH_PRCTL:   nil, // arm64 sets its thread pointer with no call
		unix.SYS_OPEN:         {unix.SYS_OPENAT},
		unix.SYS_STAT:         {unix.SYS_NEWFSTATAT, unix.SYS_STATX},
		unix.SYS_LSTAT:        {unix.SYS_NEWFSTATAT, unix.SYS_STATX},
		unix.SYS_ACCESS:       {unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2},
		unix.SYS_READLINK:     {unix.SYS_READLINKAT},
		unix.SYS_MKDIR:        {unix.SYS_MKDIRAT},
		unix.SYS_RMDIR:        {unix.SYS_UNLINKAT},
		unix.SYS_UNLINK:       {unix.SYS_UNLINKAT},
		unix.SYS_RENAME:       {unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2},
		unix.SYS_PIPE:         {unix.SYS_PIPE2},
		unix.SYS_POLL:         {unix.SYS_PPOLL},
		unix.SYS_SELECT:       {unix.SYS_PSELECT6},
		unix.SYS_EPOLL_WAIT:   {unix.SYS_EPOLL_PWAIT},
		unix.SYS_EPOLL_CREATE: {unix.SYS_EPOLL_CREATE1},
		unix.SYS_TIME:         {unix.SYS_CLOCK_GETTIME},
		unix.SYS_PAUSE:        {unix.SYS_PPOLL, unix.SYS_RT_SIGSUSPEND},
		unix.SYS_GETPGRP:      {unix.SYS_GETPGID},
	}
	for _, call := range harmlessHere {
		replacements, listed := onArm64[call]
		if !listed {
			t.Errorf("say what arm64 uses in place of call %d", call)
		}
		for _, replacement := range replacements {
			if slices.Contains(harmlessHere, replacement) || !allows(t, replacement) {
				t.Errorf("call %d is allowed, but on arm64 its replacement %d is not", call, replacement)
			}
		}
	}
}

func TestCallsThatNameAProcessMayNameOnlyThisOne(t *testing.T) {
	const stop, interrupt = uint32(unix.SIGSTOP), uint32(unix.SIGINT)
	for _, c := range []struct {
		call    uint32
		args    []uint32
		allowed bool
	}{
		{unix.SYS_GETPGID, []uint32{ownPID}, true},
		{unix.SYS_GETPGID, []uint32{1}, false},
		{unix.SYS_KILL, []uint32{ownPID, interrupt}, true},
		{unix.SYS_KILL, []uint32{1, interrupt}, false},
		{unix.SYS_KILL, []uint32{ownPID, stop}, false},
		{unix.SYS_TKILL, []uint32{ownPID, stop}, false},
		{unix.SYS_TGKILL, []uint32{ownPID, stop, interrupt}, true},
		{unix.SYS_TGKILL, []uint32{ownPID, ownPID, stop}, false},
		{unix.SYS_TGKILL, []uint32{1, 1, interrupt}, false},
	} {
		if allows(t, c.call, c.args...) != c.allowed {
			t.Errorf("call %d with %v should be allowed: %v", c.call, c.args, c.allowed)
		}
	}
}
