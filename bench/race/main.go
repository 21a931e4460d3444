// Command race times generated Go against plainly written Go and against the peers.
// The bench command adds the contestants when it builds this.
package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dmitryikh/leaves"
	"golang.org/x/net/bpf"
)

type model struct {
	name      string
	generated func([]float64) (float64, error)
	plain     func([]float64) float64
}

type filter struct {
	name      string
	program   [][4]uint32
	generated func([]byte, int64) (int64, error)
	plain     func([]byte) uint32
}

var (
	models  []model
	filters []filter
	random  = rand.New(rand.NewPCG(1, 2))
)

func main() {
	for _, m := range models {
		m.race(filepath.Join(os.Args[1], "lightgbm", m.name))
	}
	for _, f := range forests {
		f.race(filepath.Join(os.Args[1], f.folder))
	}
	for _, f := range filters {
		f.race(filepath.Join(os.Args[1], "bpf", "packets.pcap"))
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return v
}

// A contestant goes through every input, and returns the sum of its results.
type contestant struct {
	name string
	run  func() float64
}

// race prints how the first contestant compares with each other one.
func race(work string, inputs int, all ...contestant) {
	const rounds = 15
	// The average is rounded down, so a stray allocation by the runtime does not count.
	if testing.AllocsPerRun(10, func() { all[0].run() }) > 0 {
		log.Panicf("%s allocates", work)
	}
	times := make([][]float64, len(all))
	for range rounds {
		for i, c := range all {
			began := time.Now()
			c.run()
			times[i] = append(times[i], float64(time.Since(began).Nanoseconds())/float64(inputs))
		}
	}
	median := func(i int) float64 { return slices.Sorted(slices.Values(times[i]))[rounds/2] }
	for i, c := range all[1:] {
		if c.run() != all[0].run() {
			log.Panicf("%s: %s gives other results", work, c.name)
		}
		fmt.Printf("| Go for %s | %.1f ns | %s | %.1f ns | %.2f |\n",
			work, median(0), c.name, median(i+1), median(0)/median(i+1))
	}
}

// drawRows draws each feature of each row on its own, so that no two rows take the same branches.
func drawRows(dir string) [][]float64 {
	lines := strings.Fields(string(must(os.ReadFile(filepath.Join(dir, "rows.csv")))))
	var usual [][]string
	for _, line := range lines[:len(lines)/2] { // the rest are edge cases
		usual = append(usual, strings.Split(line, ","))
	}
	rows := make([][]float64, 10_000)
	for i := range rows {
		for feature := range usual[0] {
			rows[i] = append(rows[i], must(strconv.ParseFloat(usual[random.IntN(len(usual))][feature], 64)))
		}
	}
	return rows
}

// leavesOn gives the peer's raw scores. It does not know the fourth version of the format by name.
func leavesOn(dir string, rows [][]float64) contestant {
	text := string(must(os.ReadFile(filepath.Join(dir, "model.txt"))))
	text = strings.Replace(text, "version=v4", "version=v3", 1)
	peer := must(leaves.LGEnsembleFromReader(bufio.NewReader(strings.NewReader(text)), false))
	return contestant{"dmitryikh/leaves", func() (sum float64) {
		for _, row := range rows {
			sum += peer.PredictSingle(row, 0)
		}
		return sum
	}}
}

func (m model) race(dir string) {
	rows := drawRows(dir)
	all := []contestant{
		{"", func() (sum float64) {
			for _, row := range rows {
				score, _ := m.generated(row)
				sum += score
			}
			return sum
		}},
		{"Plain nested ifs", func() (sum float64) {
			for _, row := range rows {
				sum += m.plain(row)
			}
			return sum
		}},
	}
	if m.name == "regression" || m.name == "large" {
		all = append(all, leavesOn(dir, rows))
	}
	race("`"+m.name+"`, a row", len(rows), all...)
}

func (f filter) race(pcap string) {
	var captured [][]byte
	for rest := must(os.ReadFile(pcap))[24:]; len(rest) > 0; {
		end := 16 + binary.LittleEndian.Uint32(rest[8:])
		captured, rest = append(captured, rest[16:end]), rest[end:]
	}
	packets := make([][]byte, 200_000)
	for i := range packets {
		packets[i] = captured[random.IntN(len(captured))]
	}
	var instructions []bpf.Instruction
	for _, in := range f.program {
		raw := bpf.RawInstruction{Op: uint16(in[0]), Jt: uint8(in[1]), Jf: uint8(in[2]), K: in[3]}
		instructions = append(instructions, raw.Disassemble())
	}
	peer := must(bpf.NewVM(instructions))
	race(f.name+", a packet", len(packets),
		contestant{"", func() float64 {
			var sum int64
			for _, p := range packets {
				accepted, _ := f.generated(p, int64(len(p)))
				sum += accepted
			}
			return float64(sum)
		}},
		contestant{"Plain gotos", func() float64 {
			var sum int64
			for _, p := range packets {
				sum += int64(f.plain(p))
			}
			return float64(sum)
		}},
		contestant{"golang.org/x/net/bpf", func() float64 {
			var sum int64
			for _, p := range packets {
				accepted, _ := peer.Run(p)
				sum += int64(accepted)
			}
			return float64(sum)
		}})
}
