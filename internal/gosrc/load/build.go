package load

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gosrc/goinput"
)

//go:embed helper/*.go
var helperFiles embed.FS

// The names that the overlay adds to the source's folder. Init functions run in the order of
// their files' names, so the hook's is the last.
const (
	HelperFolder = "nauxflow_helper"
	HookFile     = "zzzzzzzz_nauxflow.go"
)

// LanguageLine lets a file use a recent Go, whatever its module says.
const LanguageLine = "//go:build " + OldestGo + "\n\n"

// HelperPath returns the import path of package helper in the helper program.
func (p *Package) HelperPath() string { return p.Root.PkgPath + "/" + HelperFolder }

// helperNames returns the paths of the files that the overlay adds, or of enough of them to tell if a pattern sees any.
func (p *Package) helperNames() []string {
	folder := filepath.Join(p.Folder, HelperFolder)
	return []string{
		filepath.Join(p.Folder, HookFile), filepath.Join(folder, "serve.go"), filepath.Join(folder, "main", "main.go"),
	}
}

// Overlay returns the files that make the package a helper program. The jobs that the hook
// has no generated function for get stubs.
func (p *Package) Overlay(h Hook) (map[string][]byte, error) {
	for _, name := range []string{HelperFolder, HookFile} {
		if _, err := os.Lstat(filepath.Join(p.Folder, name)); err == nil {
			return nil, diag.New("NameTaken", "%s has a %s, and nauxflow needs that name for its helper program",
				p.Folder, name).Try("rename it")
		}
	}
	overlay := p.blanks()
	var files []goinput.File
	for _, name := range p.Root.GoFiles {
		files = append(files, goinput.File{Name: name, Text: p.Texts[name]})
	}
	for i, file := range p.withStubs(files, callOriginal, h.Generated) {
		if len(file.Text) != len(files[i].Text) {
			overlay[file.Name] = file.Text
		}
	}

	folder := filepath.Join(p.Folder, HelperFolder)
	names, _ := fs.Glob(helperFiles, "helper/*.go")
	for _, name := range names {
		if !strings.HasSuffix(name, "_test.go") {
			text, _ := helperFiles.ReadFile(name)
			overlay[filepath.Join(folder, path.Base(name))] = slices.Concat([]byte(LanguageLine), text)
		}
	}
	overlay[filepath.Join(folder, "start", "start.go")] = fmt.Appendf(nil,
		"package start\n\nimport helper %q\n\nfunc init() { helper.Start() }\n", p.HelperPath())
	overlay[filepath.Join(folder, "main", "main.go")] = fmt.Appendf(nil,
		"package main\n\nimport _ %q\n\nfunc main() {}\n", p.Root.PkgPath)
	if p.LogsFiles {
		overlay[filepath.Join(folder, "start", "logger.go")] = []byte(
			strings.Replace(loggerText, "MARKER", strconv.Quote(OpenedMarker), 1))
	}
	overlay[filepath.Join(p.Folder, HookFile)] = p.HookText(h)
	p.hideHelper(overlay)
	return overlay, nil
}

// Build makes a helper program in a scratch folder. It returns its path, and what the compiler remarked.
func (p *Package) Build(ctx context.Context, scratch string, overlay map[string][]byte, flags ...string) (
	program, remarks string, err error,
) {
	description, replace, err := p.toolchain.replaced.Extend(scratch, overlay)
	if err != nil {
		return "", "", err
	}
	program = filepath.Join(scratch, "helper.exe")
	main := "./" + HelperFolder + "/main"
	if p.Root.Name == "main" {
		main = "."
	}
	if p.LogsFiles {
		flags = append(slices.Clip(flags), "-ldflags=-checklinkname=0")
	}
	args := slices.Concat([]string{"build", "-overlay", description, "-o", program},
		p.toolchain.flags, p.toolchain.withLinkerFlags(flags), []string{main})
	_, remarks, err = p.toolchain.run(ctx, p.Folder, args...)
	if ctx.Err() != nil {
		return "", "", ctx.Err()
	}
	if err != nil {
		faults := p.fromToolchain(err.Error())
		for name, standIn := range replace {
			for i := range faults {
				if faults[i].Place.File == standIn {
					faults[i].Place.File = name
				}
			}
		}
		return "", "", faults
	}
	return program, remarks, nil
}
