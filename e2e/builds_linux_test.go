package e2e

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"unicode"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// goIn runs the go command with more in its environment, and returns what it printed and whether it succeeded.
func (p *project) goIn(env string, args ...string) (string, bool) {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), strings.Fields("CGO_ENABLED=0 "+env)...)
	output, err := cmd.CombinedOutput()
	return string(output), err == nil
}

func TestGeneratedGoIsRightInEveryBuild(t *testing.T) {
	p := newModule(t)
	testenv.Check(t, os.Remove(p.path("go.mod")))
	testenv.Check(t, os.CopyFS(p.dir, os.DirFS("testdata/builds")))
	// The package calls Double, so it does not compile without that.
	p.generate(0, "--only", "double")
	r := p.generate(1)
	r.says(
		"apply: there is no original to fall back to because of a go statement",
		"handOut: there is no original to fall back to because of handing out a static func",
		"the value of the field password, which ask never reads",
		"package alone declares copy",
		"the test of Longer has to call the original",
		"the test of KeyedHex has to call the original",
		"the test of KeyedURL has to call the original",
		"the test of KeyedPin has to call the original",
		"the generated files of Checksum hold all the arguments of a gocall",
	)
	for name, text := range p.tree(".") {
		hasSecret := strings.Contains(text, "hunter2") || strings.Contains(text, "4111111111")
		if strings.Contains(name, "_gen") && hasSecret {
			t.Errorf("%s has a value that is never read", name)
		}
	}
	checkConstraints(t, p)
	checkEachBuild(t, p)
	checkStandingAlone(t, p)
}

func checkConstraints(t *testing.T, p *project) {
	for name, want := range map[string]string{
		"tags_gen.go": "!prod", "tags_gen_other.go": "prod", "marked_gen.go": "!prod",
		"system_gen.go": "linux && !android", "size_gen.go": "linux", "limit_gen.go": "linux",
		"portable_gen.go": "", "exp_gen.go": "", "square_gen.go": "", "alone/lower_gen.go": "",
	} {
		_, line, _ := strings.Cut(p.read(name), "\n//go:build ")
		if got, _, _ := strings.Cut(line, "\n"); got != want {
			t.Errorf("%s is for %q, not %q", name, got, want)
		}
	}
	for _, name := range []string{"portable", "size", "limit"} {
		if _, err := os.Stat(p.path(name + "_gen_other.go")); err == nil {
			t.Errorf("%s has a file for other builds", name)
		}
	}
	if !strings.Contains(p.read("exp_gen.go"), ".Exp(") {
		t.Error("math.Exp was worked out on this machine")
	}
}

func checkEachBuild(t *testing.T, p *project) {
	// This is as if the file had been made with other Unicode tables, which gave another text.
	text := p.read("lowered_gen.go")
	if !strings.Contains(text, `"ab\u00e9"`) {
		t.Errorf("the text was not folded:\n%s", text)
	}
	p.write("lowered_gen.go", strings.NewReplacer(unicode.Version, "1.0.0", `"ab\u00e9"`, `"?"`).Replace(text))

	// Without inlining, Go calls errors.New only when it comes to that variable.
	builds := [][2]string{{"", "-gcflags=-l"}, {"", "-tags=prod"}}
	if runtime.GOARCH == "amd64" {
		builds = append(builds, [2]string{"GOARCH=386", "-tags="})
	}
	for _, build := range builds {
		if output, _ := p.goIn(build[0], "run", build[1], "."); output != "done\n" {
			t.Errorf("%s: %s", build, output)
		}
	}
	// The kept test has an original of its own.
	output, ok := p.goIn("", "test", "-vet=off", "-run", "FuzzWalk", "-v", ".")
	if !ok || !strings.Contains(output, "PASS: FuzzWalk") {
		t.Errorf("the kept test: %s", output)
	}
	if output, ok := p.goIn("GOOS=windows", "build", "-o", os.DevNull, "."); !ok {
		t.Errorf("for Windows: %s", output)
	}
}

func checkStandingAlone(t *testing.T, p *project) {
	if output, ok := p.goIn("", "build", "./alone"); !ok {
		t.Error(output)
	}
	if output, ok := p.goIn("GOARCH=386", "build", "./alone"); ok || !strings.Contains(output, "a 64-bit int") {
		t.Errorf("for 386: %s", output)
	}
	// This is as if Go had other tables.
	p.write("alone/lower_gen.go", strings.ReplaceAll(p.read("alone/lower_gen.go"), unicode.Version, "1.0.0"))
	if output, ok := p.goIn("", "build", "./alone"); ok || !strings.Contains(output, "was made with Unicode 1.0.0") {
		t.Errorf("with other tables: %s", output)
	}
}
