package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/nauxflow/nauxflow/internal/test/servers"
)

var (
	fleetTenants = flag.Int("fleet-tenants", 2000, "how many tenants the fleet's processor time is measured on")
	fleetJobs    = flag.Int("fleet-jobs", 100_000, "how many jobs go to the stand-in executor")
)

// A fleetBench has a Temporal server and an S3 server on loopback.
type fleetBench struct {
	*bench
	servers *servers.Servers
}

func (b *bench) fleet() {
	running, err := servers.Start(b.path("servers"))
	if errors.Is(err, servers.ErrMissing) {
		log.Print("leaving out the fleet: ", err)
		return
	}
	check(err)
	defer running.Stop()
	run(b.root, "go", "build", "-o", b.bin, "./host/testprograms/standin")
	f := fleetBench{bench: b, servers: running}
	if *fleetTenants > 0 {
		f.processorTimes()
	}
	if *fleetJobs > 0 {
		f.manyJobs()
	}
}

// process returns a command with the servers' settings and a cache folder that is named after a queue.
func (f fleetBench) process(queue, program string, arguments ...string) *exec.Cmd {
	process := exec.Command(program, arguments...)
	process.Dir, process.Stderr = f.dir, os.Stderr
	process.Env = append(f.servers.Environment(), "NAUXFLOW_LOG=warn", "NAUXFLOW_CACHE="+f.path("cache-"+queue))
	process.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return process
}

// used returns the processor time of a process that has ended, and of all that it started.
func used(process *exec.Cmd) cost {
	return cost{time: process.ProcessState.UserTime() + process.ProcessState.SystemTime()}
}

// stop ends a worker.
func stop(worker *exec.Cmd) {
	check(worker.Process.Signal(syscall.SIGTERM))
	check(worker.Wait())
}

// serversUsed returns the processor time of both servers so far.
func (f fleetBench) serversUsed() (total time.Duration) {
	// In /proc/PID/stat, the times are counted from after the name, and are in hundredths of a second.
	const userTime, systemTime, tick = 11, 12, 10 * time.Millisecond
	s3, temporal := f.servers.ProcessIDs()
	for _, id := range []int{s3, temporal} {
		_, afterName, _ := strings.Cut(read("/proc", strconv.Itoa(id), "stat"), ") ")
		fields := strings.Fields(afterName)
		total += time.Duration(must(strconv.Atoi(fields[userTime]))+must(strconv.Atoi(fields[systemTime]))) * tick
	}
	return total
}

// processorTimes compares two workers with a local run. Each side starts with an empty cache or store, and fills it.
func (f fleetBench) processorTimes() {
	nauxflow, file := f.bin+"nauxflow", f.tenantFile(*fleetTenants)
	alone := f.process("local", nauxflow, "run", file, "--out", "out-local")
	check(alone.Run())
	for _, store := range []struct{ kind, url string }{
		{"folder", f.path("store")},
		{"S3", "s3://" + servers.Bucket + "/tenants"},
	} {
		queue, serversBefore := store.kind, f.serversUsed()
		flags := []string{"--fleet", queue, "--store", store.url}
		var workers []*exec.Cmd
		for range 2 {
			worker := f.process(queue, nauxflow, append([]string{"worker", "--jobs", "1"}, flags...)...)
			check(worker.Start())
			workers = append(workers, worker)
		}
		submit := append([]string{"run", file, "--trust-fleet", "--out", "out-" + queue}, flags...)
		submitter := f.process(queue, nauxflow, submit...)
		check(submitter.Run())
		total := used(submitter)
		for _, worker := range workers {
			stop(worker)
			total.time += used(worker).time
		}
		withServers := cost{time: total.time + f.serversUsed() - serversBefore}
		run(f.dir, "diff", "-r", "out-local", "out-"+queue)

		work := fmt.Sprintf("%d tenants, %s store: processor time of submitter and workers", *fleetTenants, queue)
		row(work, total, "A local run's", used(alone))
		row("The same, with Temporal's and the S3 server's", withServers, "A local run's", used(alone))
		row("The submitter's", used(submitter), "The submitter's and the workers'", total)
	}
}

// manyJobs has a real submitter publish the answers of a worker that takes no time over them.
func (f fleetBench) manyJobs() {
	const queue = "many"
	keys := map[string]int{}
	for i := range *fleetJobs {
		keys[fmt.Sprint("t", i)] = i
	}
	f.write("many/tenants.json", string(must(json.Marshal(keys))))
	f.write("many/price.nx", read(f.root, "examples/pricing/price.nx"))
	file := f.write("many/pipeline.hcl", `specialization "price" {
		for_each = jsondecode(file("tenants.json"))
		source   = "price.nx"
		static   = { plan = { Metered = [each.value] }, years = 3 }
	}`)
	store := f.path("many/store")
	worker := f.process(queue, f.bin+"standin", "repeat", queue, store)
	worker.Stderr = nil
	check(worker.Start())
	defer stop(worker)

	submitter := f.process(queue, must(os.Executable()), "measure", f.bin+"nauxflow", "run", file,
		"--fleet", queue, "--store", store, "--trust-fleet", "--out", "many/out")
	var peak cost
	must(fmt.Sscan(string(must(submitter.Output())), &peak.time, &peak.bytes))
	work := fmt.Sprintf("%d jobs on a stand-in executor: the submitter's memory", *fleetJobs)
	memoryRow(work, peak, "The aim", cost{bytes: 500e6})
	row("The submitter's processor time", used(submitter), "The time on the clock", peak)

	const mostEvents, mostBytes = 51_200, 50 << 20
	events, size := f.longestHistory(queue)
	fmt.Printf("| Events in its longest history | %d | Temporal's limit | %d | %.2f |\n",
		events, mostEvents, float64(events)/mostEvents)
	memoryRow("That history's size", cost{bytes: size}, "Temporal's limit", cost{bytes: mostBytes})
}

// longestHistory asks Temporal about a queue's workflows, once it lists them as closed.
func (f fleetBench) longestHistory(queue string) (events, size int64) {
	query := fmt.Sprintf("TaskQueue = %q AND ExecutionStatus != 'Running'", queue)
	for attempt := 0; events == 0; attempt++ {
		if attempt == 30 {
			log.Panic("Temporal lists no finished run")
		}
		time.Sleep(time.Second)
		var executions []struct {
			HistoryLength    int64 `json:",string"`
			HistorySizeBytes int64 `json:",string"`
		}
		listed := must(f.servers.CLI("workflow", "list", "--query", query, "--output", "json").Output())
		check(json.Unmarshal(listed, &executions))
		for _, execution := range executions {
			events, size = max(events, execution.HistoryLength), max(size, execution.HistorySizeBytes)
		}
	}
	return events, size
}
