package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

func hashing(size int) func() cost {
	return timed(func() {
		hash, block := sha256.New(), make([]byte, 64<<10)
		for range size / len(block) {
			hash.Write(block)
		}
	})
}

func (b *bench) vector(name string) string {
	return filepath.Join(b.root, "testdata", "vectors", "bench", name)
}

func (b *bench) pipelines() {
	for _, w := range []struct {
		name, floor string
		bytes       int
	}{
		{"loop", "SHA-256 over its evaluation, twice", 2 * 352_250_966},
		{"fib", "SHA-256 over its evaluation, twice", 2 * 280_537_819},
		{"wide", "SHA-256 over 800 MB", 800e6},
	} {
		c := medians(15, b.nauxflow(filepath.Join(b.vector(w.name), "pipeline.hcl")), hashing(w.bytes))
		row("`"+w.name+"` through `r0`", c[0], w.floor, c[1])
	}
	c := medians(21, b.nauxflow(b.tenantFile(1)), func() cost {
		return b.command(b.bin+"idle", "b0", "r0a", "r0b", "r0c", "r0d")
	})
	row("A small specialization", c[0], "Starting its five confined plugins in turn", c[1])
}

// tenantFile writes a pipeline for some tenants of the pricing example.
func (b *bench) tenantFile(count int) string {
	dir := fmt.Sprint("tenants", count)
	for i := range count {
		tenant := struct {
			Plan  map[string][]int `json:"plan"`
			Years int              `json:"years"`
		}{map[string][]int{"Metered": {25 + i}}, 3}
		b.write(fmt.Sprintf("%s/tenants/%d.json", dir, i), string(must(json.Marshal(tenant))))
	}
	b.write(dir+"/price.nx", read(b.root, "examples/pricing/price.nx"))
	return b.write(dir+"/pipeline.hcl", read(b.root, "examples/pricing/pipeline.hcl"))
}

func (b *bench) tenants() {
	small := b.nauxflow(b.tenantFile(1))
	c := medians(3, b.nauxflow(b.tenantFile(500)), func() cost { return cost{time: 500 * medians(7, small)[0].time} })
	row("500 tenants", c[0], "500 times the small one", c[1])
}

func (b *bench) scaling() {
	lightgbm := filepath.Join(b.root, "examples/lightgbm/pipeline.hcl")
	spec := func(name, source, static string) func() cost {
		b.write(name+"/a.nx", source)
		b.write(name+"/a.json", static)
		return b.nauxflow(b.write(name+"/a.hcl",
			"specialization \"s\" {\n source = \"a.nx\"\n static_file = \"a.json\"\n}"))
	}
	for _, s := range []struct {
		unit  string
		usual int
		work  func(n int) func() cost
	}{
		{"iterations of `loop`", 250_000, func(n int) func() cost {
			b.write("source.core", read(b.vector("loop"), "source.core"))
			return b.nauxflow(b.write(fmt.Sprint(n, ".hcl"),
				strings.Replace(read(b.vector("loop"), "pipeline.hcl"), "250000", fmt.Sprint(n), 1)))
		}},
		{"functions of 82 nodes", 256, func(n int) func() cost {
			return spec(fmt.Sprint("nodes", n), callTree(n), `{"k": 1}`)
		}},
		{"trees", 100, func(n int) func() cost {
			return b.nauxflow(lightgbm, "--var", "model="+b.write(fmt.Sprint("trees", n), modelOfFirstTrees(n)))
		}},
		{"array elements", 1_600_000, func(n int) func() cost {
			return spec(fmt.Sprint("array", n), "fn main(a: [F64], x: I64) -> I64 { len(a) + x }",
				string(must(json.Marshal(map[string][]float64{"a": append(slices.Repeat([]float64{0.5}, n-1), 1)}))))
		}},
		{"tenants", 50, func(n int) func() cost { return b.nauxflow(b.tenantFile(n)) }},
	} {
		c := medians(3, s.work(10*s.usual), s.work(s.usual))
		row(fmt.Sprint(10*s.usual, " ", s.unit), c[0], "A tenth of that", c[1])
		memoryRow("Their peak memory", c[0], "A tenth of that", c[1])
	}
}

// callTree is a program whose functions call one another 64 at a time, so that B0
// takes as many rounds at either size.
func callTree(functions int) string {
	var text, main strings.Builder
	for group := range functions / 64 {
		fmt.Fprintf(&text, "fn g%d(k: I64) -> I64 { k", group)
		for i := range 64 {
			fmt.Fprintf(&text, " +%% f%d(k)", 64*group+i)
		}
		text.WriteString(" }\n")
		fmt.Fprintf(&main, " +%% g%d(k)", group)
	}
	for i := range functions {
		fmt.Fprintf(&text, "fn f%d(k: I64) -> I64 { k%s }\n", i, strings.Repeat(" +% 3", 20))
	}
	return text.String() + "fn main(k: I64, x: I64) -> I64 { (k" + main.String() + ") + x }"
}
