package used

import (
	"bytes"
	"cmp"
	"fmt"
	"go/types"
	"go/version"
	"maps"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/nauxflow/nauxflow/diag"
	"github.com/nauxflow/nauxflow/internal/gosrc/golowered"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
	"github.com/nauxflow/nauxflow/internal/gostale"
)

// An inputList gathers, for the test of one generated file, what one of its functions was made from.
type inputList struct {
	source *load.Package
	job    *load.Job
	used   []Declaration
	test   *gostale.Test
	// index and sought are made when they are first needed.
	index  *declarationIndex
	sought map[string]bool
}

// mostFollowed is how many variables of other modules a test follows one by one. Past that it would take too long,
// and watches instead all the code that could reach them.
const mostFollowed = 16

// AddInputs adds to a generated file's test the Go code that a job's function was made from, the versions
// of the modules that hold it, and the files that it embeds. used is what [By] or [Called] gives.
func AddInputs(
	p *load.Package, test *gostale.Test, job *load.Job, lowered *golowered.Specialization, used []Declaration,
) error {
	l := &inputList{source: p, job: job, test: test, used: throughStubs(p, used)}
	byPackage := map[string][]Declaration{}
	for _, declared := range l.used {
		if !declared.Standard {
			byPackage[declared.Package] = append(byPackage[declared.Package], declared)
		}
	}
	// The source package is the last, and is listed first.
	for _, source := range slices.Backward(p.Sources) {
		if declarations := byPackage[source.Path]; declarations != nil {
			if err := checkUnchanged(p, declarations); err != nil {
				return err
			}
			l.addPackage(source.Path, declarations)
		}
	}
	l.addCopiedStandard(lowered)
	return nil
}

// throughStubs puts, in the place of each generated function of the package, what that stands for.
// The order does not depend on the files.
func throughStubs(p *load.Package, used []Declaration) []Declaration {
	var all []Declaration
	followed := map[*load.Job]bool{}
	for left := slices.Clone(used); len(left) > 0; left = left[1:] {
		declared := left[0]
		at := slices.IndexFunc(p.Jobs, func(other *load.Job) bool {
			isItsName := declared.Name == other.Func || other.Keyed && declared.Name == other.Func+"Keys"
			return other.NeedsStub() && declared.Package == p.Root.PkgPath && isItsName
		})
		if at < 0 {
			all = append(all, declared)
		} else if other := p.Jobs[at]; declared.Early && !followed[other] {
			followed[other] = true
			for _, name := range append(other.Constructors(), other.Entry) {
				left = append(left, ToMake(p, name)...)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Declaration) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// checkUnchanged refuses if a file was edited during the run, since the test would take the edit for the original.
func checkUnchanged(p *load.Package, declarations []Declaration) error {
	checked := map[string]bool{}
	for _, declared := range declarations {
		path := p.Path(declared.File)
		before, isSource := p.Texts[path]
		if !isSource || checked[path] {
			continue
		}
		checked[path] = true
		if now, _ := p.ReadFile(path); !bytes.Equal(before, now) {
			return diag.New("SourceChanged", "%s changed while nauxflow ran", path).Try("generate again")
		}
	}
	return nil
}

func (l *inputList) add(what string, kind gostale.Kind, args ...string) {
	l.test.Inputs = append(l.test.Inputs, gostale.Input{What: what, Kind: kind, Args: args})
}

func (l *inputList) folder() string { return filepath.Dir(l.job.File) }

func (l *inputList) isInOwnModule(path string) bool {
	module, own := l.source.Listed[path].Module, l.source.Root.Module
	return module != nil && own != nil && module.Path == own.Path
}

// place says how the test finds a package. Where another module is depends on the machine.
func (l *inputList) place(path string) string {
	if l.isInOwnModule(path) {
		return gostale.RelativeFolder(l.folder(), l.source.Listed[path].Dir)
	}
	return gostale.RelativeFolder(l.folder(), l.source.Folder) + ":" + path
}

// describe names a declaration for the user.
func (l *inputList) describe(declared Declaration) string {
	keyword := "func"
	switch declared.Object.(type) {
	case *types.Const:
		keyword = "const"
	case *types.TypeName:
		keyword = "type"
	case *types.Var:
		keyword = "var"
	}
	if declared.Package == l.source.Root.PkgPath {
		return keyword + " " + declared.Name
	}
	return fmt.Sprintf("%s %s.%s", keyword, declared.Object.Pkg().Name(), declared.Name)
}

// addPackage adds what was used of one package. That of another module is one input, to keep the test short.
func (l *inputList) addPackage(path string, declarations []Declaration) {
	place, isOwn := l.place(path), l.isInOwnModule(path)
	followsEach := isOwn || l.countForeignVariables() <= mostFollowed
	var together []string
	for _, declared := range declarations {
		switch {
		case declared.Name == "init" || declared.Name == "_":
			l.addInitializer(declared)
		case declared.TypeOnly:
			l.add("the type of "+l.describe(declared), gostale.VariableType, place, declared.Name)
		case isOwn:
			l.add(l.describe(declared), gostale.Code, place, declared.Name)
		default:
			together = append(together, declared.Name)
		}
		if isUsedVariable(declared) {
			if followsEach {
				l.addWriters(declared)
			}
			l.addEmbedded(declared)
		}
	}
	if !followsEach && slices.ContainsFunc(declarations, isUsedVariable) {
		args := append([]string{"*", "none", place}, l.placesThatMayWrite(path, nil)...)
		l.add("code that may set a variable of "+path, gostale.Writers, args...)
	}
	if together != nil {
		l.add("the code that was used of "+path, gostale.Code, append([]string{place}, slices.Compact(together)...)...)
	}
	l.addMethods(path, declarations)
	l.addGoLine(path, declarations)
	if own := l.source.Root.Module; !isOwn && own != nil {
		module := l.source.Listed[path].Module.Path
		goMod := gostale.Relative(l.folder(), filepath.Join(own.Dir, "go.mod"))
		l.add("the version of "+module, gostale.Version, goMod, module)
	}
}

// addInitializer covers an init function, which has no name to be found by. It counts as a writer of the variables
// that it sets in its own package. For those of another, it is found by the functions there that it calls.
func (l *inputList) addInitializer(declared Declaration) {
	for _, object := range mentionsIn(declared.Node, declared.Info) {
		function, isFunction := object.(*types.Func)
		if !isFunction || function.Pkg() == nil || function.Pkg().Path() == declared.Package {
			continue
		}
		if l.source.Listed[function.Pkg().Path()].Module != nil {
			what := fmt.Sprintf("the calls of %s.%s in %s", function.Pkg().Name(), function.Name(), declared.Package)
			l.add(what, gostale.Writers, "."+function.Name(), "none", l.place(declared.Package))
		}
	}
}

// isUsedVariable reports whether a declaration is a variable whose value was used.
func isUsedVariable(declared Declaration) bool {
	_, isVariable := declared.Object.(*types.Var)
	return isVariable && !declared.TypeOnly && declared.Name != "_"
}

func (l *inputList) countForeignVariables() (count int) {
	for _, declared := range l.used {
		if isUsedVariable(declared) && !declared.Standard && !l.isInOwnModule(declared.Package) {
			count++
		}
	}
	return count
}

// addWriters watches for new code that changes a variable whose value was used.
func (l *inputList) addWriters(variable Declaration) {
	args := []string{variable.Name, l.readOnlyPaths(variable.Object.Type()), l.place(variable.Package)}
	args = append(args, l.placesThatMayWrite(variable.Package, l.packagesGiven(variable.Object))...)
	l.add("code that may set "+l.describe(variable), gostale.Writers, args...)
}

// placesThatMayWrite says where else to look for writes to a package's variables: in the packages of this module that
// import it, and in those to which a reference may be passed.
func (l *inputList) placesThatMayWrite(path string, passedTo map[string]bool) (places []string) {
	for _, source := range l.source.Sources {
		imports := l.source.Listed[source.Path].Imports[path] != nil
		mayMention := (imports || source.Path == l.source.Root.PkgPath) && l.isInOwnModule(source.Path)
		if (mayMention || passedTo[source.Path]) && source.Path != path {
			places = append(places, l.place(source.Path))
		}
	}
	return places
}

// addGoLine watches the go line of a package's module, if the meaning of a loop that was used may depend on it.
func (l *inputList) addGoLine(path string, declarations []Declaration) {
	listed := l.source.Listed[path]
	if listed.Module == nil || listed.Module.Dir == "" || !slices.ContainsFunc(declarations, mayKeepLoopVariable) {
		return
	}
	goMod := filepath.Join(listed.Module.Dir, "go.mod")
	place, file := l.place(path), gostale.Relative(listed.Dir, goMod)
	if l.isInOwnModule(path) {
		place, file = ".", gostale.Relative(l.folder(), goMod)
	}
	l.add("the go line in the go.mod of "+listed.Module.Path, gostale.LoopVariables, place, file)
}

// addEmbedded adds the files that a variable embeds, if it does.
func (l *inputList) addEmbedded(variable Declaration) {
	at := slices.IndexFunc(l.source.Embeddings, func(e load.Embedding) bool {
		return e.PackagePath == variable.Package && e.Variable == variable.Name
	})
	if at < 0 {
		return
	}
	e, place := l.source.Embeddings[at], l.place(variable.Package)
	namesMatter := !slices.Equal(e.Patterns(), e.Files)
	for _, name := range e.Files {
		path := filepath.Join(e.Folder, name)
		switch {
		case gostale.IsPrivate(path, l.job.File):
			namesMatter = false
			l.test.Unwatched = append(l.test.Unwatched, name+", which git ignores")
		case !l.source.DiffersInHelper(path) && !gostale.IsGenerated(path):
			l.add(fmt.Sprintf("%s, which %s embeds", name, l.describe(variable)), gostale.RawFile, place, name)
		}
	}
	if namesMatter {
		var globs gostale.Globs
		for _, pattern := range e.Patterns() {
			globs.AddEmbedded(pattern)
		}
		l.test.Inputs = append(l.test.Inputs, globs.Input("which files "+l.describe(variable)+" embeds", place))
	}
}

// addCopiedStandard adds the functions of the standard library whose code was lowered, so that a patch release which
// corrects one is noticed. Another release of Go writes them differently, but promises that they do the same.
func (l *inputList) addCopiedStandard(lowered *golowered.Specialization) {
	lines := map[string][]int{}
	for _, function := range lowered.Functions {
		for _, position := range function.Terms {
			lines[position.File] = append(lines[position.File], position.Line)
		}
	}
	names, fset := map[string][]string{}, l.source.Program.Fset
	for _, declared := range l.used {
		_, isFunction := declared.Object.(*types.Func)
		if !declared.Standard || !isFunction || declared.Node == nil || !isPortable(l.source, declared) {
			continue
		}
		first := fset.PositionFor(declared.Node.Pos(), false).Line
		last := fset.PositionFor(declared.Node.End(), false).Line
		if slices.ContainsFunc(lines[declared.File], func(line int) bool { return first <= line && line <= last }) {
			names[declared.Package] = append(names[declared.Package], declared.Name)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(names)) {
		l.test.Inputs = append(l.test.Inputs, gostale.Input{
			What: "the code that was copied from Go's " + path, Kind: gostale.Code,
			Args:    append([]string{l.place(path)}, slices.Compact(names[path])...),
			Release: version.Lang(l.source.Request().GoVersion),
		})
	}
}

// isPortable reports whether every machine has a declaration of the standard library, as far as its file tells.
func isPortable(p *load.Package, declared Declaration) bool {
	text, _ := p.ReadFile(p.Path(declared.File))
	base := path.Base(declared.File)
	isForOneMachine := strings.Contains(base, "_"+runtime.GOOS) || strings.Contains(base, "_"+runtime.GOARCH)
	isInternal := strings.HasPrefix(declared.Package, "internal/") || strings.HasPrefix(declared.Package, "vendor/")
	return !isForOneMachine && !isInternal && !bytes.Contains(text, []byte("\n//go:build "))
}
