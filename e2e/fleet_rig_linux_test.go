package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nauxflow/nauxflow/internal/test/servers"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// A rig is a submitter's project, with a queue and a store of its own on the shared servers.
type rig struct {
	*project
	fleetTools
	queue, store string
	// storeFolder has the store's objects as files, whichever kind of store it is.
	storeFolder string
}

// fleetTools are what all rigs share: the servers, and the paths of nauxflow-fleet and of the stand-in worker.
type fleetTools struct {
	servers        *servers.Servers
	relay, standin string
}

// newRig makes a rig whose store is of the kind "folder" or "s3".
func newRig(t *testing.T, tools fleetTools, kind string) *rig {
	r := &rig{fleetTools: tools, queue: "queue-" + rand.Text(), storeFolder: t.TempDir()}
	r.store = r.storeFolder
	if kind == "s3" {
		r.store = "s3://" + servers.Bucket + "/" + r.queue
		r.storeFolder = filepath.Join(r.servers.BucketFolder, r.queue)
	}
	r.project = r.machine(t)
	return r
}

// machine returns an empty project that reaches the servers, with some settings changed.
func (r *rig) machine(t *testing.T, settings ...string) *project {
	p := newProject(t)
	p.through = slices.Concat([]string{"env", "PATH=" + filepath.Dir(r.relay)}, r.servers.Environment(), settings)
	return p
}

// declareTenants writes fleet.hcl, with a specialization for each tenant. If refused is set, one more has a budget
// that it cannot keep.
func (r *rig) declareTenants(count int, pipeline string, refused bool) {
	values := map[string]int{}
	for i := range count {
		values[fmt.Sprint("t", i)] = i + 2
	}
	r.write("tenants.json", string(testenv.Must(json.Marshal(values))(r)))
	file := fmt.Sprintf(`specialization "s" {
		for_each = jsondecode(file("tenants.json"))
		source   = "scale.nx"
		static   = { k = each.value }
		pipeline = %q
	}
	`, pipeline)
	if refused {
		file += `specialization "refused" {
			source = "scale.nx"
			static = { k = 1 }
			budget { max_residual_nodes = 1 }
		}
		`
	}
	r.write("fleet.hcl", file)
}

// onFleet returns the arguments that run a file on the rig's fleet.
func (r *rig) onFleet(file string, more ...string) []string {
	return append([]string{"run", file, "--fleet", r.queue, "--store", r.store}, more...)
}

// A background process logs to a file, and is killed when the test ends.
type background struct {
	*project
	process *exec.Cmd
	logName string
}

func (p *project) background(process *exec.Cmd) *background {
	b := &background{project: p, process: process, logName: "log-" + rand.Text()}
	log := testenv.Must(os.Create(p.path(b.logName)))(p)
	defer log.Close()
	process.Stdout, process.Stderr = log, log
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if err := process.Start(); err != nil {
		p.Fatal(err)
	}
	p.Cleanup(b.kill)
	return b
}

func (b *background) kill() {
	_ = b.process.Process.Kill() // it may have ended
	_ = b.process.Wait()         // it reports the kill
}

// interrupt does what Ctrl-C does: it signals every process of the group.
func (b *background) interrupt() {
	if err := syscall.Kill(-b.process.Process.Pid, syscall.SIGINT); err != nil {
		b.Fatal(err)
	}
}

func (b *background) log() string { return b.read(b.logName) }

func (b *background) awaitLog(text string) {
	b.Helper()
	for began := time.Now(); !strings.Contains(b.log(), text); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			b.Fatalf("the log never said %q:\n%.3000s", text, b.log())
		}
	}
}

func (b *background) endsWith(code int) {
	b.Helper()
	_ = b.process.Wait() // the exit code tells
	if got := b.process.ProcessState.ExitCode(); got != code {
		b.Fatalf("got exit code %d, want %d:\n%.3000s", got, code, b.log())
	}
}

// batches counts those that a worker has run.
func (b *background) batches() int { return strings.Count(b.log(), "ran a batch") }

// name is what a worker is called in messages.
func (b *background) name() string {
	return fmt.Sprintf("%d@%s", b.process.Process.Pid, testenv.Must(os.Hostname())(b))
}

// startWorker starts one on a machine of its own, which has none of the submitter's files.
func (r *rig) startWorker(flags ...string) *background {
	return r.startWorkerOn(r.machine(r.T), flags...)
}

func (r *rig) startWorkerOn(machine *project, flags ...string) *background {
	r.Helper()
	arguments := append([]string{"worker", "--fleet", r.queue, "--store", r.store, "--jobs", "1"}, flags...)
	worker := machine.background(machine.command(arguments...))
	worker.awaitLog("serving")
	return worker
}

// startLiar starts a worker that gives false answers, in one of the stand-in's modes.
func (r *rig) startLiar(mode string) {
	machine := r.machine(r.T)
	process := exec.Command(r.standin, mode, r.queue, r.store)
	process.Env = append(r.servers.Environment(), "PATH="+machine.bin, "TMPDIR="+machine.tmp)
	machine.background(process).awaitLog("serving")
}

// damageStore changes a byte in every object of the store.
func (r *rig) damageStore() {
	damaged := 0
	err := filepath.WalkDir(r.storeFolder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content := testenv.Read(r, path)
		content[len(content)/2] ^= 1
		damaged++
		return os.WriteFile(path, content, 0o644)
	})
	if err != nil || damaged == 0 {
		r.Fatalf("%d objects were damaged: %v", damaged, err)
	}
}

// sameFiles checks that two folders of the project hold the same files, and some.
func (p *project) sameFiles(want, got string) {
	p.Helper()
	wanted := p.tree(want)
	if difference := cmp.Diff(wanted, p.tree(got)); difference != "" || len(wanted) == 0 {
		p.Errorf("%s has %d files, and %s differs:\n%.3000s", want, len(wanted), got, difference)
	}
}

// comparableReport runs nauxflow, moves what it published from out to another folder, and returns its JSON report.
// The times are left out, and so is the fleet's own part, which is returned apart.
func (p *project) comparableReport(code int, moveTo string, arguments ...string) (map[string]any, fleetReport) {
	p.Helper()
	printed := []byte(p.run(code, append(arguments, "--json")...).stdout)
	if err := os.Rename(p.path("out"), p.path(moveTo)); err != nil {
		p.Fatal(err)
	}
	var whole map[string]any
	var part struct{ Fleet fleetReport }
	if json.Unmarshal(printed, &whole) != nil || json.Unmarshal(printed, &part) != nil {
		p.Fatalf("the report is not JSON: %.3000s", printed)
	}
	delete(whole, "fleet")
	for _, specialization := range whole["specializations"].([]any) {
		for _, stage := range specialization.(map[string]any)["stages"].([]any) {
			delete(stage.(map[string]any), "milliseconds")
		}
	}
	return whole, part.Fleet
}

type fleetReport struct {
	Trusted bool
	Workers map[string]struct{ Specializations int }
}

// operationsRun counts how often each operation really ran.
func operationsRun(r report) map[string]int {
	counts := map[string]int{}
	for _, specialization := range r.Specializations {
		for _, stage := range specialization.Stages {
			if stage.Status == "ran" {
				counts[stage.Operation]++
			}
		}
	}
	return counts
}
