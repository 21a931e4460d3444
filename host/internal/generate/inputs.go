package generate

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/folder"
	"github.com/nauxflow/nauxflow/internal/gosrc/used"
	"github.com/nauxflow/nauxflow/internal/gostale"
)

// An inputList gathers what a generated file was made from, for its test.
type inputList struct {
	*gostale.Test
	// project is the folder that holds the pipeline file and the generated file's module. Paths
	// that are not written from the pipeline file differ from machine to machine, unless they are inside it.
	project string
}

// addInputs adds the inputs of each block of a file.
func (g *Generation) addInputs(ctx context.Context, test *gostale.Test, out *output) error {
	for _, block := range out.blocks {
		spec, origins := out.firstSpec(block), out.originsOf(block)
		test.Pipeline = origins.File
		l := inputList{Test: test, project: projectFolder(out.path, origins.File)}
		l.addHCL(block.Title, origins)
		g.watch(append(origins.VariableFiles, origins.File, out.path)...)
		for _, read := range origins.Reads {
			g.watch(read.Path)
			if !read.Absolute || l.isInProject(read.Path) {
				l.addRead(read, origins.Reads)
			}
		}
		if !spec.IsGo {
			continue
		}
		if err := g.tools.Sources.AddInputs(test, spec); err != nil {
			return err
		}
		opened, err := g.tools.Sources.Opened(ctx, spec)
		if err != nil {
			return err
		}
		g.recollection.opened = append(g.recollection.opened, opened...)
		loaded, _ := g.tools.Sources.Instance(spec).Loaded()
		opened = used.InModules(loaded, opened)
		g.watch(opened...)
		for _, embedding := range loaded.Embeddings {
			for _, name := range embedding.Files {
				g.watch(filepath.Join(embedding.Folder, name))
			}
		}
		for _, path := range opened {
			l.addOpened(path, opened)
		}
	}
	slices.Sort(test.Unwatched)
	test.Unwatched = slices.Compact(test.Unwatched)
	return nil
}

func projectFolder(generated, pipeline string) string {
	project := filepath.Dir(folder.RealPath(generated))
	for above := project; above != filepath.Dir(above); above = filepath.Dir(above) {
		if _, err := os.Stat(filepath.Join(above, "go.mod")); err == nil {
			project = above
			break
		}
	}
	for !(inputList{project: project}).isInProject(pipeline) && project != filepath.Dir(project) {
		project = filepath.Dir(project)
	}
	return project
}

func (l inputList) isInProject(path string) bool {
	below, err := filepath.Rel(l.project, folder.RealPath(path))
	return err == nil && filepath.IsLocal(below)
}

func (l inputList) relative(path string) string { return gostale.Relative(filepath.Dir(l.File), path) }

// addFile adds a file, or a part of one, unless it is private.
func (l inputList) addFile(part string, kind gostale.Kind, path string, args ...string) {
	file := l.relative(path)
	if gostale.IsPrivate(path, l.File) {
		l.Unwatched = append(l.Unwatched, file+", which git ignores")
		return
	}
	input := gostale.Input{What: file, Kind: kind, Args: append([]string{file}, args...)}
	if kind == gostale.RawFile {
		input.Args = []string{".", file}
	}
	if part != "" {
		input.What = part + " in " + file
	}
	l.Inputs = append(l.Inputs, input)
}

// addHCL adds a block, and the locals and variables that it uses.
func (l inputList) addHCL(title string, origins config.Origins) {
	l.addFile("specialization "+title, gostale.HCL, origins.File, "specialization "+title)
	for _, name := range origins.Locals {
		l.addFile("local."+name, gostale.HCL, origins.File, "locals", name)
	}
	for _, name := range origins.Variables {
		l.addFile("the default of var."+name, gostale.HCL, origins.File, "variable "+name, "default")
		l.addFile("the type of var."+name, gostale.HCL, origins.File, "variable "+name, "type")
		for _, file := range origins.VariableFiles {
			kind := gostale.HCL
			if strings.EqualFold(filepath.Ext(file), ".json") {
				kind = gostale.JSONFile
			}
			if l.isInProject(file) {
				l.addFile(name, kind, file, name)
			}
		}
	}
}

func (l inputList) addRead(read config.Read, all []config.Read) {
	switch {
	case read.By == "fileset":
		var paths []string
		for _, other := range all {
			paths = append(paths, other.Path)
		}
		l.addNames(read.Path, read.Pattern, paths)
	case read.By == "fileexists":
		l.addPresence(read.Path)
	case read.By == "file":
		l.addFile("", gostale.TextFile, read.Path)
	case read.By == "static_file":
		l.addFile("", gostale.JSONFile, read.Path)
	case read.By == "source" && filepath.Ext(read.Path) == ".nx":
		l.addFile("", gostale.NXFile, read.Path)
	case !isFolder(read.Path):
		l.addFile("", gostale.RawFile, read.Path)
	}
}

// addOpened adds a path that the user's Go looked at, among others.
func (l inputList) addOpened(path string, all []string) {
	_, missing := os.Stat(path)
	switch {
	case missing != nil:
		l.addPresence(path)
	case isFolder(path):
		l.addNames(path, "*", all)
	case !gostale.IsGenerated(path):
		l.addFile("", gostale.RawFile, path)
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// addNames adds which files of a folder match a pattern. If git ignores one that was read, a checkout has fewer.
func (l inputList) addNames(dir, pattern string, read []string) {
	isIgnored := func(path string) bool {
		return inputList{project: folder.RealPath(dir)}.isInProject(path) && gostale.IsIgnored(path, l.File)
	}
	place := gostale.RelativeFolder(filepath.Dir(l.File), dir)
	if slices.ContainsFunc(read, isIgnored) {
		l.Unwatched = append(l.Unwatched, "which files are in "+place+", since git ignores some")
		return
	}
	var globs gostale.Globs
	globs.Add(pattern)
	l.Inputs = append(l.Inputs, globs.Input("which files match "+place+"/"+pattern, place))
}

// addPresence adds whether a file exists.
func (l inputList) addPresence(path string) {
	if gostale.IsIgnored(path, l.File) {
		l.Unwatched = append(l.Unwatched, l.relative(path)+", which git ignores")
		return
	}
	// Its folder may be missing too.
	dir := filepath.Dir(path)
	for !isFolder(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	name, _ := filepath.Rel(dir, path)
	var globs gostale.Globs
	globs.AddName(filepath.ToSlash(name))
	place := gostale.RelativeFolder(filepath.Dir(l.File), dir)
	l.Inputs = append(l.Inputs, globs.Input("whether "+l.relative(path)+" exists", place))
}
