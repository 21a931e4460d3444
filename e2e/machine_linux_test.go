package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// dawdler returns the id of the stage that is taking its time, or 0.
func (p *project) dawdler() int {
	paths, _ := filepath.Glob("/proc/[0-9]*")
	for _, path := range paths {
		cwd, _ := os.Readlink(path + "/cwd")
		if !strings.HasPrefix(cwd, p.tmp+"/") {
			continue
		}
		if _, err := os.Stat(filepath.Join(cwd, "dawdling")); err == nil {
			return testenv.Must(strconv.Atoi(filepath.Base(path)))(p)
		}
	}
	return 0
}

func TestTimeThatARunDidNotGetCountsAgainstNoLimit(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("pauses for seconds")
	}
	for name, c := range map[string]struct {
		mode        string
		host, stage bool
	}{
		"the host, in a handshake": {mode: "slow-start", host: true},
		"a stage, in a handshake":  {mode: "slow-start", stage: true},
		"a stage, at work":         {mode: "slow", stage: true},
		"both, at work":            {mode: "slow", host: true, stage: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.write("p.hcl", p.swap("r0b", c.mode)+p.read("p.hcl"))
			var output bytes.Buffer
			cmd := p.command("run", "p.hcl", "--max-time", "2s", "--max-idle", "1s")
			cmd.Stdout, cmd.Stderr = &output, &output
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			var stage int
			p.await("a stage dawdled", func() bool {
				stage = p.dawdler()
				return stage != 0
			})
			signal := func(s syscall.Signal) {
				if c.host {
					_ = cmd.Process.Signal(s)
				}
				if c.stage {
					_ = syscall.Kill(stage, s)
				}
			}
			signal(syscall.SIGSTOP)
			time.Sleep(2500 * time.Millisecond)
			signal(syscall.SIGCONT)
			if err := cmd.Wait(); err != nil {
				t.Errorf("%v\n%s", err, &output)
			}
		})
	}
}

func TestARunFitsTheLimitOnOpenFiles(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("p.hcl", `specialization "s" {
		for_each = { for k in range(8) : k => k }
		source   = "scale.nx"
		static   = { k = each.value }
	}`)
	limit := func(files int) {
		p.through = []string{"sh", "-c", fmt.Sprintf(`ulimit -n %d && exec "$@"`, files), "sh"}
	}
	for _, files := range []int{40, 100} {
		limit(files)
		p.run(0, "run", "p.hcl", "--jobs", "64", "--no-cache")
	}
	for files := 12; files <= 18; files += 2 {
		limit(files)
		r := p.run(3, "run", "p.hcl", "--no-cache")
		r.says("TooManyOpenFiles", "ulimit -n")
		if strings.Contains(r.stderr, "chmod") {
			t.Errorf("with %d files, the plugin is blamed:\n%s", files, r.stderr)
		}
	}
}

func TestARefusedCopyIsNotAMissingPlugin(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.through = []string{rogue(t), "without-memfd"}
	p.run(3, "run", "p.hcl").says("error[PluginNotCopied]", "memfd_create: function not implemented")
}

func TestAHiddenFileIsBlamedOnConfinement(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.needConfinement()
	library := p.write("lib/common.sh", "echo found it >&2\n")
	_ = os.Chmod(p.write("script", "#!/bin/sh\n. "+library+"\n"), 0o755)
	p.run(3, "run", "p.hcl", "--plugin", "r0b=script").says("add that path to read in its plugin block")

	p.write("p.hcl", "plugin \"r0b\" { read = [\"lib\"] }\n"+p.read("p.hcl"))
	p.run(3, "run", "p.hcl", "--plugin", "r0b=script").says("found it")
}
