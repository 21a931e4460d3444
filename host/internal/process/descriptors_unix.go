//go:build unix

package process

import "syscall"

// descriptorLimit returns how many files this process may have open, up to a million.
func descriptorLimit() int {
	const plenty = 1 << 20
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return plenty
	}
	return int(min(limit.Cur, plenty))
}
