// Package testenv gives tests the real binaries, the checkout's files and the
// shared material.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Path returns the absolute path of a file in the checkout.
func Path(elements ...string) string {
	_, self, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(self), "..", "..", ".."}, elements...)...)
}

// Shared returns the path of a file in the shared folder beside the checkout. It
// skips the test if the file is not there.
func Shared(t testing.TB, elements ...string) string {
	t.Helper()
	path := Path(append([]string{"..", "shared"}, elements...)...)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("no shared material: %v", err)
	}
	return path
}

// Bin returns a folder that holds nauxflow and every stock plugin, built from the
// checkout. Tests must not change it.
func Bin(t testing.TB) string {
	t.Helper()
	dir, err := stock()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Build builds a main package of the checkout, given as "./some/folder", and
// returns the executable's path. Tests must not change the file.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	dir, err := build("helpers", pkg)
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, filepath.Base(pkg))
}

// stock leaves out nauxflow-fleet, which is slow to build and which few tests need.
var stock = sync.OnceValues(func() (string, error) {
	commands, _ := filepath.Glob(Path("cmd", "nauxflow*")) // the pattern is well formed
	commands = slices.DeleteFunc(commands, func(path string) bool { return filepath.Base(path) == "nauxflow-fleet" })
	return build("stock", commands...)
})

// build keeps its results under bin/, where the go command leaves alone what is up
// to date, so that test packages share one build.
func build(folder string, packages ...string) (string, error) {
	dir := Path("bin", "test", folder)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	arguments := append([]string{"build", "-buildvcs=false", "-o", dir + string(filepath.Separator)}, packages...)
	cmd := exec.Command("go", arguments...)
	cmd.Dir = Path()
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", packages, err, out)
	}
	return dir, nil
}

// Must returns a function that gives v, or fails the test with err:
//
//	p := testenv.Must(canon.DecodeProgram(b))(t)
func Must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// Read returns the content of a file.
func Read(t testing.TB, path ...string) []byte {
	t.Helper()
	return Must(os.ReadFile(filepath.Join(path...)))(t)
}

// Write makes a file, and its folder, and returns its path.
func Write[T string | []byte](t testing.TB, dir, name string, content T) string {
	t.Helper()
	path := filepath.Join(dir, name)
	Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Check(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

// Glob returns the paths that match a pattern, of which there must be some.
func Glob(t testing.TB, pattern ...string) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(pattern...))
	if len(paths) == 0 {
		t.Fatalf("nothing matches %v", pattern)
	}
	return paths
}

// Example returns the text of a file under examples/.
func Example(t testing.TB, path string) string {
	t.Helper()
	return string(Read(t, Path("examples", path)))
}

// Seeds returns how many seeds a property test tries: all, or a tenth under -short.
func Seeds(all uint64) uint64 {
	if testing.Short() {
		return all / 10
	}
	return all
}

// SkipIfShort skips a test that takes seconds, under -short.
func SkipIfShort(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it takes seconds")
	}
}

// Check ends the test if there is an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
