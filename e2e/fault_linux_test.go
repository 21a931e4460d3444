package e2e

import (
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestAFaultyStageIsAFailureAndNeverAVerdict(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	newProject(t).needConfinement()
	for mode, c := range map[string]struct{ cause, limits string }{
		"crash":         {cause: "panic: rogue"},
		"panic":         {cause: "rogue panics"},
		"exit":          {cause: "exit status 0"},
		"exit-at-start": {cause: "exit status 0"},
		"hang":          {"hangs", `idle = "300ms"`},
		"spin":          {"time limit of 3s", `time = "3s"`},
		"silent":        {"did not finish its handshake", `time = "3s"`},
		"stop":          {cause: "stopped itself"},
		"fork":          {cause: "fork"},
		"flood-stdout":  {cause: "floods its stdout"},
		"flood-stderr":  {cause: "floods its stderr"},
		"flood-by-grpc": {cause: "floods its stdout"},
		"long-line":     {cause: "floods its stdout"},
		"eat":           {"memory limit of 128 MiB", `memory = "128MiB"`},
		"eat-shared":    {"memory limit of 128 MiB", `memory = "128MiB"`},
		"not-grpc":      {cause: "connection"},

		"announce hello":                     {cause: "broke the handshake"},
		"announce 1|1|unix|socket|netrpc":    {cause: "broke the handshake"},
		"announce 1|1|unix|socket|grpc|AAAA": {cause: "broke the handshake"},
		"announce 1|7|unix|socket|grpc":      {cause: `version "7"`},
		"announce 1|1|unix|absent|grpc":      {cause: "no such file"},

		"raw missing":       {cause: "record is missing"},
		"raw extra":         {cause: "extra output bonus"},
		"raw short":         {cause: "8 bytes short"},
		"raw huge-message":  {cause: "larger than max"},
		"raw both":          {cause: "a refusal must be the only message"},
		"raw empty-refusal": {cause: "a refusal needs a diagnostic"},
		"raw endless":       {cause: "goes on past"},
		"raw endless-empty": {cause: "empty chunk"},
		"raw vast":          {cause: "output limit of 256 MiB"},
	} {
		t.Run(mode, func(t *testing.T) {
			p := newProject(t)
			limits := "\n  limits {\n" + c.limits + "\n}\n}"
			block := strings.Replace(p.swap("r0b", strings.Fields(mode)...), "\n}", limits, 1)
			p.write("p.hcl", block+p.read("p.hcl"))
			r, peak := p.measure(3, "run", "p.hcl")
			r.says("stage evaluate (r0b.evaluate)", c.cause, "the end of its stderr", "hint:")
			if mode != "panic" {
				r.says("rogue is in mode")
			}
			if peak > 512 {
				t.Errorf("a process took %d MB", peak)
			}
			p.publishedNothing()
			if left := testenv.Must(os.ReadDir(p.tmp))(t); p.stages() != nil || len(left) > 0 {
				t.Errorf("it left %q and %v", p.stages(), left)
			}
		})
	}
}

// listen counts the connections to a listener of the test's own.
func listen(t *testing.T, network, address string) (string, *atomic.Int32) {
	listener, count := testenv.Must(net.Listen(network, address))(t), new(atomic.Int32)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			count.Add(1)
			t.Cleanup(func() { _ = conn.Close() })
		}
	}()
	return listener.Addr().String(), count
}

func TestTheHostDialsOnlyTheStagesOwnSocket(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	short := testenv.Must(os.MkdirTemp("/tmp", "e2e"))(t)
	defer os.RemoveAll(short)
	p.tmp = short
	tcp, overTCP := listen(t, "tcp", "127.0.0.1:0")
	socket, overSocket := listen(t, "unix", filepath.Join(short, "other"))
	for _, args := range [][]string{
		{"announce", "1|1|tcp|" + tcp + "|grpc"}, {"announce", "1|1|unix|" + socket + "|grpc"},
		{"announce", "1|1|unix|../../other|grpc"}, {"announce", "1|1|unix|@other|grpc"}, {"announce-link", socket},
	} {
		p.write("p.hcl", p.swap("r0b", args...)+fmt.Sprintf(scaleSpec, 3))
		p.run(3, "run", "p.hcl", "--no-sandbox").says("stage evaluate", "announced the address")
	}
	if overTCP.Load()+overSocket.Load() > 0 {
		t.Error("the host connected")
	}
}

func TestAPluginThatCannotRunIsAFailure(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.run(3, "run", "p.hcl", "--plugin", "r0b=absent").says("stage evaluate", "no such file")
	p.run(3, "run", "p.hcl", "--plugin", "r0b=scale.nx").says("stage evaluate", "not an executable")
	for content, cause := range map[string]string{
		"no program": "exec format error", "#!/no/such/shell\n": "interpreter",
		"#!/bin/sh\necho oops >&2\nexit 7\n": "oops",
	} {
		_ = os.Chmod(p.write("script", content), 0o755)
		p.run(3, "run", "p.hcl", "--plugin", "r0b=script").says("stage evaluate", cause)
	}
	p.publishedNothing()

	// A validator is never taken from the working folder, even with that on PATH.
	p.run(0, "run", "p.hcl")
	p.copyBin(t.TempDir())
	_ = os.Rename(filepath.Join(p.bin, "nauxflow-r0d"), p.path("nauxflow-r0d"))
	cmd := p.command("verify", "out/s")
	cmd.Env = append(cmd.Env, "PATH=.:")
	p.finish(3, cmd).says("plugin r0d is not installed")
	cmd = p.command("verify", "out/s")
	cmd.Env = append(cmd.Env, "PATH="+testenv.Bin(t))
	p.finish(0, cmd)
}

func TestAFailureLeavesTheOlderResultAndCallsItStale(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.run(0, "run", "p.hcl")
	before := p.tree("out")
	p.write("p.hcl", p.swap("r0c", "crash")+fmt.Sprintf(scaleSpec, 4))
	p.run(3, "run", "p.hcl", "--no-sandbox").says("stale: out/s")
	s := p.report(3, "p.hcl", "--no-sandbox").Specializations[0]
	if s.Stale != "out/s" || s.Bundle != "" || s.Status != "failed" || !maps.Equal(before, p.tree("out")) {
		t.Errorf("got %+v", s)
	}
}
