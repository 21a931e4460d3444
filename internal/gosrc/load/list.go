package load

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/nauxflow/nauxflow/diag"
)

// This file runs `go list` itself. go/packages cannot be told how to end it, nor to keep the user's own overlay.

// A listing is what `go list` says of one package.
type listing struct {
	ImportPath, Name, Dir                          string
	GoFiles, CgoFiles, CompiledGoFiles, EmbedFiles []string
	Imports                                        []string
	// ImportMap has the imports that are not written as their paths.
	ImportMap map[string]string
	Module    *packages.Module
	Error     *struct{ Pos, Err string }
	// DepOnly says that the package is only imported, and no pattern matches it.
	DepOnly bool
}

const listingFields = "ImportPath,Name,Dir,GoFiles,CgoFiles,CompiledGoFiles,EmbedFiles,Imports,ImportMap,Module," +
	"Error,DepOnly"

// list describes the package in a folder and all that it imports, in dependency order.
func (t *toolchain) list(ctx context.Context, folder string, flags ...string) ([]listing, error) {
	return t.listMatching(ctx, folder, flags, []string{"."})
}

// listMatching is like list, for the packages that some patterns match.
func (t *toolchain) listMatching(ctx context.Context, folder string, flags, patterns []string) ([]listing, error) {
	args := slices.Concat([]string{"list", "-e", "-deps", "-json=" + listingFields}, t.flags, flags, patterns)
	output, _, err := t.run(ctx, folder, args...)
	var listings []listing
	for decoder := json.NewDecoder(bytes.NewReader(output)); err == nil && decoder.More(); {
		listings = append(listings, listing{})
		err = decoder.Decode(&listings[len(listings)-1])
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, listError(folder, err.Error())
	}
	if len(listings) == 0 {
		return nil, listError(folder, "it holds no package")
	}
	return listings, nil
}

// listOverlaid is list with the user's own overlay, and some files laid over that.
func (t *toolchain) listOverlaid(
	ctx context.Context, folder string, files map[string][]byte, flags ...string,
) ([]listing, error) {
	scratch, err := os.MkdirTemp("", "nauxflow-go-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	description, _, err := t.replaced.Extend(scratch, files)
	if err != nil {
		return nil, err
	}
	return t.list(ctx, folder, append(flags, "-overlay="+description)...)
}

func listError(folder, message string) error {
	fault := diag.New("GoPackage", "Go cannot load the package: %s", message).
		Try("run `go build` in that folder, which must be inside a module")
	if strings.Contains(message, "requires go") {
		fault = fault.Try("install that version of Go, and a nauxflow built with it")
	}
	fault.Place.File = folder
	return fault
}

// list returns the package and all that it imports, in dependency order, as they are without the generated files.
func (p *Package) list(ctx context.Context) ([]*packages.Package, error) {
	listings, err := p.toolchain.listOverlaid(ctx, p.Folder, p.blanks(), "-compiled")
	if err != nil {
		return nil, err
	}
	var listed []*packages.Package
	var faults diag.List
	p.Listed = map[string]*packages.Package{}
	for _, one := range listings {
		if one.Error != nil {
			faults = append(faults, p.fromToolchain(one.complaint())...)
		}
		p.Root = one.asPackage(p.Listed)
		p.Listed[one.ImportPath] = p.Root
		if one.ImportPath != "unsafe" {
			listed = append(listed, p.Root)
		}
	}
	return listed, faults.Err()
}

// complaint returns the listing's error as the go command would print it.
func (l listing) complaint() string {
	return strings.TrimPrefix(l.Error.Pos+": "+strings.TrimSpace(l.Error.Err), ": ")
}

// asPackage returns the listing with absolute paths, given the packages that come before it.
func (l listing) asPackage(earlier map[string]*packages.Package) *packages.Package {
	converted := &packages.Package{
		ID: l.ImportPath, PkgPath: l.ImportPath, Name: l.Name, Dir: l.Dir, Module: l.Module,
		GoFiles:         l.absolute(slices.Concat(l.GoFiles, l.CgoFiles)),
		CompiledGoFiles: l.absolute(l.CompiledGoFiles),
		EmbedFiles:      l.absolute(l.EmbedFiles),
		Imports:         map[string]*packages.Package{},
	}
	for _, path := range l.Imports {
		if earlier[path] != nil {
			converted.Imports[path] = earlier[path]
		}
	}
	for written, path := range l.ImportMap {
		if earlier[path] != nil {
			delete(converted.Imports, path)
			converted.Imports[written] = earlier[path]
		}
	}
	return converted
}

func (l listing) absolute(files []string) []string {
	var paths []string
	for _, file := range files {
		if !filepath.IsAbs(file) {
			file = filepath.Join(l.Dir, file)
		}
		paths = append(paths, file)
	}
	return paths
}

// ImportedFolders returns the folders of the user's own packages that the one in a folder imports, directly or
// not, each after those that it imports. It includes one that has no Go file yet.
func ImportedFolders(ctx context.Context, folder string) ([]string, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	tools, err := findToolchain(ctx, folder)
	if err != nil {
		return nil, err
	}
	listings, err := tools.list(ctx, folder)
	if err != nil {
		return nil, err
	}
	own := listings[len(listings)-1].Module
	var folders []string
	for _, one := range listings[:len(listings)-1] {
		if one.Module != nil && one.Module.Main && one.Dir != "" {
			folders = append(folders, one.Dir)
		} else if own != nil && one.Error != nil && strings.HasPrefix(one.ImportPath+"/", own.Path+"/") {
			folders = append(folders, filepath.Join(own.Dir, strings.TrimPrefix(one.ImportPath, own.Path)))
		}
	}
	return folders, nil
}
