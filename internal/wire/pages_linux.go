package wire

import "golang.org/x/sys/unix"

// preferHugePages spares a large buffer a page fault for every 4 KiB written to it,
// which costs more than the bytes take to arrive. It is only advice.
func preferHugePages(b []byte) {
	if cap(b) >= 4<<20 { // Go starts a buffer of this size on a page
		_ = unix.Madvise(b[:cap(b)], unix.MADV_HUGEPAGE)
	}
}
