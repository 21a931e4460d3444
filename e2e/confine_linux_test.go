package e2e

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestEachForbiddenActionWorksOnlyWithoutConfinement(t *testing.T) {
	t.Parallel()
	newProject(t).needConfinement()
	t.Run("as this user", func(t *testing.T) { forbidden(t, nil) })
	if os.Getuid() == 0 {
		t.Run("as an ordinary user", func(t *testing.T) { forbidden(t, &syscall.Credential{Uid: 65534, Gid: 65534}) })
	}
}

func forbidden(t *testing.T, user *syscall.Credential) {
	p := newProject(t)
	p.dir = testenv.Must(os.MkdirTemp("/tmp", "e2e"))(t) // where any user can reach, and a socket's path is short
	defer os.RemoveAll(p.dir)
	p.tmp, p.cache = p.dir, p.path("cache")
	p.copyBin(p.dir)
	copyExecutable(t, rogue(t), p.path("rogue"))
	as := func(cmd *exec.Cmd) *exec.Cmd {
		secret := testenv.Must(os.Open(p.path("secret")))(t)
		t.Cleanup(func() { _ = secret.Close() })
		cmd.Dir = p.dir
		cmd.Env = append(cmd.Env, "API_KEY=secret")
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: user}
		cmd.ExtraFiles = []*os.File{40 - 3: secret}
		return cmd
	}
	reset := func() {
		for _, name := range []string{"secret", "victim", "allowed/file"} {
			p.write(name, "secret")
		}
		_ = os.Remove(p.path("victim.link"))
		if user != nil {
			_ = filepath.WalkDir(p.dir, func(path string, _ os.DirEntry, _ error) error {
				return os.Lchown(path, int(user.Uid), int(user.Gid))
			})
		}
	}
	tcp, _ := listen(t, "tcp", "127.0.0.1:0")
	socket, _ := listen(t, "unix", p.path("socket"))
	abstract, _ := listen(t, "unix", "@"+p.dir)
	udp := testenv.Must(net.ListenPacket("udp", "127.0.0.1:0"))(t)
	datagrams := testenv.Must(net.ListenPacket("unixgram", p.path("datagrams")))(t)
	defer udp.Close()
	defer datagrams.Close()
	reset()
	sibling := as(exec.Command(p.path("rogue"), "traceable"))
	ready := testenv.Must(sibling.StdoutPipe())(t)
	if err := sibling.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = sibling.Process.Kill(), sibling.Wait() }()
	_, _ = bufio.NewReader(ready).ReadString('\n')
	pid := fmt.Sprint(sibling.Process.Pid)

	allowed := []string{
		"read " + p.path("allowed/file"), "list " + p.path("allowed"), "read /bin/sh", "write scratch", "read scratch",
		"remove scratch",
	}
	inherited := []string{"env API_KEY", "descriptor 40"}
	actions := slices.Concat(allowed, inherited, []string{
		"read " + p.path("secret"), "list " + p.dir, "list ..", "write " + p.path("new"),
		"write " + p.path("allowed/file"),
		"write " + p.path("victim"), "truncate " + p.path("victim"), "chmod " + p.path("victim"),
		"link " + p.path("victim"), "remove " + p.path("victim"),
		"tcp " + tcp, "udp " + udp.LocalAddr().String(), "unix " + socket, "unix " + abstract,
		"unixgram " + p.path("datagrams"), "listen 127.0.0.1:0",
		"signal " + pid, "limit " + pid, "environ " + pid, "trace " + pid,
	})
	p.write("scale.nx", scaleSource)
	p.write("p.hcl", withPipeline("probe")+fmt.Sprintf(`
		plugin "rogue" {
			path = "./rogue"
			read = ["allowed"]
		}
		pipeline "probe" {
			stage "probe" {
				run    = "rogue.probe"
				inputs = { actions = %q }
			}
			publish = { results = stage.probe.results }
		}`, strings.Join(actions, "\n")))
	expect := func(how, results string, works func(action string) bool) {
		for _, action := range actions {
			if !strings.Contains(results, action+": ") ||
				strings.Contains(results, action+": <nil>\n") != works(action) {
				t.Errorf("%s, %q should work: %v\n%s", how, action, works(action), results)
			}
		}
		reset()
	}
	reset()
	expect("on its own", p.finish(0, as(exec.Command(p.path("rogue"), "probe", strings.Join(actions, "\n")))).stdout,
		func(string) bool { return true })
	p.finish(0, as(p.command("run", "p.hcl", "--no-cache", "--no-sandbox"))).says("NOT confined")
	expect("with --no-sandbox", p.read("out/s/results"), func(action string) bool {
		return !slices.Contains(inherited, action)
	})
	p.finish(0, as(p.command("run", "p.hcl", "--no-cache"))).says("confined by landlock")
	expect("confined", p.read("out/s/results"), func(action string) bool { return slices.Contains(allowed, action) })
}

func TestWithoutConfinementOnlyStockStagesRun(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.through = []string{rogue(t), "without-landlock"}
	p.run(0, "run", "p.hcl").says("the stock stages run without confinement", "NOT confined")
	p.run(3, "run", "p.hcl", "--plugin", "r0b="+rogue(t)).says("cannot be confined", "--no-sandbox")
	p.run(0, "run", "p.hcl", "--plugin", "r0b="+rogue(t), "--no-sandbox")
}

func TestVerifyHasLimitsToo(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.run(0, "run", testenv.Path("testdata", "vectors", "bench", "loop", "pipeline.hcl"))
	p.run(3, "verify", "out/loop", "--max-memory", "1MiB").says("r0d.validate", "memory limit")
	p.run(3, "verify", "out/loop", "--max-time", "1ms").says("r0d.validate", "1ms")
	p.run(1, "verify", "out/loop", "--max-output", "100").says("BundleTooLarge")
}
