package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
)

const (
	lightgbmExample = "examples/lightgbm"
	ownModule       = "github.com/nauxflow/nauxflow"
)

// A listed package is what `go list` says of it.
type listed struct {
	ImportPath, Dir string
	GoFiles         []string
	Module          *module
}

type module struct{ Path, Version, Dir, GoVersion string }

// lightgbmModule makes that example a module of its own, since an archive has not the checkout's. What it imports
// goes in its vendor folder, so that it needs no network.
func lightgbmModule() ([]file, error) {
	byModule, err := importsOf("./" + lightgbmExample)
	if err != nil {
		return nil, err
	}
	var files []file
	add := func(name string, content []byte) {
		files = append(files, file{name: path.Join(lightgbmExample, name), mode: 0o644, content: content})
	}
	goVersion := byModule[ownModule][0].Module.GoVersion
	goMod := fmt.Sprintf("module %s/%s\n\ngo %s\n\n", ownModule, lightgbmExample, goVersion)
	var index string
	for _, name := range slices.Sorted(maps.Keys(byModule)) {
		m := byModule[name][0].Module
		if name == ownModule {
			m.Version = "v0.0.0" // any will do, since its files are here
		}
		goMod += fmt.Sprintf("require %s %s\n", name, m.Version)
		index += fmt.Sprintf("# %s %s\n## explicit; go %s\n", name, m.Version, m.GoVersion)
		if licence, err := os.ReadFile(filepath.Join(m.Dir, "LICENSE")); err == nil {
			add(path.Join("vendor", name, "LICENSE"), licence)
		}
		for _, p := range byModule[name] {
			index += p.ImportPath + "\n"
			for _, source := range p.GoFiles {
				content, err := os.ReadFile(filepath.Join(p.Dir, source))
				if err != nil {
					return nil, err
				}
				add(path.Join("vendor", p.ImportPath, source), content)
			}
		}
	}
	add("go.mod", []byte(goMod))
	add("vendor/modules.txt", []byte(index))
	return files, nil
}

// importsOf lists by module all that a package links, but for itself and the standard library.
func importsOf(pattern string) (map[string][]listed, error) {
	command := exec.Command("go", "list", "-mod=readonly", "-deps", "-json=ImportPath,Dir,GoFiles,Module", pattern)
	command.Stderr = os.Stderr
	printed, err := command.Output()
	if err != nil {
		return nil, err
	}
	byModule := map[string][]listed{}
	for decoder := json.NewDecoder(bytes.NewReader(printed)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		if p.Module != nil && p.ImportPath != path.Join(ownModule, pattern) {
			byModule[p.Module.Path] = append(byModule[p.Module.Path], p)
		}
	}
	return byModule, nil
}
