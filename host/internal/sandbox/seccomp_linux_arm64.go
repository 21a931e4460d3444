package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

var (
	harmlessHere, forks []uint32
	dups                = []uint32{unix.SYS_DUP3}
)
