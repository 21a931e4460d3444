package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
)

// timedForests are the folders, among the workloads, of the models that Predict is timed on.
var timedForests = []string{
	"lightgbm/regression", "lightgbm/large", "forests/nyc-taxi", "forests/airline", "forests/mtpl2",
}

// generatePredict asks for raw scores, which is what the peer gives.
func (b *bench) generatePredict(model, file string) cost {
	return b.command(b.bin+"nauxflow", "generate", filepath.Join(b.root, "examples/lightgbm/predict.hcl"),
		"--no-cache", "--log-level", "warn", "--var", "model="+model, "--var", "file="+file, "--var", "raw=true")
}

func (b *bench) forests() {
	b.racePredict()
	b.buildPredict()
}

// racePredict builds and runs ./race, with an overlay that adds each model's Predict.
func (b *bench) racePredict() {
	overlay, imports, entries := map[string]string{}, "", ""
	for i, folder := range timedForests {
		name := fmt.Sprint("forest", i)
		file := b.path(name + "/predict.go")
		b.generatePredict(filepath.Join(*workloads, folder, "model.txt"), file)
		overlay[filepath.Join(b.root, "bench/race", name, "predict.go")] = file
		imports += fmt.Sprintf("import \"github.com/nauxflow/nauxflow/bench/race/%s\"\n", name)
		entries += fmt.Sprintf("forests = append(forests, forest{%q, %s.Predict})\n", folder, name)
	}
	contestants := "package main\n" + imports + "func init() {\n" + entries + "}\n"
	overlay[filepath.Join(b.root, "bench/race/contestants.go")] = b.write("contestants.go", contestants)
	file := b.write("overlay.json", string(must(json.Marshal(map[string]map[string]string{"Replace": overlay}))))
	fmt.Print(run(".", "go", "run", "-overlay", file, "./race", *workloads))
}

// buildPredict measures all that lies between model.txt and a built package.
func (b *bench) buildPredict() {
	b.write("predict/go.mod", "module predict\n\ngo 1.26\n")
	rounds := 0
	generate := func() cost {
		// A feature's new name, which reaches the Go, keeps Go's cache from answering.
		rounds++
		name := fmt.Sprintf("feature_names=%s_%d", filepath.Base(b.dir), rounds)
		text := strings.Replace(read(modelPath("large")), "feature_names=", name, 1)
		return b.generatePredict(b.write("large.txt", text), "predict/predict.go")
	}
	c := medians(3, generate, func() cost { return b.command("go", "build", "-C", "predict", ".") })
	both := cost{time: c[0].time + c[1].time, bytes: max(c[0].bytes, c[1].bytes)}
	row("`large`, from `model.txt` to a built `Predict`", both, "`go build` alone", c[1])
	memoryRow("Its peak memory", both, "`go build` alone", c[1])
}
