package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestAnUnchangedGenerationRunsNoStage(t *testing.T) {
	p := newModule(t)
	p.write("scale.nx", scaleSource)
	p.write("m.go", "package m\n")
	p.write("tenants/a.json", `{"k": 1}`)
	p.write("name.txt", "Scale")
	p.write("nauxflow.hcl", `
		variable "doc" { default = "Package m scales." }
		specialization "s" {
			for_each    = fileset("tenants", "*")
			source      = "scale.nx"
			static_file = "tenants/${each.key}"
			go {
				file = "scale.go"
				func = file("name.txt")
				doc  = var.doc
			}
		}`)
	check := func(code int, flags ...string) result {
		return p.generate(code, append(flags, "--check", "--log-level=debug")...)
	}
	p.generate(0).says("scale.go: written")
	for _, again := range []result{p.generate(0, "--log-level=debug"), check(0)} {
		again.says("s/a.json: admitted by r0d.validate", "scale.go: unchanged", "scale_test.go: unchanged")
		if again.stderr != "" {
			t.Errorf("it logs\n%s", again.stderr)
		}
	}
	if !check(0, "--no-cache").ranAStage() {
		t.Error("--no-cache runs no stage")
	}

	check(1, "--var", "doc=Another.")
	for name, content := range map[string]string{
		"scale.nx": strings.Replace(scaleSource, "2", "3", 1), "name.txt": "Grow", "scale_test.go": "\n",
		"tenants/a.json": `{"k": 2}`, "tenants/b.json": `{"k": 1}`, "m.go": "package other\n", ".gitignore": "*.json\n",
		"scale.go": p.read("scale.go") + "// edited\n",
	} {
		before, missing := os.ReadFile(p.path(name))
		p.write(name, content)
		check(1).says("StaleGo")
		if missing != nil {
			testenv.Check(t, os.Remove(p.path(name)))
		} else {
			p.write(name, string(before))
		}
	}
	if check(0).ranAStage() {
		t.Error("with all as it was, a stage runs")
	}
}

func TestAGenerationDependsOnWhatItsGoReads(t *testing.T) {
	p := newModule(t)
	p.write("factor.txt", "abc")
	p.write("m.go", "package m\n\nimport \"os\"\n\nfunc scale(k, x int64) int64 { return k * x }\n\n"+
		"func factor() int64 {\n\ttext, _ := os.ReadFile(\"factor.txt\")\n\treturn int64(len(text))\n}\n")
	p.write("nauxflow.hcl", goBlock("scale", `k = gocall("factor")`))
	p.generate(0).says("scale_gen.go: written")
	if again := p.generate(0, "--log-level=debug"); again.ranAStage() {
		t.Errorf("the second run logs\n%s", again.stderr)
	}
	p.write("factor.txt", "abcd")
	p.generate(1, "--check").says("StaleGo")
}
