package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// This file measures the subjects of testdata/workloads. Each has a pipeline file, a TestSame that compares the
// generated function with the original, and a TestGain that times both in turns.

var only = flag.String("only", "", "the subjects to take, with commas between; by default, all")

// A subject is a package of the workloads' copy, once it has been generated.
type subject struct {
	name, folder string
	generating   cost
	// refusal is the code of the error, if nothing was generated.
	refusal string
}

// module returns a copy of the workloads. The data that is not in the repository is linked into it.
func (b *bench) module() string {
	module := b.path("workloads")
	if _, err := os.Stat(module); err != nil {
		check(os.CopyFS(module, os.DirFS("testdata/workloads")))
		for _, data := range []string{"bpf", "lightgbm"} {
			check(os.Symlink(filepath.Join(*workloads, data), filepath.Join(module, data)))
		}
	}
	return module
}

// subjectsIn lists those of one folder of the workloads.
func (b *bench) subjectsIn(group string) (subjects []*subject) {
	for _, entry := range must(os.ReadDir(filepath.Join(b.module(), group))) {
		if *only == "" || slices.Contains(strings.Split(*only, ","), entry.Name()) {
			folder := filepath.Join(b.module(), group, entry.Name())
			subjects = append(subjects, &subject{name: entry.Name(), folder: folder})
		}
	}
	return subjects
}

var errorCode = regexp.MustCompile(`error\[\w+\]`)

// generate runs the command without nauxflow's cache. A long run is made twice, in case Go's cache was cold.
func (b *bench) generate(s *subject, flags ...string) {
	const mostIfWarm = 20 * time.Second
	args := []string{"measure", b.bin + "nauxflow", "generate", "nauxflow.hcl", "--no-cache", "--log-level", "error"}
	for range 2 {
		var stderr strings.Builder
		cmd := exec.Command(must(os.Executable()), append(args, flags...)...)
		cmd.Dir, cmd.Stderr = s.folder, &stderr
		out, err := cmd.Output()
		if err != nil {
			s.refusal = "not generated: " + errorCode.FindString(stderr.String())
			return
		}
		must(fmt.Sscan(string(out), &s.generating.time, &s.generating.bytes))
		if s.generating.time < mostIfWarm {
			return
		}
	}
}

// test runs some tests of a subject, and returns what they print. It reports whether they pass.
func (s *subject) test(pattern string, flags ...string) (string, bool) {
	args := []string{"test", "-vet=off", "-count=1", "-v", "-run", pattern}
	cmd := exec.Command("go", append(args, flags...)...)
	cmd.Dir = s.folder
	out, err := cmd.CombinedOutput()
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n%.3000s\n", s.name, err, out)
	}
	return string(out), err == nil
}

var (
	gainLine        = regexp.MustCompile(`(?m)^gain \S+ (\S+)$`)
	allocationsLine = regexp.MustCompile(`(?m)^allocations \S+ (\S+) (\S+)$`)
)

// failed is the cell of a subject whose tests do not pass.
const failed = "**failed**"

// gainIn returns the gain that some tests have printed, if they passed.
func gainIn(printed string, passed bool) string {
	if match := gainLine.FindStringSubmatch(printed); match != nil && passed {
		return match[1]
	}
	return failed
}

// columns are those that every table of subjects has, after the name.
var columns = []string{"Gain", "Allocations", "`generate`", "Memory"}

// measure gives the cells for the columns. A subject that differs from its original has no gain.
func (s *subject) measure(flags ...string) []string {
	if s.refusal != "" {
		return []string{s.refusal, "", "", ""}
	}
	printed, passed := s.test("TestSame|TestGain", flags...)
	allocations := ""
	if match := allocationsLine.FindStringSubmatch(printed); match != nil {
		allocations = match[1] + " to " + match[2]
	}
	return []string{
		gainIn(printed, passed), allocations,
		fmt.Sprintf("%.1f s", s.generating.time.Seconds()), fmt.Sprintf("%d MB", s.generating.bytes/1e6),
	}
}

func printHead(cells ...string) {
	printCells("\n| Subject", cells)
	fmt.Println("|---|" + strings.Repeat("--:|", len(cells)))
}

func printRow(name string, cells []string) { printCells("| "+name, cells) }

func printCells(start string, cells []string) {
	fmt.Println(start, "|", strings.Join(cells, " | "), "|")
}
