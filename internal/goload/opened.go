package goload

import (
	"bytes"
	"context"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/nauxflow/nauxflow/internal/goinput"
)

// Package os tells a logger of each file that it opens or looks at, which is how `go test` knows what a test depends
// on. To learn what a job's values were read from, the helper program is run once more with such a logger.

// openedMarker starts a line of the logger's, which then has a quoted path.
const openedMarker = "\x00nauxflow-opened "

// loggerText is a file of the package that starts the helper. It is initialized as soon as that package's imports are.
const loggerText = `package start

import (
	"os"
	"path/filepath"
	"strconv"
	_ "unsafe"
)

//go:linkname setLogger internal/testlog.SetLogger
func setLogger(interface {
	Getenv(string)
	Stat(string)
	Open(string)
	Chdir(string)
})

type logger struct{}

var report, folder = os.Stderr, ""

func (logger) Getenv(string)     {}
func (logger) Chdir(name string) { folder = absolute(name) }
func (l logger) Stat(name string) { l.Open(name) }
func (logger) Open(name string)  { report.WriteString("\n" + MARKER + strconv.Quote(absolute(name)) + "\n") }

func absolute(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

var _ = func() bool { setLogger(logger{}); return true }()
`

// Opened returns the paths in the user's modules that are opened or looked at while a job's values are made.
// It leaves out the static values that are sensitive, since a path could be one, or lead to one.
func (p *Package) Opened(ctx context.Context, runner Runner, job *Job, folded []string) ([]string, error) {
	if !slices.ContainsFunc(p.Used(job, folded), p.mayOpen) {
		return nil, nil
	}
	again := *p
	again.logsFiles, again.Jobs = true, nil
	for _, other := range p.Jobs {
		copied := *other
		copied.Unchosen, copied.Instances = other.all(), nil
		if other == job && !job.hasSecret() {
			copied.Unchosen, copied.Instances = other.Unchosen, slices.Clone(other.Instances)
		}
		again.Jobs = append(again.Jobs, &copied)
	}
	log, start := &openedLog{paths: map[string]bool{}}, runner.Start
	runner.Start = func(command Command) (Process, error) {
		command.Stderr = io.MultiWriter(log, command.Stderr)
		return start(command)
	}
	if err := again.Snapshot(ctx, runner); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(log.paths)), func(path string) bool {
		return !slices.ContainsFunc(p.modules, func(module string) bool {
			below, err := filepath.Rel(module, path)
			return err == nil && filepath.IsLocal(below)
		})
	}), nil
}

func (job *Job) hasSecret() bool {
	return slices.ContainsFunc(job.all(), func(instance goinput.Instance) bool {
		return slices.ContainsFunc(instance.Statics, func(static goinput.Static) bool { return static.Sensitive })
	})
}

// mayOpen reports whether a declaration of the standard library ran early, and may have used package os to read.
func (p *Package) mayOpen(declared Declaration) bool {
	if !declared.Standard || !declared.Early || declared.Package == "fmt" || declared.Package == "log" {
		return false
	}
	return declared.Package == "os" || declared.Node == nil && p.listed[declared.Package].Imports["os"] != nil
}

// An openedLog picks the logger's lines out of what a helper program prints.
type openedLog struct {
	mutex sync.Mutex
	line  []byte
	paths map[string]bool
}

func (l *openedLog) Write(text []byte) (int, error) {
	const longest = 16 << 10
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for part := range bytes.Lines(text) {
		if len(l.line) < longest {
			l.line = append(l.line, part...)
		}
		if !bytes.HasSuffix(part, []byte("\n")) {
			continue
		}
		quoted, isLogged := strings.CutPrefix(strings.TrimSpace(string(l.line)), openedMarker)
		if path, err := strconv.Unquote(quoted); isLogged && err == nil {
			l.paths[filepath.Clean(path)] = true
		}
		l.line = nil
	}
	return len(text), nil
}
