package used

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

	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gosrc/session"
	"github.com/nauxflow/nauxflow/internal/gosrc/snapshot"
)

// Opened returns the paths that are opened or looked at while a job's values are made.
// It leaves out the static values that are sensitive, since a path could be one, or lead to one.
func Opened(
	ctx context.Context, p *load.Package, runner session.Runner, job *load.Job, folded []string,
) ([]string, error) {
	opens := func(declared Declaration) bool { return mayOpen(p, declared) }
	if !slices.ContainsFunc(By(p, job, folded), opens) {
		return nil, nil
	}
	again := *p
	again.LogsFiles, again.Jobs = true, nil
	for _, other := range p.Jobs {
		copied := *other
		copied.Unchosen, copied.Instances = other.AllInstances(), nil
		if other == job && !job.IsSensitive() {
			copied.Unchosen, copied.Instances = other.Unchosen, slices.Clone(other.Instances)
		}
		again.Jobs = append(again.Jobs, &copied)
	}
	log, start := &openedLog{paths: map[string]bool{}}, runner.Start
	runner.Start = func(command session.Command) (session.Process, error) {
		command.Stderr = io.MultiWriter(log, command.Stderr)
		return start(command)
	}
	if err := snapshot.Take(ctx, &again, runner); err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Keys(log.paths)), nil
}

// InModules returns those of some paths that are in the user's modules.
func InModules(p *load.Package, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !slices.ContainsFunc(p.Modules, func(module string) bool {
			below, err := filepath.Rel(module, path)
			return err == nil && filepath.IsLocal(below)
		})
	})
}

// mayOpen reports whether a declaration of the standard library ran early, and may have used package os to read.
func mayOpen(p *load.Package, declared Declaration) bool {
	if !declared.Standard || !declared.Early || declared.Package == "fmt" || declared.Package == "log" {
		return false
	}
	return declared.Package == "os" || declared.Node == nil && p.Listed[declared.Package].Imports["os"] != nil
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
		quoted, isLogged := strings.CutPrefix(strings.TrimSpace(string(l.line)), load.OpenedMarker)
		if path, err := strconv.Unquote(quoted); isLogged && err == nil {
			l.paths[filepath.Clean(path)] = true
		}
		l.line = nil
	}
	return len(text), nil
}
