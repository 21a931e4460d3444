// Package gotarget is the user's Go package, as `nauxflow generate` finds and changes it. It
// needs no Go toolchain, and looks at no build constraint that differs from machine to machine.
package gotarget

import (
	"bytes"
	"errors"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/gofile"
)

// A Package is a folder's Go package, less the files that are about to be replaced.
type Package struct {
	Name     string
	Declared gofile.Declared
	// GoVersion is that of its module, such as "go1.21". It is empty if there is no go.mod.
	GoVersion string
	// owners has the file that declares each name.
	owners map[string]string
}

var ignoredByBuild = regexp.MustCompile(`(?m)^//go:build ignore\s*$`)

// A goFile is what one file adds to its package.
type goFile struct {
	name, packageName string
	declared          gofile.Declared
}

// ReadPackage reads a folder, which need not exist. The package has the name that its files give
// it, or else wantedName, or else the folder's.
func ReadPackage(folder, wantedName string, replaced []string) (*Package, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, text.Unreadable(folder, err)
	}
	var files []goFile
	for _, entry := range entries {
		name := entry.Name()
		isGo := strings.HasSuffix(name, ".go") && !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "_")
		if !isGo || entry.IsDir() || slices.Contains(replaced, name) {
			continue
		}
		source, err := text.ReadBytes(filepath.Join(folder, name), largestFile)
		if err != nil {
			return nil, err
		}
		if !ignoredByBuild.Match(beforePackageClause(source)) {
			file := goFile{name: name, declared: gofile.Declared{}}
			file.packageName = file.declared.Add(source)
			files = append(files, file)
		}
	}

	p := &Package{Declared: gofile.Declared{}, GoVersion: goVersionOf(folder), owners: map[string]string{}}
	p.Name = packageName(folder, wantedName, files)
	for _, file := range files {
		if file.packageName == p.Name {
			p.add(file)
		}
	}
	return p, nil
}

func goVersionOf(folder string) string {
	content, err := os.ReadFile(filepath.Join(folder, "go.mod"))
	switch {
	case err != nil && folder == filepath.Dir(folder):
		return ""
	case err != nil:
		return goVersionOf(filepath.Dir(folder))
	}
	if module, err := modfile.ParseLax("go.mod", content, nil); err == nil && module.Go != nil {
		return "go" + module.Go.Version
	}
	return "go1.16" // as the go command assumes
}

func beforePackageClause(source []byte) []byte {
	before, _, _ := bytes.Cut(source, []byte("\npackage "))
	return before
}

func packageName(folder, wantedName string, files []goFile) string {
	// Build tags can let a folder hold files of several packages.
	isWanted := func(file goFile) bool { return file.packageName == wantedName }
	if wantedName != "" && slices.ContainsFunc(files, isWanted) {
		return wantedName
	}
	for _, file := range files {
		isExternalTest := strings.HasSuffix(file.name, "_test.go") && strings.HasSuffix(file.packageName, "_test")
		if file.packageName != "" && !isExternalTest {
			return file.packageName
		}
	}
	if wantedName != "" {
		return wantedName
	}
	name := notInPackageName.ReplaceAllString(filepath.Base(folder), "")
	if !token.IsIdentifier(name) || name == "_" {
		return "generated"
	}
	return name
}

var notInPackageName = regexp.MustCompile(`[^A-Za-z0-9_]`)

// Add takes in a file that is about to be written.
func (p *Package) Add(name string, source []byte) {
	file := goFile{name: name, declared: gofile.Declared{}}
	file.declared.Add(source)
	p.add(file)
}

func (p *Package) add(file goFile) {
	for name, declaration := range file.declared {
		p.Declared[name], p.owners[name] = declaration, file.name
	}
}

// Claim notes that a file is to declare a name. If one already does, it returns that file's name.
func (p *Package) Claim(name, file string) (owner string) {
	if p.owners[name] != "" {
		return p.owners[name]
	}
	p.owners[name] = file
	return ""
}
