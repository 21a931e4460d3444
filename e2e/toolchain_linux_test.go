package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

const embedsEverything = `package main

import (
	"embed"
	"fmt"
)

//go:embed *
var all embed.FS

func count() int { entries, _ := all.ReadDir("."); return len(entries) }

func size() int { text, _ := all.ReadFile("Names_gen.go"); return len(text) }

func Names(n, x int) int { return n + x }

func Content(n, x int) int { return n + x }

func main() { fmt.Println(FastNames(0) == count()) }
`

func TestEmbedPatternsMatchWhatTheyWillInProduction(t *testing.T) {
	p := newModule(t)
	p.write("main.go", embedsEverything)
	names := goBlock("Names", `n = gocall("count")`)
	p.write("nauxflow.hcl", names+goBlock("Content", `n = gocall("size")`))
	p.generate(2, "--only", "Content").says("error[EmbedsGenerated]", "all embeds", "main.go:13")

	p.write("nauxflow.hcl", names)
	p.generate(0)
	if printed := goCommand(t, p.dir, "run", "."); printed != "true\n" {
		t.Errorf("the folded count is the real one: %s", printed)
	}
	goCommand(t, p.dir, "test", ".")
}

const dependsOnFlags = `package main

var linked = "default"

//line rules.y:10
func adder() func(int) int {
	n := 0
	add := func(x int) int { return x + n }
	n = len(linked) + tagged + overlaid
	return add
}

func Add(add func(int) int, x int) int { return add(x) }

func main() { println(adder()(0)) }
`

func TestTheHelperIsBuiltAsTheProgramIs(t *testing.T) {
	p := newModule(t)
	p.write("prod.go", "//go:build prod\n\npackage main\n\nconst tagged = 7000000\n")
	p.write("overlaid.go", "package main\n\nconst overlaid = 0\n")
	p.write("stand-in.txt", "package main\n\nconst overlaid = 650000\n")
	p.write("overlay.json", `{"Replace": {"overlaid.go": "stand-in.txt"}}`)
	p.write("nauxflow.hcl", strings.Replace(goBlock("Add", `add = gocall("adder")`), `"Add_gen`, `"alone/Add_gen`, 1))
	p.write("main.go", dependsOnFlags)
	p.write("go.env", "GOFLAGS=-race -cover -a -trimpath -buildmode=pie -toolexec=/absent -gcflags=all=-dwarf=false "+
		"-tags=prod -overlay=overlay.json '-ldflags=-s -w -X main.linked=abc'\n")
	withFlags := func(code int, environment ...string) result {
		generate := p.withGo("generate", "nauxflow.hcl")
		generate.Env = append(append(generate.Env, "GOFLAGS=", "GOENV="+p.path("go.env")), environment...)
		return p.finish(code, generate)
	}
	withFlags(0)
	if generated := p.read("alone/Add_gen.go"); !strings.Contains(generated, "7650003") {
		t.Errorf("the static value is not that of the user's build:\n%s", generated)
	}
	withFlags(2, "GOFLAGS=-gcflags=-lang=go1.21").says("error[GoFlags]", "-lang=go1.21")

	p.write("main.go", dependsOnFlags+"\nvar broken int = \"\"\n")
	withFlags(2).says("error[GoCompile]", "main.go:17")
}

// slowGo is a go command whose builds start a compiler that never ends.
const slowGo = `#!/bin/sh
[ "$1" = build ] || exec %q "$@"
mkdir "$GOTMPDIR/go-build1" "$TMPDIR/go-link1"
sleep 600 &
echo $! > %q
wait
`

func TestAnInterruptEndsTheCompiler(t *testing.T) {
	p := newModule(t)
	p.write("main.go", "package main\n\nfunc Add(k, x int) int { return k + x }\n\nfunc main() {}\n")
	p.write("nauxflow.hcl", goBlock("Add", "k = 1"))
	tools := t.TempDir()
	started := filepath.Join(tools, "started")
	realGo := filepath.Join(strings.TrimSpace(goCommand(t, p.dir, "env", "GOROOT")), "bin", "go")
	testenv.Check(t, os.WriteFile(filepath.Join(tools, "go"), fmt.Appendf(nil, slowGo, realGo, started), 0o700))

	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		generate := p.withGo("generate", "nauxflow.hcl")
		generate.Env = append(generate.Env, "PATH="+tools+":"+os.Getenv("PATH"), "GOTMPDIR=")
		testenv.Check(t, generate.Start())
		compiler := 0
		p.await("the compiler starts", func() bool {
			text, _ := os.ReadFile(started)
			compiler, _ = strconv.Atoi(strings.TrimSpace(string(text)))
			return compiler != 0
		})
		testenv.Check(t, generate.Process.Signal(signal))
		_ = generate.Wait()
		p.await("the compiler ends", func() bool {
			status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", compiler))
			return err != nil || strings.Contains(string(status), ") Z ")
		})
		if left := testenv.Must(os.ReadDir(p.tmp))(t); len(left) > 0 {
			t.Errorf("%v leaves %v", signal, left)
		}
		testenv.Check(t, os.Remove(started))
	}
}
