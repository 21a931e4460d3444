//go:build unix

package memo

import (
	"io/fs"
	"os"
	"syscall"
)

// isPrivate reports whether a file is this user's, and no one else may read or write it.
func isPrivate(info fs.FileInfo) bool {
	const groupAndOthers = 0o077
	return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() && info.Mode().Perm()&groupAndOthers == 0
}
