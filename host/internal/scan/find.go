package scan

import (
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/host/internal/scan/steering"
	"github.com/nauxflow/nauxflow/host/internal/text"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// This file finds the candidates. A candidate is the function where a constant first meets the code that interprets
// it. Its callers would gain nothing more, and its callees see only a parameter.

// leastForLibrary is the fewest branches that count as an interpreter where one loop is no sign of one: for a constant
// string, and for a table of a dependency's.
const leastForLibrary = 8

// findings are what a scan knows so far.
type findings struct {
	survey   *load.Survey
	analysis *steering.Analysis
	file     *pipelineFile
	// entries has each function of the scanned packages that could be specialized, and candidates those of them
	// that interpret something constant.
	entries, candidates []*entry
	entryOf             map[*ssa.Function]*entry
	// assigned has the variables and parameters that the scanned code writes other than in init.
	assigned map[ssa.Value]bool
	// stacks is nil if there is no profile.
	stacks []stack
}

// An entry is a function that a specialization block can name.
type entry struct {
	Function
	code *ssa.Function
	pkg  *packages.Package
	// constants are its readings of variables and constant strings, and parameters its other readings.
	constants, parameters []steering.Reading
	// stacks are the samples that it spends interpreting its constants, from its own frame on.
	stacks []stack
	// worth is the share of those, or with no profile, the number of branches.
	worth float64
	// freezable has those of its variables that a trial did not fold, though they may well be constant.
	freezable []golowered.Unfolded
}

func find(survey *load.Survey, file *pipelineFile) *findings {
	f := &findings{
		survey: survey, analysis: steering.New(survey.Program), file: file,
		entryOf: map[*ssa.Function]*entry{}, assigned: map[ssa.Value]bool{},
	}
	for _, pkg := range survey.Matched {
		for _, function := range f.analysis.Functions(survey.Program.Package(pkg.PkgPath).Types) {
			for _, root := range f.analysis.Written(function) {
				f.assigned[root] = true
			}
			if f.canBeEntry(function) {
				e := f.newEntry(pkg, function)
				f.entries, f.entryOf[function] = append(f.entries, e), e
			}
		}
	}
	for _, e := range f.entries {
		f.read(e)
		if e.constants != nil {
			f.candidates = append(f.candidates, e)
		}
	}
	return f
}

// canBeEntry leaves out what cannot be named, what runs once, and what nauxflow has written itself.
func (f *findings) canBeEntry(function *ssa.Function) bool {
	isMain := function.Name() == "main" && function.Pkg.Pkg.Name() == "main" && function.Signature.Recv() == nil
	return !isMain && function.Name() != "_" && function.TypeParams().Len() == 0 &&
		!f.survey.IsGenerated(f.survey.Program.PlaceOf(function.Pos()).File)
}

func (f *findings) newEntry(pkg *packages.Package, function *ssa.Function) *entry {
	at := f.survey.Program.Fset.PositionFor(function.Pos(), false)
	e := &entry{code: function, pkg: pkg, Function: Function{
		Package: pkg.PkgPath, Source: sourceOf(pkg.Dir), Entry: entryName(function),
		Place: diag.Place{File: shown(f.survey.Path(at.Filename)), Line: at.Line}, Reasons: diag.List{},
	}}
	e.Declared = f.file.specOf(pkg.Dir, e.Entry) != nil
	return e
}

func (f *findings) read(e *entry) {
	for _, reading := range f.analysis.Readings(e.code) {
		if _, isParameter := reading.Root.(*ssa.Parameter); isParameter {
			e.parameters = append(e.parameters, reading)
		} else if f.mayBeConstant(reading) {
			e.constants = append(e.constants, reading)
		}
	}
	slices.SortFunc(e.parameters, func(a, b steering.Reading) int { return int(a.Root.Pos() - b.Root.Pos()) })
	const deepest = 3
	e.constants = append(e.constants, f.inherited(e.code, deepest, map[*ssa.Function]bool{})...)
	for _, reading := range e.constants {
		e.worth += float64(reading.Weight())
		if name := e.nameOf(reading.Root); !slices.Contains(e.Static, name) {
			e.Static = append(e.Static, name)
		}
	}
}

// mayBeConstant leaves out what a dependency exports: that is never shown constant, and is not the user's to promise.
func (f *findings) mayBeConstant(reading steering.Reading) bool {
	switch root := reading.Root.(type) {
	case *ssa.Global:
		path := root.Pkg.Pkg.Path()
		return !reading.Writes && (!token.IsExported(root.Name()) || f.survey.IsOwn(path) || f.survey.IsStandard(path))
	case *ssa.Const:
		return reading.Weight() >= leastForLibrary
	}
	return false
}

// inherited returns the readings of the callees that cannot be entries themselves: generic functions, and those of
// dependencies. A function that calls a dependency's parser thus stands for that parser's regexp.
func (f *findings) inherited(caller *ssa.Function, depth int, seen map[*ssa.Function]bool) (all []steering.Reading) {
	for _, callee := range f.analysis.Callees(caller) {
		if depth == 0 || seen[callee] || !f.passesOn(callee) {
			continue
		}
		seen[callee] = true
		readings := slices.DeleteFunc(f.analysis.Readings(callee), func(reading steering.Reading) bool {
			_, isVariable := reading.Root.(*ssa.Global)
			return !isVariable || !f.mayBeConstant(reading) || reading.Weight() < leastForLibrary
		})
		for _, reading := range append(readings, f.inherited(callee, depth-1, seen)...) {
			reading.Step = &steering.Step{Function: caller, Next: []*steering.Step{reading.Step}}
			all = append(all, reading)
		}
	}
	return all
}

func (f *findings) passesOn(callee *ssa.Function) bool {
	if callee.Pkg == nil || f.survey.IsStandard(callee.Pkg.Pkg.Path()) {
		return false
	}
	return !f.survey.IsOwn(callee.Pkg.Pkg.Path()) || callee.TypeParams().Len() > 0
}

// nameOf shows a root as the entry's package would write it.
func (e *entry) nameOf(root ssa.Value) string {
	if literal, isLiteral := root.(*ssa.Const); isLiteral {
		return strconv.Quote(text.Cut(constant.StringVal(literal.Value), 40))
	}
	if owner := root.(*ssa.Global).Pkg; owner != e.code.Pkg {
		return owner.Pkg.Name() + "." + root.Name()
	}
	return root.Name()
}

// declaredIn returns the function whose declaration holds a function literal, or the function itself.
func declaredIn(function *ssa.Function) *ssa.Function {
	for function.Parent() != nil {
		function = function.Parent()
	}
	return function
}

// entryName returns "Name" or "Type.Method".
func entryName(function *ssa.Function) string {
	function = declaredIn(function)
	receiver := function.Signature.Recv()
	if receiver == nil {
		return function.Name()
	}
	if named := namedType(receiver.Type()); named != nil {
		return named.Obj().Name() + "." + function.Name()
	}
	return function.Name()
}

// namedType returns the declared type that t is or points to, or nil.
func namedType(t types.Type) *types.Named {
	if pointer, isPointer := types.Unalias(t).(*types.Pointer); isPointer {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

// fullName is a function's name in a [stack].
func fullName(function *ssa.Function) string {
	if function.Pkg == nil {
		return function.String()
	}
	return function.Pkg.Pkg.Path() + "." + entryName(function)
}

// shown shortens a path that is below the working folder.
func shown(path string) string {
	if relative := fromWorkingFolder(path); filepath.IsLocal(relative) {
		return relative
	}
	return path
}

func fromWorkingFolder(path string) string {
	working, _ := os.Getwd()
	if relative, err := filepath.Rel(working, path); err == nil {
		return relative
	}
	return path
}

// sourceOf returns a package's folder as [File] would name it.
func sourceOf(folder string) string {
	relative := fromWorkingFolder(folder)
	if relative != "." && filepath.IsLocal(relative) {
		return "./" + filepath.ToSlash(relative)
	}
	return filepath.ToSlash(relative)
}
