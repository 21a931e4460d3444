package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
)

var (
	withPGO  = flag.Bool("pgo", false, "also give the survey's gains in a build with Go's profile-guided optimization")
	withRace = flag.Bool("race", false, "also call each function of the survey from 8 goroutines, under -race")
	layouts  = flag.Int("layouts", 0, "time each of the sizes with its functions at this many sets of addresses")
)

// A column is one more measurement of a subject that was generated.
type column struct {
	head string
	cell func(*subject) string
}

// survey measures the hot paths of services. If re2go is on the PATH, it is raced against each regexp too.
func (b *bench) survey() {
	subjects := b.subjectsIn("survey")
	for _, s := range subjects {
		b.generate(s)
	}
	var further []column
	if *withPGO {
		profile := b.profile(subjects)
		further = append(further, column{"Gain, both with PGO", func(s *subject) string {
			return gainIn(s.test("TestGain", "-pgo", profile))
		}})
	}
	if _, err := exec.LookPath("re2go"); err == nil {
		further = append(further, column{"re2go's gain", gainOfRe2go})
	}
	if *withRace {
		further = append(further, column{"`-race`", func(s *subject) string {
			if _, passed := s.test("TestSame", "-race", "-goroutines", "8"); !passed {
				return failed
			}
			return "passed"
		}})
	}
	head := slices.Clone(columns)
	for _, c := range further {
		head = append(head, c.head)
	}
	printHead(head...)
	for _, s := range subjects {
		cells := s.measure()
		for _, c := range further {
			if s.refusal == "" {
				cells = append(cells, c.cell(s))
			}
		}
		printRow(s.name, cells)
	}
}

// profile returns one profile of all the subjects' timed inputs, since Go compiles every package again for each.
func (b *bench) profile(subjects []*subject) string {
	merged := b.path("merged.pprof")
	args := []string{"go", "tool", "pprof", "-proto", "-output", merged}
	for _, s := range subjects {
		if s.refusal == "" {
			args = append(args, b.path(s.name+".pprof"))
			s.test("TestGain", "-cpuprofile", b.path(s.name+".pprof"))
		}
	}
	run(b.dir, args...)
	return merged
}

func gainOfRe2go(s *subject) string {
	if _, err := os.Stat(filepath.Join(s.folder, "peer.re")); err != nil {
		return ""
	}
	run(s.folder, "re2go", "--no-debug-info", "-o", "peer.go", "peer.re")
	return gainIn(s.test("TestPeer", "-tags", "re2go"))
}

// ruleLists are the subjects of the folder sizes that scan a list. The others are maps and trees.
var ruleLists = []string{"blocklist", "filters", "firewall", "ranges", "scores", "tiers"}

// sizes measures subjects whose static data grows, past the size at which unrolling pays.
func (b *bench) sizes() {
	printHead(columns...)
	for _, s := range b.subjectsIn("sizes") {
		sizes := []int{1000, 10_000, 100_000}
		if slices.Contains(ruleLists, s.name) {
			sizes = []int{100, 1000, 10_000}
		}
		for _, size := range sizes {
			sized := *s
			b.generate(&sized, "--var", fmt.Sprint("size=", size))
			cells := sized.measure("-size", fmt.Sprint(size))
			if *layouts > 0 && sized.refusal == "" && cells[0] != failed {
				cells[0] = sized.gainOverLayouts("-size", fmt.Sprint(size))
			}
			printRow(fmt.Sprint(s.name, ", ", size), cells)
		}
	}
}

// gainOverLayouts gives the median, the least and the most. The time of a tight loop depends on its address.
func (s *subject) gainOverLayouts(flags ...string) string {
	var gains []float64
	for seed := range *layouts {
		layout := fmt.Sprint("-ldflags=-funcalign=1 -randlayout=", 1+seed)
		gain := gainIn(s.test("TestGain", append([]string{layout}, flags...)...))
		gains = append(gains, must(strconv.ParseFloat(gain, 64)))
	}
	slices.Sort(gains)
	return fmt.Sprintf("%.2f (%.2f to %.2f)", gains[len(gains)/2], gains[0], gains[len(gains)-1])
}
