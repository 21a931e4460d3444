package process

import (
	"errors"
	"net"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

func scratchParent() string { return os.TempDir() }

// dialSocket connects through a descriptor, so that a path of any length works and
// the plugin cannot put a link in the socket's place.
func dialSocket(path string) (net.Conn, error) {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFSOCK {
		return nil, errors.New("it is not a socket")
	}
	return net.Dial("unix", "/proc/self/fd/"+strconv.Itoa(fd))
}
