package e2e

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func TestGoFromASwappedPrinterIsUnchecked(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("p.hcl", withPipeline("r1"))
	swap := []string{"--no-sandbox", "--plugin", "gogen=" + rogue(t)}
	p.run(0, append([]string{"run", "p.hcl"}, swap...)...).says("admitted by equiv.check", "unchecked: go/residual.go")

	// This one happens to be honest, which verify can tell by printing again. It cannot tell that of --out.
	verify := append([]string{"verify", "out/s", "--against", "p.hcl", "--strict"}, swap...)
	p.run(0, verify...)
	p.run(1, append(verify, "--out", "deploy")...).says("from a swapped printer")
}

// Whoever can write to the cache can seal any entry, so none may hold Go.
func TestTheCacheHoldsNoGo(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.write("p.hcl", withPipeline("r1"))
	p.run(0, "run", "p.hcl")
	printed := []byte(p.read("out/s/go/residual.go"))
	for _, entry := range testenv.Glob(t, p.cache, "*") {
		if bytes.Contains(testenv.Read(t, entry), printed) {
			t.Errorf("%s holds the Go", entry)
		}
	}
}

func TestAClosedOutputLeavesNoFolderBehind(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	reader, writer, err := os.Pipe()
	testenv.Check(t, err)
	defer writer.Close()
	testenv.Check(t, reader.Close())
	cmd := p.command("run", "p.hcl")
	cmd.Stdout, cmd.Stderr = writer, writer
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 3 {
		t.Errorf("got %v, want exit code 3", err)
	}
	for _, dir := range []string{p.path("out"), p.tmp} {
		for _, entry := range testenv.Must(os.ReadDir(dir))(t) {
			if strings.Contains(entry.Name(), "nauxflow-") {
				t.Errorf("%s is left in %s", entry.Name(), dir)
			}
		}
	}
	p.run(0, "verify", "out/s")
}
