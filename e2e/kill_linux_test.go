package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestRunsKilledAtRandomMomentsLeaveNothingWrong(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	p, random := newProject(t), rand.New(rand.NewPCG(1, 2))
	// Each run asks for one of three results, so that it has an old one to replace.
	const results = 3
	var whole [results]map[string]string
	for k := range results {
		p.write(fmt.Sprintf("%d.hcl", k), fmt.Sprintf(scaleSpec, k))
		p.run(0, "run", fmt.Sprintf("%d.hcl", k), "--no-cache")
		whole[k] = p.tree("out/s")
	}
	// span follows how long a run takes, so that the kills fall all through one.
	span, killed, replaced := 100*time.Millisecond, 0, 0
	for i := 0; killed < 200; i++ {
		if i%7 == 0 {
			p.run(0, "cache", "prune")
		}
		before, cmd := p.tree("out/s"), p.command("run", fmt.Sprintf("%d.hcl", i%results))
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		signal := []os.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGINT}[random.IntN(3)]
		timer := time.AfterFunc(time.Duration(random.Float64()*float64(span)), func() {
			_ = cmd.Process.Signal(signal)
		})
		err := cmd.Wait()
		if err == nil {
			span = span * 8 / 10
		} else {
			killed++
			span = span * 105 / 100
		}
		if err != nil && cmd.ProcessState.Exited() && cmd.ProcessState.ExitCode() != 3 {
			t.Fatalf("run %d, on %v: %v", i, signal, err)
		}
		timer.Stop()
		p.leftNoProcess()
		after := p.tree("out/s")
		if !maps.Equal(after, before) {
			replaced++
			if !maps.Equal(after, whole[i%results]) {
				t.Fatalf("run %d left neither the old result nor the new", i)
			}
		}
	}
	t.Logf("%d runs were killed, and %d replaced the result", killed, replaced)
	for k := range results {
		for _, stage := range p.report(0, fmt.Sprintf("%d.hcl", k)).Specializations[0].Stages {
			if stage.Status != "ran" && stage.Status != "cached" || !maps.Equal(p.tree("out/s"), whole[k]) {
				t.Errorf("afterwards, result %d is different", k)
			}
		}
	}
	if len(p.tree("out")) != len(whole[0]) {
		t.Errorf("a whole run did not clear up: %v", slices.Collect(maps.Keys(p.tree("out"))))
	}
}

func TestAStageDoesNotOutliveTheHost(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	newProject(t).needConfinement()
	for _, c := range []struct {
		mode, marker string
		signal       syscall.Signal
		flags        []string
	}{
		{"escape", "escaped", syscall.SIGKILL, nil},
		{"escape", "escaped", syscall.SIGINT, nil},
		{"fork", "/bin/sleep", syscall.SIGKILL, []string{"--no-sandbox"}},
	} {
		p := newProject(t)
		p.write("p.hcl", p.swap("r0b", c.mode)+p.read("p.hcl"))
		cmd := p.command(append([]string{"run", "p.hcl"}, c.flags...)...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		p.await("the stage misbehaved", func() bool {
			return strings.Contains(strings.Join(p.stages(), " "), c.marker)
		})
		_, _ = cmd.Process.Signal(c.signal), cmd.Wait()
		p.leftNoProcess()
		p.publishedNothing()
	}
}
