package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// dataOf names, for a subject that needs one, a folder of the workloads that are not in the repository.
var dataOf = map[string]string{"bpf": "bpf", "leaves": "lightgbm"}

// goSources measures the interpreters.
func (b *bench) goSources() {
	printHead(columns...)
	for _, s := range b.subjectsIn("gosource") {
		if _, err := os.Stat(filepath.Join(b.module(), dataOf[s.name])); err != nil {
			s.refusal = "needs -workloads"
		} else {
			b.generate(s)
		}
		printRow(s.name, s.measure())
	}
}

// manyFlags compares `generate` for many tenants with building and linking their package's tests.
func (b *bench) manyFlags() {
	const tenants = 500
	folder := filepath.Join(b.module(), "flags")
	check(os.CopyFS(folder, os.DirFS("testdata/workloads/gosource/flags")))
	originals := must(filepath.Glob(filepath.Join(folder, "tenants", "*.json")))
	for i := len(originals); i < tenants; i++ {
		// A key of its own makes each tenant's static values, and so its residual, different.
		rules := strings.Replace(read(originals[i%len(originals)]), `"key": "`, fmt.Sprintf(`"key": "%d-`, i), 1)
		check(os.WriteFile(filepath.Join(folder, "tenants", fmt.Sprint("tenant", i, ".json")), []byte(rules), 0o644))
	}
	hcl := filepath.Join(folder, "nauxflow.hcl")
	generating := b.command(b.bin+"nauxflow", "generate", hcl, "--no-cache", "--log-level", "error")
	building := b.command("go", "test", "-C", folder, "-c", "-o", os.DevNull)
	row(fmt.Sprintf("`generate`, %d tenants of flags", tenants), generating, "`go test -c`", building)
	memoryRow("Its largest process", generating, "`go test -c`", building)
}
