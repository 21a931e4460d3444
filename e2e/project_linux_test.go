package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// A project is a working folder, with a cache and a TMPDIR of its own.
type project struct {
	*testing.T
	dir, bin, tmp, cache string
	// through is a command that runs nauxflow.
	through []string
}

// scale.nx is what most tests specialize.
const (
	scaleSource = "fn main(k: I64, x: I64) -> I64 {\n  (k *% 2) * x\n}\n"
	scaleSpec   = "specialization \"s\" {\n  source = \"scale.nx\"\n  static = { k = %d }\n}\n"
)

func newProject(t *testing.T) *project {
	p := &project{T: t, dir: t.TempDir(), bin: testenv.Bin(t), tmp: t.TempDir(), cache: t.TempDir()}
	p.write("scale.nx", scaleSource)
	p.write("p.hcl", fmt.Sprintf(scaleSpec, 3))
	return p
}

func (p *project) path(name string) string { return filepath.Join(p.dir, name) }

func (p *project) write(name, content string) string { return testenv.Write(p, p.dir, name, content) }

func (p *project) read(name string) string { return string(testenv.Read(p, p.dir, name)) }

var rogue = func() func(testing.TB) string {
	var once sync.Once
	var path string
	return func(t testing.TB) string {
		once.Do(func() { path = testenv.Build(t, "./e2e/rogue") })
		return path
	}
}()

// swap returns a block that makes the rogue a plugin.
func (p *project) swap(name string, args ...string) string {
	list, _ := json.Marshal(append([]string{}, args...))
	return fmt.Sprintf("plugin %q {\n  path = %q\n  args = %s\n}\n", name, rogue(p), list)
}

func (p *project) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(p.Context(), 5*time.Minute) // only so that a hang ends
	p.Cleanup(cancel)
	args = slices.Concat(p.through, []string{filepath.Join(p.bin, "nauxflow")}, args)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env = p.dir, []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + p.tmp, "NAUXFLOW_CACHE=" + p.cache}
	cmd.Env = append(cmd.Env, "NAUXFLOW_SECRET_FILE="+p.cache+".secret")
	return cmd
}

type result struct {
	*testing.T
	stdout, stderr string
}

// run runs nauxflow, which must exit with a code, not panic, and not drive the terminal.
func (p *project) run(code int, args ...string) result {
	p.Helper()
	return p.finish(code, p.command(args...))
}

func (p *project) finish(code int, cmd *exec.Cmd) result {
	p.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	r := result{p.T, stdout.String(), stderr.String()}
	panicked := strings.Contains(r.stderr, "\ngoroutine ")
	drivesTerminal := strings.ContainsAny(r.stdout+r.stderr, "\x1b\r\a\u009b\u202e")
	if cmd.ProcessState.ExitCode() != code || panicked || drivesTerminal {
		p.Fatalf("%.300q: got %v, want exit code %d and plain text\n%.3000s\n%.3000s",
			cmd.Args, err, code, r.stdout, r.stderr)
	}
	return r
}

// measure is run, and also returns the peak memory of the largest process, in MB.
func (p *project) measure(code int, args ...string) (result, int) {
	p.Helper()
	measured := *p
	measured.through = []string{rogue(p), "measure", p.path("peak")}
	r := measured.run(code, args...)
	return r, testenv.Must(strconv.Atoi(p.read("peak")))(p) / 1e6
}

func (r result) says(parts ...string) {
	r.Helper()
	// A long message is broken into lines, which are indented.
	said := r.stdout + r.stderr
	joined := regexp.MustCompile(`\n {4,}`).ReplaceAllString(said, " ")
	isSaid := func(part string) bool { return strings.Contains(said, part) || strings.Contains(joined, part) }
	if lacking := slices.DeleteFunc(slices.Clone(parts), isSaid); len(lacking) > 0 {
		r.Errorf("the output lacks %q:\n%.3000s\n%.9000s", lacking, r.stdout, r.stderr)
	}
}

// A report is what `run --json` prints, as docs/commands.md has it.
type report struct {
	Enforced        struct{ Confinement, Limits []string }
	Specializations []struct {
		Name, Status, Bundle, Stale string
		Validators                  []string
		Identities                  map[string]string
		Nodes                       struct{ Source, Residual int }
		Diagnostics                 diag.List
		Stages                      []struct {
			Name, Operation, Status string
			Plugin                  struct {
				Path, SHA256 string
				Stock        bool
			}
		}
	}
}

func (p *project) report(code int, args ...string) (r report) {
	p.Helper()
	stdout := p.run(code, append([]string{"run", "--json"}, args...)...).stdout
	testenv.Check(p, json.Unmarshal([]byte(stdout), &r))
	return r
}

// tree returns every file under a folder of the project.
func (p *project) tree(dir string) map[string]string {
	files, root := map[string]string{}, os.DirFS(p.path(dir))
	_ = fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = string(testenv.Must(fs.ReadFile(root, path))(p))
		}
		return nil
	})
	return files
}

func (p *project) publishedNothing() {
	p.Helper()
	if files := p.tree("out"); len(files) > 0 {
		p.Errorf("%d files were published", len(files))
	}
}

// stages lists the command lines of the live processes that nauxflow started here.
func (p *project) stages() (commands []string) {
	paths, _ := filepath.Glob("/proc/[0-9]*")
	for _, path := range paths {
		if cwd, _ := os.Readlink(path + "/cwd"); strings.HasPrefix(cwd, p.tmp+"/") {
			command, _ := os.ReadFile(path + "/cmdline")
			commands = append(commands, string(command))
		}
	}
	return commands
}

// await waits for what another process brings about.
func (p *project) await(what string, holds func() bool) {
	p.Helper()
	for began := time.Now(); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			p.Fatalf("it never came about that %s; the stages are %q", what, p.stages())
		}
	}
}

func (p *project) leftNoProcess() {
	p.Helper()
	p.await("every stage ended", func() bool { return p.stages() == nil })
}

func (p *project) needConfinement() {
	if len(p.report(0, "p.hcl", "--out", p.TempDir(), "--no-cache").Enforced.Confinement) == 0 {
		p.Skip("this kernel cannot confine a stage")
	}
}

// copyBin gives the project binaries of its own, which a test may change.
func (p *project) copyBin(dir string) {
	for _, path := range testenv.Glob(p, p.bin, "*") {
		copyExecutable(p.T, path, filepath.Join(dir, filepath.Base(path)))
	}
	p.bin = dir
}

// copyExecutable leaves the copying to cp: a file that this process has open for
// writing cannot be run while any of its children is between fork and exec.
func copyExecutable(t *testing.T, from, to string) {
	if out, err := exec.Command("cp", from, to).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

// goCommand runs the go command in a folder.
func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%.3000s", args, err, out)
	}
	return string(out)
}
