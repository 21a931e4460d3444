package e2e

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func pages(t *testing.T) []string {
	return slices.Concat(testenv.Glob(t, testenv.Path("*.md")), testenv.Glob(t, testenv.Path("docs", "*.md")),
		testenv.Glob(t, testenv.Path("examples", "*.md")), testenv.Glob(t, testenv.Path("examples", "*", "README.md")))
}

func blocks(page []byte, language string) (all []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(page, -1) {
		all = append(all, string(match[1]))
	}
	return all
}

// clone copies the checkout, without what is built in it.
func clone(t *testing.T) string {
	dir := t.TempDir()
	skipped := []string{".git", ".tools", "bin", "dist", "out", "node_modules"}
	err := fs.WalkDir(os.DirFS(testenv.Path()), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains(skipped, entry.Name()) {
			return fs.SkipDir
		}
		if err == nil && entry.Type().IsRegular() {
			testenv.Write(t, dir, path, testenv.Read(t, testenv.Path(path)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func (p *project) shell(dir, command string) (string, error) {
	cmd := exec.Command("sh", "-ec", command)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "PATH="+p.bin+":"+os.Getenv("PATH"), "GOBIN="+p.bin,
		"NAUXFLOW_CACHE="+p.cache, "NAUXFLOW_SECRET_FILE="+p.cache+".secret", "NAUXFLOW_LOG=warn")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// In a console block, each line after "$ " is run from the top of a clone. The lines
// below it must be in its output, in order, and "..." stands for anything. It may fail
// only if they show an error.
func TestTheManualsSessions(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	p, dir := newProject(t), clone(t)
	p.bin = t.TempDir()
	readme := blocks(testenv.Read(t, testenv.Path("README.md")), "sh")
	twoCommands, install := readme[0], readme[1]
	if out, err := p.shell(dir, strings.ReplaceAll(install, "go test", "true")); err != nil {
		t.Fatalf("%s: %v\n%s", install, err, out)
	}
	if out, err := p.shell(p.dir, "nauxflow run '"+dir+"/examples/retry/pipeline.hcl'"); err != nil {
		t.Fatalf("outside the checkout: %v\n%s", err, out)
	}
	for _, page := range pages(t) {
		if strings.Contains(page, "stage-node") {
			continue // it has a test of its own
		}
		for _, block := range blocks(testenv.Read(t, page), "console") {
			for _, session := range strings.Split("\n"+block, "\n$ ")[1:] {
				command, shown, _ := strings.Cut(session, "\n")
				pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)), "\n", "\n(.*\n)*?")
				out, err := p.shell(dir, command)
				// Three dots stand for any text, or on a line of their own for any lines.
				pattern = strings.NewReplacer(`\.\.\.`+"\n", "", `\.\.\.`, ".*").Replace(pattern)
				shouldFail := strings.Contains(shown, "error[")
				if (err != nil) != shouldFail || !regexp.MustCompile(pattern).MatchString(out) {
					t.Errorf("%s: %s gives (%v):\n%s", page, command, err, out)
				}
			}
		}
	}
	// The tutorial has left a profile there.
	const newCode = "go tool nm logs | grep -q specialized"
	if out, err := p.shell(dir+"/examples/logs", "rm nauxflow.hcl\n"+twoCommands+newCode); err != nil {
		t.Errorf("%s: %v\n%s", twoCommands, err, out)
	}
}

// The README shows a built-in pipeline, with "..." for what it leaves out.
func TestTheREADMEsPipelineIsTheBuiltInOne(t *testing.T) {
	t.Parallel()
	shown := blocks(testenv.Read(t, testenv.Path("README.md")), "hcl")[0]
	shown = regexp.MustCompile(`#.*|\s`).ReplaceAllString(shown, "")
	builtIn := regexp.MustCompile(`\s`).ReplaceAll(testenv.Read(t, testenv.Path("pipelines", "r0.hcl")), nil)
	pattern := strings.NewReplacer(`=\{`, `=\{[^}]*`, `,\.\.\.`, `[^}]*`).Replace(regexp.QuoteMeta(shown))
	if !regexp.MustCompile(pattern).Match(builtIn) {
		t.Errorf("pipelines/r0.hcl does not match %s", pattern)
	}
}

// anchors returns what a link may name in a page, as GitHub makes that of each heading.
func anchors(page []byte) (all []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllSubmatch(page, -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(string(heading[1])), "")
		all = append(all, strings.ReplaceAll(words, " ", "-"))
	}
	return all
}

func TestTheManualsCodeAndLinks(t *testing.T) {
	t.Parallel()
	p, link := newProject(t), regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`)
	for _, page := range pages(t) {
		text := testenv.Read(t, page)
		for _, block := range blocks(text, "nx") {
			p.run(0, "show", p.write("block.nx", block))
		}
		for _, match := range link.FindAllSubmatch(text, -1) {
			target, anchor := page, string(match[2])
			if len(match[1]) > 0 {
				target = filepath.Join(filepath.Dir(page), string(match[1]))
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(testenv.Read(t, target)), anchor) {
				t.Errorf("%s: %s has no heading %s", page, target, anchor)
			}
		}
	}
}

func TestTheManualsFunctionIsGenerated(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	p, page := newProject(t), testenv.Read(t, testenv.Path("docs", "go-source.md"))
	p.write("logs/go.mod", "module logs\n\ngo 1.26\n")
	p.write("logs/logs.go", blocks(page, "go")[0])
	p.write("logs/nauxflow.hcl", blocks(page, "hcl")[0])
	p.write("logs/logs_test.go", `package logs

import "fmt"

func ExampleMatchLog() {
	fmt.Println(MatchLog("logs/web/app-07-eu.log"))
	fmt.Println(MatchLog("logs/web/app-7-eu.log"))
	// Output:
	// true <nil>
	// false <nil>
}
`)
	if out, err := p.shell(p.path("logs"), "go generate && go test"); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func TestAStageInNode(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	dir := testenv.Path("examples", "stage-node")
	if _, err := exec.LookPath("node"); err != nil {
		t.Skip("Node is not installed")
	}
	if _, err := os.Stat(filepath.Join(dir, "node_modules")); err != nil {
		t.Skip("run npm ci in examples/stage-node first")
	}
	p := newProject(t)
	p.needConfinement()
	p.run(0, "run", dir+"/pipeline.hcl").says("admitted by equiv.check", "trusted: csv.import gave `taps`",
		"confined by")
	p.run(0, "eval", "out/smooth", "--arg", "window=[4, 8, 16]").says("9.0\n")
	badTaps := p.write("taps.csv", "\ufeff1\r\n\r\nmany\r\n")
	p.run(1, "run", dir+"/pipeline.hcl", "--var", "taps="+badTaps).says("error[NotANumber]", "taps.csv:3")
}

func TestAReleaseIsReproducibleAndRunsAnywhere(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	p, name := newProject(t), "nauxflow-1.2.3-linux-"+runtime.GOARCH
	for _, checkout := range []string{testenv.Path(), clone(t)} {
		before, _ := os.ReadFile(p.path(name + ".tar.gz"))
		goCommand(t, checkout, "run", "./internal/tools/release", "-version", "1.2.3", "-out", p.dir,
			"linux/"+runtime.GOARCH)
		if before != nil && !bytes.Equal(before, []byte(p.read(name+".tar.gz"))) {
			t.Error("a build in another folder gives other bytes")
		}
	}
	if out, err := p.shell(p.dir, "sha256sum -c SHA256SUMS && tar xzf *.tar.gz"); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	p.bin = p.path(name)
	p.run(0, "--version").says("1.2.3")
	for _, stage := range p.report(0, name+"/examples/lightgbm/pipeline.hcl").Specializations[0].Stages {
		if filepath.Dir(stage.Plugin.Path) != p.bin {
			t.Errorf("it ran %s", stage.Plugin.Path)
		}
	}
	p.run(0, "run", name+"/examples/pricing/pipeline.hcl").says("3 admitted")
	p.finish(0, p.withGo("generate", name+"/examples/lightgbm/predict.hcl")).says("predict.go: written")
}

func TestTheGuidesEvaluatorBuildsAndConforms(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	p := newProject(t)
	guide := p.write("main.go", blocks(testenv.Read(t, testenv.Path("docs", "writing-a-stage.md")), "go")[0])
	goCommand(t, testenv.Path("examples", "stage-go"), "build", "-o", p.path("mine"), guide)
	p.run(0, "plugins", "test", "r0b=./mine", "--no-sandbox").says("r0b.evaluate passes")
	p.run(0, "run", "p.hcl", "--plugin", "r0b=./mine", "--no-sandbox").says("by " + p.path("mine"))
}
