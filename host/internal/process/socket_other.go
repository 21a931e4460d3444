//go:build !linux

package process

import (
	"net"
	"os"
	"runtime"
)

// scratchParent leaves room for a socket, whose whole path macOS limits to 104 bytes.
func scratchParent() string {
	if runtime.GOOS == "windows" {
		return os.TempDir()
	}
	return "/tmp"
}

func dialSocket(path string) (net.Conn, error) { return net.Dial("unix", path) }
