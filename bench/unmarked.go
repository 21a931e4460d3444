package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// r1Run writes a specialization with the largest budgets, whose values are given by lines of HCL.
func (b *bench) r1Run(name, source, values string) func() cost {
	b.write(name+"/a.nx", source)
	return b.nauxflow(b.write(name+"/a.hcl", `specialization "s" {
  source   = "a.nx"
  pipeline = "r1"
  budget {
    max_residual_nodes       = 10000000
    max_specialization_steps = 100000000
    max_variants             = 1000000
  }
  `+values+"\n}\n"))
}

func staticFile[T map[string][]int | []int | []float64](b *bench, name, parameter string, value T) string {
	content := must(json.Marshal(map[string]T{parameter: value}))
	return fmt.Sprintf("static_file = %q", b.write(name+".json", string(content)))
}

// blocklist is a BPF filter that compares one word with so many addresses.
func (b *bench) blocklist(addresses int) string {
	columns := map[string][]int{}
	add := func(code, jf, k int) {
		for name, field := range map[string]int{"code": code, "jt": 0, "jf": jf, "k": k} {
			columns[name] = append(columns[name], field)
		}
	}
	const loadWord, jumpIfEqual, returnNumber = 0x20, 0x15, 0x06
	add(loadWord, 0, 26)
	for i := range addresses {
		add(jumpIfEqual, 1, 0x0a000000+i)
		add(returnNumber, 0, 0)
	}
	add(returnNumber, 0, 1)
	return staticFile(b, fmt.Sprint("blocklist", addresses), "program", columns)
}

// modelOfFirstTrees cuts the large model short, and takes out the header's list of all its trees.
func modelOfFirstTrees(count int) string {
	trees, _, _ := strings.Cut(read(modelPath("large")), fmt.Sprintf("Tree=%d\n", count))
	trees, _, _ = strings.Cut(trees, "end of trees")
	before, list, _ := strings.Cut(trees, "tree_sizes=")
	_, after, _ := strings.Cut(list, "\n")
	return before + after + "\nend of trees\n"
}

func (b *bench) firstTrees(count int) string {
	return fmt.Sprintf(`static = { model = stage.import.value }
  stage "import" {
    run    = "lightgbm.import"
    inputs = { model = rawfile(%q) }
  }`, b.write(fmt.Sprint("trees", count, ".txt"), modelOfFirstTrees(count)))
}

func (b *bench) taps(count int) string {
	return staticFile(b, fmt.Sprint("taps", count), "taps", append(slices.Repeat([]float64{0.5}, count-1), 1))
}

func (b *bench) stars(count int) string {
	return staticFile(b, fmt.Sprint("stars", count), "pat", append(slices.Repeat([]int{'a', 'b', '*'}, count), 'c'))
}

// unmarked measures R1 on sources with no marks, at ten times the data.
func (b *bench) unmarked() {
	for i, w := range []struct {
		unit, example string
		usual         int
		values        func(size int) string
	}{
		{"addresses in a filter", "bpf/bpf.nx", 1000, b.blocklist},
		{"trees", "lightgbm/lightgbm.nx", 100, b.firstTrees},
		{"stars in a pattern", "../stages/r1/testdata/glob.nx", 300, b.stars},
		{"taps", "fir/fir.nx", 2000, b.taps},
	} {
		name, work := fmt.Sprint("unmarked", i), fmt.Sprint(10*w.usual, " ", w.unit, ", unmarked")
		source := read(b.root, "examples", w.example)
		c := medians(3, b.r1Run(name+"large", source, w.values(10*w.usual)),
			b.r1Run(name+"small", source, w.values(w.usual)))
		row(work, c[0], "A tenth of that", c[1])
		memoryRow("Their peak memory", c[0], "A tenth of that", c[1])
	}
}

// largest measures a residual at the cap of ten million nodes, twelve to a tap.
func (b *bench) largest() {
	source := read(b.root, "examples/fir/fir.nx")
	c := medians(1, b.r1Run("largest", source, b.taps(830_000)), b.r1Run("tenth", source, b.taps(83_000)))
	row("A residual of ten million nodes, proved and printed", c[0], "A tenth of that", c[1])
	memoryRow("Its peak memory", c[0], "A tenth of that", c[1])
}
