package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// withSmallDisk runs a script that must succeed. Its folder "disk" is a file system of some size, which is mounted in
// a namespace of the script's own.
func (p *project) withSmallDisk(size, script string) result {
	p.Helper()
	testenv.Check(p, os.Mkdir(p.path("disk"), 0o755))
	private := func(script string) *exec.Cmd {
		cmd := exec.Command("sh", "-c", "mount -t tmpfs -o size="+size+" tmpfs disk || exit 77\n"+script)
		cmd.Dir = p.dir
		cmd.Env = append(os.Environ(), "PATH="+p.bin+":"+os.Getenv("PATH"), "NAUXFLOW_CACHE="+p.cache, "TMPDIR="+p.tmp)
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags: syscall.CLONE_NEWUSER, Unshareflags: syscall.CLONE_NEWNS,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		}
		return cmd
	}
	if err := private("").Run(); err != nil {
		p.Skipf("cannot mount a small disk: %v", err)
	}
	return p.finish(0, private(script))
}

func TestAFullDiskLeavesTheOldResult(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("new.hcl", fmt.Sprintf(scaleSpec, 4))
	p.withSmallDisk("48k", `
		nauxflow run p.hcl --out disk/out --no-cache || exit 10
		nauxflow run new.hcl --out disk/out; [ $? = 3 ] || exit 11
		[ "$(ls -A disk/out)" = s ] || exit 12
		nauxflow run p.hcl --json > /dev/full; [ $? = 3 ] || exit 13
		nauxflow verify disk/out/s --against p.hcl`).says("no space left on device", "stale: disk/out/s")
}

// The go command reports a full disk as it does a mistake in the source.
func TestAFullDiskIsNoFaultOfAGoSource(t *testing.T) {
	p := newModule(t)
	p.write("m.go", "package m\n\nimport _ \"fmt\"\n\nfunc Scale(k, x int64) int64 { return k * x }\n")
	p.write("nauxflow.hcl", goBlock("Scale", "k = 3"))
	p.withSmallDisk("600k", `
		GOTMPDIR= TMPDIR=$PWD/disk nauxflow generate nauxflow.hcl; [ $? = 3 ] || exit 10
		GOCACHE=$PWD/disk/cache nauxflow generate nauxflow.hcl; [ $? = 3 ] || exit 11
		GOCACHE=$PWD/disk/cache nauxflow scan; [ $? = 3 ] || exit 12`,
	).says("error[DiskFull]", "no space left on device", "make room")
}
