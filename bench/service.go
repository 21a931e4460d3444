package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// service takes a whole program from its profile to a faster binary, and shows that beside Go's own use of the profile.
func (b *bench) service() {
	folder, nauxflow := filepath.Join(b.module(), "accesslog"), b.bin+"nauxflow"
	// The commands are timed with their cache, but not with the user's.
	check(os.Setenv("NAUXFLOW_CACHE", b.path("cache")))
	check(os.Setenv("NAUXFLOW_SECRET_FILE", b.path("secret")))
	run(folder, "go", "test", "-run=none", "-bench=Service", "-benchtime=3s", "-cpuprofile=cpu.pprof")
	run(folder, nauxflow, "scan", "--profile", "cpu.pprof", "--write")

	benchmark := func(name string, build ...string) func() cost {
		run(folder, append(build, "-c", "-o", b.path(name))...)
		return func() cost { return timeIn(run(folder, b.path(name), "-test.run=none", "-test.bench=Service")) }
	}
	c := medians(9,
		benchmark("plain", "go", "test"),
		benchmark("pgo", "go", "test", "-pgo=cpu.pprof"),
		benchmark("specialized", nauxflow, "go", "test"),
		benchmark("both", nauxflow, "go", "test", "-pgo=cpu.pprof"))
	for i, peer := range []string{"With PGO", "With nauxflow", "With both"} {
		row("accesslog, as `go` builds it", c[0], peer, c[1+i])
	}

	building := func(command ...string) func() cost {
		command = append(command, "build", "-o", b.path("accesslog"))
		run(folder, command...)
		return timed(func() { run(folder, command...) })
	}
	c = medians(5, building(nauxflow, "go"), building("go"))
	row("An unchanged `nauxflow go build`", c[0], "`go build`", c[1])
}

var benchmarkLine = regexp.MustCompile(`(\d+) ns/op`)

// timeIn returns the time that a benchmark has printed.
func timeIn(printed string) cost {
	var nanoseconds time.Duration
	must(fmt.Sscan(benchmarkLine.FindStringSubmatch(printed)[1], &nanoseconds))
	return cost{time: nanoseconds}
}
