package servers

import (
	"os/exec"
	"syscall"
)

// endWithParent keeps a server from outliving a test that panics or times out.
func endWithParent(server *exec.Cmd) {
	server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
