package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

func load(t *testing.T, path string) *Image {
	image := testenv.Must(Load(path, t.TempDir()))(t)
	t.Cleanup(image.Close)
	return image
}

// installed finds a program of the system's, or skips the test.
func installed(t *testing.T, name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		t.Skipf("there is no %s", name)
	}
	return path
}

// confined runs an image to its end, and returns all that it wrote and how it ended.
func confined(t *testing.T, image *Image, spec Spec) string {
	if _, err := Available(); err != nil {
		t.Skip(err)
	}
	if spec.Scratch == "" {
		spec.Scratch = t.TempDir()
	}
	spec.Memory, spec.FileSize, spec.Confined, spec.Env = 2<<30, 1<<20, true, []string{}
	var output strings.Builder
	process := testenv.Must(image.Start(spec, &output, &output))(t)
	<-process.Done
	return output.String() + process.Ending()
}

const succeeded = "ended with exit status 0"

func TestFilesMoveWithinScratchAndNotAcrossItsEdge(t *testing.T) {
	mv, scratch, outside := load(t, installed(t, "mv")), t.TempDir(), t.TempDir()
	testenv.Write(t, scratch, "a/file", "inside")
	testenv.Write(t, scratch, "b/other", "")
	secret := testenv.Write(t, outside, "secret", "outside")
	move := func(from, to string) string {
		return confined(t, mv, Spec{Args: []string{from, to}, Scratch: scratch, Read: []string{outside}})
	}

	// mv copies when it cannot rename, so the file must be the very same one afterwards.
	before := testenv.Must(os.Stat(filepath.Join(scratch, "a/file")))(t)
	got := move("a/file", "b/file")
	after, err := os.Stat(filepath.Join(scratch, "b/file"))
	if got != succeeded || err != nil || !os.SameFile(before, after) {
		t.Errorf("renaming within scratch: %s, %v", got, err)
	}
	for from, to := range map[string]string{"b/file": outside, secret: "a"} {
		if got := move(from, to); strings.HasSuffix(got, succeeded) {
			t.Errorf("%s was moved to %s", from, to)
		}
	}
	if left := testenv.Glob(t, outside, "*"); len(left) != 1 || left[0] != secret {
		t.Errorf("outside, there is now %q", left)
	}
}

func TestAStageMayNotStopItself(t *testing.T) {
	got := confined(t, load(t, installed(t, "bash")), Spec{Args: []string{"-c", "echo started; kill -STOP $$"}})
	if !strings.HasPrefix(got, "started\n") || !strings.Contains(got, "stopped itself") {
		t.Errorf("got %q", got)
	}
}

func TestJavaRuns(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a virtual machine")
	}
	java := testenv.Must(filepath.EvalSymlinks(installed(t, "java")))(t)
	settings, _ := filepath.Glob("/etc/java*") // where Debian keeps them
	spec := Spec{Args: []string{"-Xmx64m", "-version"}, Read: append(settings, filepath.Dir(filepath.Dir(java)))}
	if got := confined(t, load(t, installed(t, "java")), spec); !strings.HasSuffix(got, succeeded) {
		t.Errorf("got %q", got)
	}
}

func TestAProgramFindsLibrariesBesideItself(t *testing.T) {
	cc, dir := installed(t, "cc"), t.TempDir()
	testenv.Write(t, dir, "lib/seven.c", "int seven(void) { return 7; }")
	testenv.Write(t, dir, "main.c", "int seven(void); int main(void) { return seven(); }")
	for _, args := range []string{
		"-shared -fPIC -o lib/libseven.so lib/seven.c",
		"-o main main.c -Llib -lseven -Wl,-rpath,$ORIGIN/lib",
	} {
		cmd := exec.Command(cc, strings.Fields(args)...)
		cmd.Dir = dir
		testenv.Must(cmd.CombinedOutput())(t)
	}
	path := filepath.Join(dir, "main")
	image := load(t, path)
	if got := confined(t, image, Spec{Read: []string{filepath.Join(dir, "lib")}}); got != "ended with exit status 7" {
		t.Errorf("with its library, it gives %q", got)
	}
	if got := confined(t, image, Spec{}); !strings.Contains(got, "libseven.so") {
		t.Errorf("with its library hidden, it gives %q", got)
	}
	if image.Changed() {
		t.Error("running it counts as a change")
	}
	if err := os.WriteFile(path, testenv.Read(t, path), 0); err != nil || !image.Changed() {
		t.Errorf("writing to it does not count as a change (%v)", err)
	}
}

func TestACopyOutlastsAChangeToTheOriginal(t *testing.T) {
	path := testenv.Write(t, t.TempDir(), "script", "#!/bin/sh\necho first\n")
	_ = os.Chmod(path, 0o755)
	image := load(t, path)
	_ = os.WriteFile(path, []byte("#!/bin/sh\necho second\n"), 0)
	if got := confined(t, image, Spec{}); got != "first\n"+succeeded || image.Changed() {
		t.Errorf("got %q", got)
	}
}
