package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
)

const firPipeline = `specialization "fir" {
  source      = "fir.nx"
  pipeline    = "r1"
  static_file = "taps.json"

  go {
    file = "fir_gen.go"
    func = "Filter"
  }
}
`

// longFilter shows that go build takes linear time in the length of a straight run of code.
func (b *bench) longFilter() {
	c := medians(3, b.filterBuild(20_000), b.filterBuild(2000))
	row("`go build` of 20,000 FIR taps", c[0], "A tenth of that", c[1])
}

// filterBuild generates a FIR filter, and returns what builds it.
func (b *bench) filterBuild(count int) func() cost {
	dir, random := fmt.Sprint("fir", count), rand.New(rand.NewPCG(1, 2))
	taps := make([]float64, count)
	for i := range taps {
		taps[i] = random.NormFloat64()
	}
	b.write(dir+"/taps.json", string(must(json.Marshal(map[string][]float64{"taps": taps}))))
	b.write(dir+"/fir.nx", read(b.root, "examples/fir/fir.nx"))
	b.write(dir+"/go.mod", "module fir\n\ngo 1.26\n")
	pipeline := b.write(dir+"/pipeline.hcl", firPipeline)
	b.command(b.bin+"nauxflow", "generate", pipeline, "--no-cache", "--log-level", "warn")
	builds := 0
	return func() cost {
		builds++ // a new constant keeps Go's cache from answering
		b.write(dir+"/unique.go", fmt.Sprintf("package %s\n\nconst Build = %q\n", dir, fmt.Sprint(b.dir, builds)))
		return b.command("go", "build", "-C", dir, ".")
	}
}
