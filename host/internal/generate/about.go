package generate

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/tools/go/packages"

	"github.com/nauxflow/nauxflow/canon"
	"github.com/nauxflow/nauxflow/host/internal/config"
	"github.com/nauxflow/nauxflow/host/internal/gosource"
	"github.com/nauxflow/nauxflow/internal/gofile"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gostale"
)

// This file has what a generated file tells its reader. It names things and gives no value, which might be a secret.

// about returns the header's paragraph for each function of a file.
func (g *Generation) about(out *output) string {
	var paragraphs []string
	for _, block := range out.blocks {
		spec := out.firstSpec(block)
		var entry, code string
		var statics []string
		if instance := g.tools.Sources.Instance(spec); instance != nil {
			loaded, job := instance.Loaded()
			entry, statics = loaded.Root.PkgPath+"."+job.Entry, staticsOfGo(job)
			code = listing("Folded", instance.Folded()) + listing("Frozen", job.Frozen) +
				listing("Logic of", modulesOf(instance))
		} else {
			entry, statics = describeNX(g.programs[spec])
		}
		paragraphs = append(paragraphs, fmt.Sprintf("%s is a specialization of %s.\n", block.Func, entry)+
			listing("Static", statics)+listing("Made from", dataOf(out, block))+code)
	}
	return strings.Join(paragraphs, "\n")
}

// listing gives each item a line, so that one more is one more line. It is empty if there are none.
func listing(label string, items []string) string {
	var lines strings.Builder
	for _, item := range items {
		fmt.Fprintf(&lines, "  %-10s %s\n", label+":", strings.ReplaceAll(item, "\n", "?"))
	}
	return lines.String()
}

// describeNX names the entry of a source that is not Go, and its static parameters.
func describeNX(program gofile.Program) (entry string, statics []string) {
	names, err := canon.DecodeNames(program.Names)
	if err != nil || names.Function(names.Entry) == nil {
		return "a program with no names", nil
	}
	function := names.Function(names.Entry)
	for i, param := range function.Locals[:min(len(function.Params), len(function.Locals))] {
		if !slices.Contains(names.Dynamic, uint32(i)) {
			statics = append(statics, param.Name)
		}
	}
	return function.Name, statics
}

func staticsOfGo(job *load.Job) (statics []string) {
	for _, instance := range job.AllInstances() {
		for _, static := range instance.Statics {
			described := static.Parameter
			if static.Call != "" {
				described += ", by a call of " + static.Call
			}
			if static.Sensitive {
				described += " (sensitive)"
			}
			statics = append(statics, described)
		}
	}
	slices.Sort(statics)
	return slices.Compact(statics)
}

// dataOf lists the files and the variables that a block's values come from. A fileset stands for its files.
func dataOf(out *output, block *config.GoBlock) (names []string) {
	origins := out.originsOf(block)
	project := inputList{project: projectFolder(out.path, origins.File)}
	for _, read := range origins.Reads {
		isInSet := func(set config.Read) bool {
			below, err := filepath.Rel(set.Path, read.Path)
			matches, _ := doublestar.Match(set.Pattern, filepath.ToSlash(below))
			return set.By == "fileset" && err == nil && matches
		}
		isGoSource := read.By == "source" && out.firstSpec(block).IsGo
		switch name := gostale.Relative(filepath.Dir(out.path), read.Path); {
		case read.By == "fileexists" || isGoSource || read.Absolute && !project.isInProject(read.Path):
		case read.By == "fileset":
			names = append(names, path.Join(name, read.Pattern))
		case !slices.ContainsFunc(origins.Reads, isInSet):
			names = append(names, name)
		}
	}
	for _, name := range origins.Variables {
		names = append(names, "var."+name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// modulesOf lists the modules whose code or values a function may hold. That errs on the side of more.
func modulesOf(instance *gosource.Instance) (modules []string) {
	declarations, loaded := instance.Used()
	for _, declared := range declarations {
		_, isType := declared.Object.(*types.TypeName)
		switch listed := loaded.Listed[declared.Package]; {
		case isType || declared.TypeOnly:
		case declared.Standard:
			modules = append(modules, "the standard library of "+version.Lang(loaded.Request().GoVersion))
		case listed != nil && listed.Module != nil:
			modules = append(modules, describeModule(listed.Module))
		}
	}
	slices.Sort(modules)
	return slices.Compact(modules)
}

func describeModule(module *packages.Module) string {
	described := strings.TrimSpace(module.Path + " " + module.Version)
	switch replacement := module.Replace; {
	case replacement == nil:
		return described
	case replacement.Version == "":
		return described + ", replaced by a folder"
	default:
		return described + ", replaced by " + replacement.Path + " " + replacement.Version
	}
}

// docOf returns the doc comment of a job's entry, as plain text.
func docOf(loaded *load.Package, job *load.Job) string {
	name := loaded.Program.Fset.PositionFor(job.Function.Pos(), false).Filename
	const mode = parser.ParseComments | parser.SkipObjectResolution
	file, err := parser.ParseFile(token.NewFileSet(), "", loaded.Texts[onDisk(loaded, name)], mode)
	if err != nil {
		return ""
	}
	return cmp.Or(load.Declaration(file, job.Entry), &ast.FuncDecl{}).Doc.Text()
}

// sourcesOf lists the functions that perhaps only nauxflow calls.
func sourcesOf(job *load.Job) []string {
	if job.StandAlone {
		return nil
	}
	return append([]string{job.Callee()}, job.Constructors()...)
}
