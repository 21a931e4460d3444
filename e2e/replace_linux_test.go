package e2e

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// newReplacing returns a project that is testdata/replace. With entries, its pipeline file replaces only those.
func newReplacing(t *testing.T, entries ...string) *project {
	p := newModule(t)
	testenv.Check(t, os.Remove(p.path("go.mod")))
	testenv.Check(t, os.CopyFS(p.dir, os.DirFS("testdata/replace")))
	if entries != nil {
		p.write("nauxflow.hcl", replaceBlocks(entries...))
	}
	return p
}

func replaceBlocks(entries ...string) (blocks string) {
	for _, entry := range entries {
		blocks += fmt.Sprintf("specialization %[1]q {\n  source = \".\"\n  entry = %[1]q\n  replace = true\n}\n", entry)
	}
	return blocks
}

// goWith runs `nauxflow go`, and takes each argument that starts with a capital for a part of the environment.
func (p *project) goWith(code int, args ...string) result {
	p.Helper()
	cmd := p.withGo("go")
	for ; regexp.MustCompile(`^[A-Z]+=`).MatchString(args[0]); args = args[1:] {
		cmd.Env = append(cmd.Env, args[0])
	}
	cmd.Args = append(cmd.Args, args...)
	return p.finish(code, cmd)
}

func (r result) prints(want string) result {
	r.Helper()
	if r.stdout != want {
		r.Errorf("it prints %q, want %q\n%.3000s", r.stdout, want, r.stderr)
	}
	return r
}

// ranAStage reports whether a run with --log-level debug started any.
func (r result) ranAStage() bool { return strings.Contains(r.stderr, "ran:") }

func TestGoCommandRunsTheReplacedFunctions(t *testing.T) {
	p := newReplacing(t)
	before := p.tree(".")
	first := p.goWith(0, "-v", "--log-level=debug", "run", ".").prints(goCommand(t, p.dir, "run", "."))
	for _, entry := range []string{"score", "tally.Add", "depth", "late", "label", "separator"} {
		first.says("nauxflow: " + entry + " is replaced")
	}

	// All that follows has the same source and target, and so starts no stage.
	again := p.goWith(0, "--log-level=debug", "run", "-ldflags", "-X main.version=7", ".")
	again.says(" v7 ")
	const left = "nauxflow: rescue stays as it is: it calls recover, which works only in the very function that was " +
		"deferred (entries.go:57)\n"
	if !first.ranAStage() || again.stderr != left {
		t.Errorf("the first run says\n%s\nand the second\n%s", first.stderr, again.stderr)
	}
	echo := p.withGo("go", "run", "-C", p.dir, ".", "-tags", "echo")
	echo.Dir, echo.Stdin = p.tmp, strings.NewReader("from stdin")
	p.finish(0, echo).prints("from stdin")

	p.goWith(0, "GOBIN="+p.tmp, "-C", "unused", "install", "..")
	trace, _ := exec.Command(filepath.Join(p.tmp, "app"), "divide").CombinedOutput()
	frames := regexp.MustCompile(`main\.(.*)\(.*\n\t(\S+)`).FindAllSubmatch(trace, -1)
	if len(frames) < 3 || !bytes.Contains(frames[0][1], []byte("specialized")) {
		t.Fatalf("the stack is\n%s", trace)
	}
	division, entry := frames[0], frames[len(frames)-2]
	if string(division[2]) != p.path("entries.go:17") || string(entry[2]) != p.path("entries.go:7") ||
		string(entry[1]) != "score" {
		t.Errorf("the stack is\n%s", trace)
	}
	p.checkSignals()
	if !maps.Equal(p.tree("."), before) {
		t.Error("the module has changed")
	}
	if left, _ := filepath.Glob(filepath.Join(p.tmp, "nauxflow-*")); left != nil {
		t.Errorf("%q are left", left)
	}
}

// checkSignals interrupts `nauxflow go run` as a terminal would, and then ends another as a supervisor would.
func (p *project) checkSignals() {
	start := func() (*exec.Cmd, *bufio.Reader) {
		cmd := p.withGo("go", "run", ".", "wait")
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		output := bufio.NewReader(testenv.Must(cmd.StdoutPipe())(p))
		testenv.Check(p, cmd.Start())
		testenv.Must(output.ReadString('\n'))(p)
		return cmd, output
	}
	cmd, output := start()
	testenv.Check(p, syscall.Kill(-cmd.Process.Pid, syscall.SIGINT))
	rest, _ := io.ReadAll(output)
	// go run exits with 1 after an interrupt, or with 0 if its program has ended first. nauxflow's own code would be 3.
	_ = cmd.Wait()
	if string(rest) != "interrupted\n" || !slices.Contains([]int{0, 1}, cmd.ProcessState.ExitCode()) {
		p.Errorf("after an interrupt it prints %q, and ends with %v", rest, cmd.ProcessState)
	}

	cmd, _ = start()
	defer syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) //nolint:errcheck // go run leaves its program running
	testenv.Check(p, cmd.Process.Signal(syscall.SIGTERM))
	_ = cmd.Wait()
	if cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGTERM {
		p.Errorf("after SIGTERM it ends with %v", cmd.ProcessState)
	}
}

func TestGoCommandSpecializesForThatVeryBuild(t *testing.T) {
	p := newReplacing(t, "score", "separator")
	p.goWith(0, "test", ".", "-run", "Alias|Specialized").says("ok")
	p.goWith(1, "test", "-run=Fails").says("as it should")
	p.goWith(0, "test", "-cover", "-run=Alias").says("score stays as it is: coverage", "ok")

	// The user's overlay changes the file of the entries, and a tag changes a constant.
	changed := testenv.Write(t, p.tmp, "entries.go", strings.Replace(p.read("entries.go"), "3, 5, 7", "3, 5, 100", 1))
	overlay := testenv.Write(t, p.tmp, "overlay.json", fmt.Sprintf(`{"Replace": {"entries.go": %q}}`, changed))
	want := goCommand(t, p.dir, "run", "-overlay", overlay, "-tags=double", ".")
	p.goWith(0, "-v", "run", "-overlay", overlay, "-tags", "double", ".").prints(want).says("score is replaced")
	p.goWith(0, "GOFLAGS=-tags=double -overlay="+overlay, "-v", "run", ".").prints(want).says("score is replaced")
	testenv.Write(t, p.tmp, "entries.go", strings.Replace(p.read("entries.go"), "3, 5, 7", "3, 5, 200", 1))
	p.goWith(0, "run", "-overlay", overlay, "-tags", "double", ".").says("416 -1 203 ")

	// With -n, nothing is compiled for the other system.
	cross := p.goWith(0, "GOOS=windows", "-v", "build", "-n", "-trimpath", "-overlay="+overlay, "-o", os.DevNull)
	cross.says("score is replaced", "separator stays as it is: it depends on the build", "000000_nauxflow0.go")
	if strings.Contains(cross.stderr, "000000_nauxflow1.go") {
		t.Error("the function for this system is in the build for another")
	}
}

func TestGoCommandFailsClosed(t *testing.T) {
	p := newReplacing(t, "depth")
	build := []string{"build", "-o", "program"}
	p.write("nauxflow.hcl", replaceBlocks("depth")+p.swap("r1", "other-residual"))
	p.goWith(1, build...).says("the residual or its witness is wrong")

	p.write("clock.go", "package main\n\nimport \"time\"\n\nvar began = time.Now().UnixNano()\n\n"+
		"func since(now int64) int64 { return now - began }\n")
	p.write("nauxflow.hcl", strings.Replace(replaceBlocks("since"), "}", "frozen = [\"main.began\"]\n}", 1))
	p.goWith(1, build...).says("error[Differs]")

	p.write("nauxflow.hcl", replaceBlocks("dpeth"))
	p.goWith(2, build...).says("error[UnknownEntry]", `did you mean "depth"?`)
	p.write("nauxflow.hcl", replaceBlocks("depth"))
	p.goWith(2, "build", "-overlay=absent.json").says("cannot read the overlay absent.json")
	p.goWith(2, "build", "-C", "absent").says("cannot change to absent")
	p.goWith(2, "vet").says("one of build, test, run, install")
	p.goWith(2, "build", "-unheard-of").says("nothing is replaced", "flag provided but not defined")
	p.write("clock.go", "package main\n\nvar broken int = \"text\"\n")
	p.goWith(1, build...).says("depth stays as it is", "./clock.go:3:18: cannot use")
	testenv.Check(t, os.Remove(p.path("nauxflow.hcl")))
	p.goWith(2, build...).says("there is no nauxflow.hcl", "nauxflow scan")
	if _, err := os.Stat(p.path("program")); err == nil {
		t.Error("a program was built")
	}
}
