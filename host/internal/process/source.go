package process

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/nauxflow/nauxflow/diag"
)

// A Source says where a plugin comes from.
type Source struct {
	Name string
	// Path is empty for the plugin that is installed under this name.
	Path string
	// Pins, if there are any, are the SHA-256 digests that the executable may have.
	Pins       []string
	Args, Read []string
	// Stock says that this is one of nauxflow's own.
	Stock bool
	// Place is where it was declared, if anywhere.
	Place diag.Place
}

// Installed returns the path of nauxflow-NAME, beside this executable or else in an
// absolute folder of PATH. It returns "" if there is none.
func Installed(name string) string { return cmp.Or(beside(name), OnPath(fileOf(name))) }

func fileOf(name string) string {
	if runtime.GOOS == "windows" {
		return "nauxflow-" + name + ".exe"
	}
	return "nauxflow-" + name
}

// beside returns the path of nauxflow-NAME in this executable's folder, or "".
func beside(name string) string {
	self, err := os.Executable()
	if err != nil {
		return ""
	}
	self, _ = filepath.EvalSymlinks(self)
	path := filepath.Join(filepath.Dir(self), fileOf(name))
	if _, err := os.Lstat(path); err != nil || !filepath.IsAbs(path) {
		return ""
	}
	return path
}

// OnPath finds a program in the absolute folders of PATH, or returns "".
func OnPath(file string) string {
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, file)); err == nil && filepath.IsAbs(dir) {
			return path
		}
	}
	return ""
}
