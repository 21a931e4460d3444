package process

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/diag"
)

// `go tool nauxflow` builds the host and nothing else. The host then has the go command build each of its other
// programs from the very source that it was built from. Its go.mod lists them as tools, so they are kept in Go's
// build cache, where the host itself came from.

// Stock returns the path of one of nauxflow's own programs, or "" if there is none. That is the one beside this
// executable; else one from the same module version, if this was built as a dependency; else one on PATH.
func Stock(name string) (string, error) {
	if found := beside(name); found != "" || ownModule() == nil {
		return cmp.Or(found, OnPath(fileOf(name))), nil
	}
	once, _ := built.LoadOrStore(name, sync.OnceValues(func() (string, error) { return build(name) }))
	return once.(func() (string, error))()
}

// built has, by name, a function that builds a program once.
var built sync.Map

// ownModule is nil unless this executable was built from a downloaded module, or from one that replaces it.
var ownModule = sync.OnceValue(func() *debug.Module {
	info, hasInfo := debug.ReadBuildInfo()
	if !hasInfo || info.Main.Sum == "" && info.Main.Replace == nil {
		return nil
	}
	return &info.Main
})

// ownVersion is the module whose files were compiled. Its Sum is empty if that was a folder.
func ownVersion() *debug.Module { return cmp.Or(ownModule().Replace, ownModule()) }

func build(name string) (string, error) {
	source, err := ownSource()
	var printed []byte
	if err == nil {
		printed, err = runGo(source, "tool", "-n", path.Join(ownModule().Path, "cmd", "nauxflow-"+name))
	}
	if err != nil {
		const message = "nauxflow-%s is not beside nauxflow, and cannot be built from %s %s: %v"
		return "", diag.New("PluginMissing", message, name, ownVersion().Path, ownVersion().Version, err).
			Try("mend that, or install every binary with `go install %s/cmd/...@VERSION`", ownModule().Path)
	}
	return strings.TrimSpace(string(printed)), nil
}

// ownSource finds the folder of the module that this executable was built from.
var ownSource = sync.OnceValues(func() (string, error) {
	own := ownVersion()
	if own.Sum == "" {
		return replacementFolder(own.Path)
	}
	// Outside any module, the user's go.mod has no say and stays as it is.
	printed, err := runGo(os.TempDir(), "mod", "download", "-json", own.Path+"@"+own.Version)
	var downloaded struct{ Dir, Sum, Error string }
	_ = json.Unmarshal(printed, &downloaded) // what it lacks is reported below
	switch {
	case downloaded.Error != "":
		return "", errors.New(downloaded.Error)
	case err != nil:
		return "", err
	case downloaded.Sum != own.Sum:
		return "", fmt.Errorf("that version now has the checksum %s, and had %s", downloaded.Sum, own.Sum)
	}
	return downloaded.Dir, nil
})

// replacementFolder finds the folder that a replace directive names, which is most often written from a go.mod.
func replacementFolder(written string) (string, error) {
	if filepath.IsAbs(written) {
		return written, nil
	}
	_, thisFile, _, _ := runtime.Caller(0)
	root, found := strings.CutSuffix(thisFile, "/host/internal/process/stock.go")
	if !found || !filepath.IsAbs(root) {
		return "", errors.New("-trimpath has hidden where that folder is; write its absolute path in go.mod")
	}
	return root, nil
}

// runGo runs the go command for this machine, whatever the user's own build is for.
func runGo(folder string, args ...string) ([]byte, error) {
	command := exec.Command("go", args...)
	var complaints bytes.Buffer
	command.Dir, command.Stderr = folder, &complaints
	command.Env = append(command.Environ(),
		"GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH, "GOFLAGS=-mod=readonly -buildvcs=false", "GOWORK=off")
	printed, err := command.Output()
	if err != nil && complaints.Len() > 0 {
		err = errors.New(strings.TrimSpace(complaints.String()))
	}
	return printed, err
}

// Digests identifies this executable and some of its stock plugins.
func Digests(names []string) ([]canon.Hash, error) {
	digests := make([]canon.Hash, len(names)+1)
	var group errgroup.Group
	group.Go(func() (err error) {
		digests[len(names)], err = digestOf(os.Executable())
		return err
	})
	for i, name := range names {
		if beside(name) == "" && ownModule() != nil && ownVersion().Sum != "" {
			continue // it is built from a source whose checksum this executable holds
		}
		group.Go(func() (err error) {
			digests[i], err = digestOf(Stock(name))
			return err
		})
	}
	return digests, group.Wait()
}

func digestOf(program string, notFound error) (canon.Hash, error) {
	if notFound != nil {
		return canon.Hash{}, notFound
	}
	file, err := os.Open(program)
	if err != nil {
		return canon.Hash{}, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return canon.Hash(hash.Sum(nil)), err
}
