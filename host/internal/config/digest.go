package config

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/nauxflow/nauxflow/canon"
)

// observations are what a file's functions have found outside it.
type observations struct {
	mutex sync.Mutex
	// results has a digest of what each call gave, and rawFiles the paths that are left for a run to read.
	results  map[string]canon.Hash
	rawFiles map[string]bool
}

// observed wraps a function whose result depends on more than its arguments.
func (l *loader) observed(name string, call func([]string) (cty.Value, error)) func([]string) (cty.Value, error) {
	return func(args []string) (cty.Value, error) {
		result, err := call(args)
		shown := "an error"
		if err == nil && result.Type() == cty.String {
			shown = "text " + result.AsString()
		} else if err == nil {
			shown = result.GoString()
		}
		l.seen.mutex.Lock()
		defer l.seen.mutex.Unlock()
		l.seen.results[fmt.Sprintf("%s%q", name, args)] = canon.HashOf([]byte(shown))
		return result, err
	}
}

func (l *loader) noteRawFile(path string) {
	l.seen.mutex.Lock()
	defer l.seen.mutex.Unlock()
	l.seen.rawFiles[path] = true
}

// Inputs returns a digest of all that the file was evaluated from, and of which specializations are chosen. It also
// lists the files that a run of those goes on to read, other than Go packages and plugins.
func (f *File) Inputs(chosen []*Spec) (digest canon.Hash, files []string) {
	l, hash := f.loader, sha256.New()
	l.seen.mutex.Lock()
	defer l.seen.mutex.Unlock()
	// fmt prints a map in the order of its keys.
	fmt.Fprintf(hash, "%q %q %#v %v %q\n", l.path, l.contents, l.variables, l.changedVariables, l.seen.results)
	files = slices.Collect(maps.Keys(l.seen.rawFiles))
	for _, spec := range chosen {
		fmt.Fprintf(hash, "%q %t\n", spec.Name, spec.IsGo)
		if !spec.IsGo {
			files = append(files, spec.Source)
		}
		if spec.StaticFile != "" {
			files = append(files, spec.StaticFile)
		}
	}
	slices.Sort(files)
	return canon.Hash(hash.Sum(nil)), slices.Compact(files)
}

// HasSecrets reports whether any value of the file is sensitive.
func (f *File) HasSecrets() bool { return f.loader.hasSecrets.Load() }
