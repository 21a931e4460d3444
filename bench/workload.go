package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/internal/test/inproc"
)

var models = []string{"regression", "large", "missing", "zero-missing", "categorical", "stump"}

type filter struct {
	Filter  string
	Program [][4]uint32
}

// filters returns `tcp port 80`, and the longest.
func filters() []filter {
	var chosen [2]filter
	for line := range strings.Lines(read(*workloads, "bpf/filters.jsonl")) {
		var f filter
		check(json.Unmarshal([]byte(line), &f))
		if f.Filter == "tcp port 80" {
			chosen[0] = f
		} else if len(f.Program) > len(chosen[1].Program) {
			chosen[1] = f
		}
	}
	chosen[0].Filter = "`tcp port 80`"
	chosen[1].Filter = fmt.Sprintf("a filter of %d instructions", len(chosen[1].Program))
	return chosen[:]
}

func modelPath(name string) string { return filepath.Join(*workloads, "lightgbm", name, "model.txt") }

// specializeModel returns the bundle's folder.
func (b *bench) specializeModel(name string) (string, func() cost) {
	pipeline := filepath.Join(b.root, "examples/lightgbm/pipeline.hcl")
	return b.path(name + "/model"), b.nauxflow(pipeline, "--var", "model="+modelPath(name), "--out", name)
}

func (b *bench) specializeFilter(f filter) (bundle string) {
	name, text := fmt.Sprint("filter", len(f.Program)), fmt.Sprintln(len(f.Program))
	for _, in := range f.Program {
		text += fmt.Sprintln(in[0], in[1], in[2], in[3])
	}
	pipeline := filepath.Join(b.root, "examples/bpf/pipeline.hcl")
	b.nauxflow(pipeline, "--var", "program="+b.write(name+".txt", text), "--out", name)()
	return b.path(name + "/filter")
}

// generatedGo builds and runs ./race, with an overlay that adds the contestants.
func (b *bench) generatedGo() {
	overlay, imports, entries := map[string]string{}, "", ""
	add := func(name, file string) string {
		overlay[filepath.Join(b.root, "bench/race", name, "code.go")] = file
		imports += fmt.Sprintf("import %s \"github.com/nauxflow/nauxflow/bench/race/%[1]s\"\n", name)
		return name + ".Run"
	}
	for i, name := range models {
		bundle, specialize := b.specializeModel(name)
		specialize()
		model, _ := must(canon.DecodeDeclaration([]byte(read(bundle, "declaration")))).Slots[0].Static.(canon.Tuple)
		generated := add(fmt.Sprint("model", i), bundle+"/go/residual.go")
		plain := add(fmt.Sprint("trees", i), b.write(name+".go", plainTrees(model)))
		entries += fmt.Sprintf("models = append(models, model{%q, %s, %s})\n", name, generated, plain)
	}
	for i, f := range filters() {
		generated := add(fmt.Sprint("filter", i), b.specializeFilter(f)+"/go/residual.go")
		plain := add(fmt.Sprint("gotos", i), b.write(fmt.Sprint(i, ".go"), plainFilter(f.Program)))
		entries += fmt.Sprintf("filters = append(filters, filter{%q, %#v, %s, %s})\n",
			f.Filter, f.Program, generated, plain)
	}
	contestants := "package main\n" + imports + "func init() {\n" + entries + "}\n"
	overlay[filepath.Join(b.root, "bench/race/contestants.go")] = b.write("contestants.go", contestants)
	file := b.write("overlay.json", string(must(json.Marshal(map[string]map[string]string{"Replace": overlay}))))
	fmt.Print(run(".", "go", "run", "-overlay", file, "./race", *workloads))
}

func (b *bench) proofs() {
	compare := func(name, bundle string, repeats int) {
		j := inproc.Job{
			"source": []byte(read(bundle, "source.core")), "declaration": []byte(read(bundle, "declaration")),
		}
		call := func(operation string) func() cost {
			return func() cost {
				runtime.GC()
				return timed(func() {
					for range repeats {
						check(j.Run(operation))
					}
				})()
			}
		}
		c := medians(7, call("r1.specialize"), call("equiv.check"))
		row(fmt.Sprintf("`equiv.check` on %s", name), c[1], "`r1.specialize`", c[0])
	}
	for _, name := range models[:2] {
		bundle, specialize := b.specializeModel(name)
		specialize()
		compare("`"+name+"`", bundle, 1)
	}
	f := filters()[1]
	compare(f.Filter+", 20 times", b.specializeFilter(f), 20)
}

func (b *bench) largeModel() {
	bundle, specialize := b.specializeModel("large")
	builds := 0
	c := medians(3, specialize, func() cost {
		builds++ // a new constant keeps Go's cache from answering
		b.write("build/go.mod", "module model\n\ngo 1.26\n")
		unique := fmt.Sprintf("\nconst Build = %q\n", fmt.Sprint(b.dir, builds))
		b.write("build/residual.go", read(bundle, "go/residual.go")+unique)
		return b.command("go", "build", "-C", "build", ".")
	})
	row("`large`, from `model.txt` to proved Go", c[0], "`go build` of that Go", c[1])
	memoryRow("Its peak memory", c[0], "`go build` of that Go", c[1])
}
