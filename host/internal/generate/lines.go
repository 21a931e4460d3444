package generate

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// This file says what a stack trace calls the files of the original. A name that goes in is one of the request's: the
// package's import path, a slash and the file's own name.

// withFileNames returns a program whose lines have other names for their files.
func withFileNames(program gofile.Program, start gofile.Line, rename func(string) string) gofile.Program {
	program.Lines.Start, program.Lines.All = start, slices.Clone(program.Lines.All)
	for i, line := range program.Lines.All {
		program.Lines.All[i].File = rename(line.File)
	}
	return program
}

// forCommit names the files so that they are the same on every machine. No linter takes such a name for the user's own
// file, so the printer can have all that is said of it ignored.
func forCommit(program gofile.Program, loaded *load.Package, job *load.Job) gofile.Program {
	start := gofile.Line{File: filepath.Base(job.File), Number: 1}
	return withFileNames(program, start, func(name string) string { return trimmed(loaded, name) })
}

// forBuild names the files as the compiler does in the rest of one build.
func forBuild(program gofile.Program, loaded *load.Package, job *load.Job, trimPath bool) gofile.Program {
	rename := func(name string) string {
		if trimPath {
			return trimmed(loaded, name)
		}
		return filepath.ToSlash(onDisk(loaded, name))
	}
	entry := loaded.Program.Fset.PositionFor(job.Function.Pos(), false)
	return withFileNames(program, gofile.Line{File: rename(entry.Filename), Number: entry.Line}, rename)
}

func onDisk(loaded *load.Package, name string) string {
	return filepath.Join(loaded.Listed[path.Dir(name)].Dir, path.Base(name))
}

// trimmed names a file as -trimpath does.
func trimmed(loaded *load.Package, name string) string {
	module := loaded.Listed[path.Dir(name)].Module
	if module == nil || module.Version == "" {
		return name
	}
	return module.Path + "@" + module.Version + strings.TrimPrefix(name, module.Path)
}
