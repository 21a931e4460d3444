package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// goSubjects are the packages of the workloads' go folder.
var goSubjects = []string{"stackvm", "formula", "bpf", "pathmatch", "doublestar", "flags", "radix", "leaves"}

var gainLine = regexp.MustCompile(`(?m)^gain (\S+) (\S+)$`)

// goSources measures, for each subject, what `generate` costs and what the generated function gains.
func (b *bench) goSources() {
	module := b.path("workloads/go")
	check(os.CopyFS(module, os.DirFS(filepath.Join(*workloads, "go"))))
	for _, data := range []string{"bpf", "lightgbm"} {
		check(os.Symlink(filepath.Join(*workloads, data), b.path("workloads/"+data)))
	}
	for _, subject := range goSubjects {
		b.generateCost(subject, filepath.Join(module, subject), 3)
		// The subject's own test times both functions in turns, and prints the ratio.
		printed := run(module, "go", "test", "-count=1", "-v", "-run", "TestGain", "./"+subject)
		for _, gain := range gainLine.FindAllStringSubmatch(printed, -1) {
			fmt.Printf("| The original %s, a call | | The generated function | | %s |\n", gain[1], gain[2])
		}
	}
	const tenants = 500
	flags := filepath.Join(module, "flags")
	originals := must(filepath.Glob(filepath.Join(flags, "tenants", "*.json")))
	for i := len(originals); i < tenants; i++ {
		// A key of its own makes each tenant's static values, and so its residual, different.
		rules := strings.Replace(read(originals[i%len(originals)]), `"key": "`, fmt.Sprintf(`"key": "%d-`, i), 1)
		b.write(fmt.Sprintf("workloads/go/flags/tenants/tenant%d.json", i), rules)
	}
	b.generateCost(fmt.Sprintf("%d tenants of flags", tenants), flags, 1)
}

// generateCost compares `generate`, with Go's build cache warm and none of its own, with
// building and linking the package's tests.
func (b *bench) generateCost(name, folder string, rounds int) {
	generate := func() cost {
		hcl := filepath.Join(folder, "nauxflow.hcl")
		return b.command(b.bin+"nauxflow", "generate", hcl, "--no-cache", "--log-level", "error")
	}
	changes := 0
	build := func() cost {
		changes++
		edit := filepath.Join(folder, "edit.go")
		text := fmt.Appendf(nil, "package %s\n\nconst edit = %d\n", filepath.Base(folder), changes)
		check(os.WriteFile(edit, text, 0o644))
		return b.command("go", "test", "-C", folder, "-c", "-o", os.DevNull)
	}
	if rounds > 1 {
		generate()
		build()
	}
	costs := medians(rounds, generate, build)
	row("`generate`, "+name, costs[0], "`go test -c` after an edit", costs[1])
	memoryRow("`generate`, "+name+", largest process", costs[0], "`go test -c`", costs[1])
}
