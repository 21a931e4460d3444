package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// This is the manual's way, with the checkout in place of a released version.
func TestGoToolNeedsNothingInstalled(t *testing.T) {
	const module = "github.com/nauxflow/nauxflow"
	p := newModule(t)
	p.bin = t.TempDir()
	p.write("scale.nx", scaleSource)
	const withGoBlock = "\ngo {\nfile = \"scale.go\"\nfunc = \"Scale\"\n}\n}"
	p.write("p.hcl", strings.Replace(withPipeline("r1"), "\n}", withGoBlock, 1))
	p.write("m.go", "package m\n\n//go:generate go tool -modfile=tools.mod nauxflow generate p.hcl\n")
	p.write("tools.sum", string(testenv.Read(t, testenv.Path("go.sum"))))
	// A stage of some other version is on PATH.
	testenv.Check(t, os.Symlink("/bin/false", p.bin+"/nauxflow-equiv"))
	before := p.read("go.mod")
	output, err := p.shell(p.dir, `
		export GOPROXY=off
		go mod init -modfile=tools.mod tools
		go mod edit -modfile=tools.mod -require=`+module+`@v0.0.0 -replace='`+module+`=`+testenv.Path()+`'
		go get -modfile=tools.mod -tool `+module+`/cmd/nauxflow
		go generate`)
	if err != nil || !strings.Contains(output, "scale.go: written") || p.read("go.mod") != before {
		t.Errorf("%v\n%s\n%s", err, output, p.read("go.mod"))
	}
}
