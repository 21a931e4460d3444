package e2e

import (
	"os"
	"strings"
	"testing"
)

// Package a comes before z, which it imports. One pipeline file has both z and its own import, z/y.
var importingFiles = map[string]string{
	"a/a.go": "package main\n\nimport \"example.com/m/z\"\n\n//go:generate nauxflow generate nauxflow.hcl\n\n" +
		"func Add(k, x int) int { return z.FastMul(x) + k }\n\nfunc main() { println(FastAdd(10)) }\n",
	"a/nauxflow.hcl": goBlock("Add", "k = 1"),
	"z/z.go": "package z\n\nimport \"example.com/m/z/y\"\n\n//go:generate nauxflow generate nauxflow.hcl\n\n" +
		"func Mul(k, x int) int { return y.FastSub(x) * k }\n",
	"z/y/y.go": "package y\n\nfunc Sub(k, x int) int { return x - k }\n",
	"z/nauxflow.hcl": goBlock("Mul", "k = 3") +
		strings.NewReplacer(`"."`, `"y"`, "Sub_gen", "y/Sub_gen").Replace(goBlock("Sub", "k = 2")),
	// The generated test has to go elsewhere.
	"a/Add_gen_test.go": "package main\n",
}

func TestImportedPackagesAreGeneratedFirst(t *testing.T) {
	p := newModule(t)
	for name, content := range importingFiles {
		p.write(name, content)
	}
	generateAll := func(want string) {
		t.Helper()
		command := p.withGo()
		command.Path, command.Args = "/bin/sh", []string{"sh", "-c", "go generate ./... && go run ./a"}
		command.Env = append(command.Env, "PATH="+p.bin+":"+os.Getenv("PATH"))
		if r := p.finish(0, command); !strings.HasSuffix(r.stderr, want) {
			t.Errorf("want %q at the end of:\n%s", want, r.stderr)
		}
	}
	generateAll("\n25\n")
	p.write("z/y/y.go", strings.Replace(p.read("z/y/y.go"), "x - k", "x + k", 1))
	generateAll("\n37\n")

	p.finish(0, p.withGo("generate", "--check", "a/nauxflow.hcl"))
	own, generated := p.read("a/Add_gen_test.go"), p.read("a/Add_gen_stale_test.go")
	if own != "package main\n" || !strings.Contains(generated, "FastMul") {
		t.Error("the user's own test is not left alone, with the generated one beside it")
	}
}
