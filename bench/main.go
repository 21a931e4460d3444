// Command bench measures the figures of docs/performance.md, each as a ratio within
// one run, and prints them as a table. Run it from this folder, on Linux:
//
//	go run . [-workloads DIR] [-only NAMES] [-pgo] [-race] [-layouts N] [GROUP]...
//
// With no group named, it runs all those in [main].
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"
)

var workloads = flag.String("workloads", "../../shared/workloads",
	"a folder with {lightgbm,forests}/NAME/{model.txt,rows.csv} and bpf/{filters.jsonl,packets.pcap}")

// withOwnTable has the groups that print a table of subjects, and not rows of ratios.
var withOwnTable = []string{"gosource", "survey", "sizes"}

// A bench has the binaries, and a folder to work in.
type bench struct{ root, dir, bin string }

func main() {
	if len(os.Args) > 2 && os.Args[1] == "measure" {
		measure(os.Args[2:])
		return
	}
	flag.Parse()
	b := &bench{root: must(filepath.Abs("..")), dir: must(os.MkdirTemp("", "bench"))}
	defer os.RemoveAll(b.dir)
	b.bin, *workloads = b.path("bin")+"/", must(filepath.Abs(*workloads))
	run(b.root, "go", "build", "-o", b.bin, "./cmd/...", "./host/testprograms/idle")
	groups := []struct {
		name string
		run  func()
	}{
		{"pipeline", b.pipelines},
		{"tenants", b.tenants},
		{"go", b.generatedGo},
		{"proof", b.proofs},
		{"build", func() { b.largeModel(); b.longFilter() }},
		{"scale", b.scaling},
		{"unmarked", b.unmarked},
		{"largest", b.largest},
		{"forests", b.forests},
		{"fleet", b.fleet},
		{"flags", b.manyFlags},
		{"service", b.service},
		{"gosource", b.goSources},
		{"survey", b.survey},
		{"sizes", b.sizes},
	}
	for _, group := range groups {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), group.name) {
			if !slices.Contains(withOwnTable, group.name) {
				startRows()
			}
			group.run()
		}
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) write(name, content string) string {
	check(os.MkdirAll(filepath.Dir(b.path(name)), 0o755))
	check(os.WriteFile(b.path(name), []byte(content), 0o644))
	return b.path(name)
}

func read(path ...string) string { return string(must(os.ReadFile(filepath.Join(path...)))) }

func run(dir string, args ...string) string {
	var stderr bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		log.Panicf("%v: %v\n%s", args, err, &stderr)
	}
	return string(out)
}

// A cost is a time, and the peak memory of the largest process.
type cost struct {
	time  time.Duration
	bytes int64
}

// measure runs in a small process of its own, since a child's peak starts at its parent's.
func measure(args []string) {
	cmd, began := exec.Command(args[0], args[1:]...), time.Now()
	cmd.Stderr = os.Stderr
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
	usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	fmt.Println(time.Since(began).Nanoseconds(), usage.Maxrss<<10)
}

// command runs a program once, and measures it.
func (b *bench) command(args ...string) (c cost) {
	must(fmt.Sscan(run(b.dir, append([]string{must(os.Executable()), "measure"}, args...)...), &c.time, &c.bytes))
	return c
}

// nauxflow runs a pipeline file, confined and with no cache.
func (b *bench) nauxflow(file string, flags ...string) func() cost {
	args := append([]string{b.bin + "nauxflow", "run", file, "--no-cache", "--log-level", "warn"}, flags...)
	return func() cost { return b.command(args...) }
}

func timed(work func()) func() cost {
	return func() cost {
		began := time.Now()
		work()
		return cost{time: time.Since(began)}
	}
}

// medians runs each in turn, several times over, so that all meet the same noise.
func medians(rounds int, each ...func() cost) []cost {
	all := make([][]cost, len(each))
	for range rounds {
		for i, work := range each {
			all[i] = append(all[i], work())
		}
	}
	middle := make([]cost, len(each))
	for i, costs := range all {
		slices.SortFunc(costs, func(a, b cost) int { return int(a.time - b.time) })
		middle[i] = costs[rounds/2]
	}
	return middle
}

// startRows prints the head of the table of ratios, before its first row.
var startRows = sync.OnceFunc(func() {
	fmt.Println("| Work | Measured | Floor or peer | Measured | Ratio |\n|---|--:|---|--:|--:|")
})

func row(work string, a cost, floor string, b cost) {
	text := func(c cost) string { return fmt.Sprintf("%.0f ms", c.time.Seconds()*1000) }
	fmt.Printf("| %s | %s | %s | %s | %.2f |\n", work, text(a), floor, text(b), a.time.Seconds()/b.time.Seconds())
}

func memoryRow(work string, a cost, floor string, b cost) {
	fmt.Printf("| %s | %d MB | %s | %d MB | %.2f |\n",
		work, a.bytes/1e6, floor, b.bytes/1e6, float64(a.bytes)/float64(b.bytes))
}
