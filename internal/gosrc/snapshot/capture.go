package snapshot

import (
	"go/ast"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/nauxflow/nauxflow/internal/gosrc/lazy"
	"github.com/nauxflow/nauxflow/internal/gosrc/load"
)

// Only the compiler knows how it laid out a closure. It says so in full for a package
// that it does not optimize: the debugging information has each variable's offset, and
// its remarks say whether that holds a copy or an address. So when a snapshot meets a
// closure, the helper program is built again with its package left plain.

// plainFlags are the compiler's flags for such a package.
const plainFlags = "-N -l -m=2"

// A captureRemark is what the compiler said of a variable that a closure captures.
type captureRemark struct {
	line      int
	byAddress bool
}

// A capturedName is a variable's name, in a file that is named by its package's path and its base name. After
// a //line comment, the base name is the comment's.
type capturedName struct{ file, name string }

var captureLine = lazy.Pattern(`([^/\\]+?):(\d+)(?::\d+)?: .* capturing by (value|ref): (\S+) `)

// captureRemarks reads what go build printed.
func captureRemarks(printed string) map[capturedName][]captureRemark {
	remarks := map[capturedName][]captureRemark{}
	packagePath := ""
	for line := range strings.Lines(printed) {
		if heading, ok := strings.CutPrefix(line, "# "); ok {
			packagePath = strings.TrimSpace(heading)
		}
		if !strings.Contains(line, " capturing by ") {
			continue
		}
		if match := captureLine().FindStringSubmatch(line); match != nil {
			key := capturedName{path.Join(packagePath, match[1]), match[4]}
			number, _ := strconv.Atoi(match[2])
			remarks[key] = append(remarks[key], captureRemark{number, match[3] == "ref"})
		}
	}
	return remarks
}

// freeVariables returns the variables of enclosing functions that a literal uses.
func freeVariables(literal load.Body) []*types.Var {
	var free []*types.Var
	for node := range ast.Preorder(literal.Node) {
		identifier, _ := node.(*ast.Ident)
		variable, ok := literal.Info.Uses[identifier].(*types.Var)
		if !ok || variable.IsField() || variable.Kind() == types.PackageVar || slices.Contains(free, variable) {
			continue
		}
		if !literal.Holds(variable.Pos()) {
			free = append(free, variable)
		}
	}
	return free
}

// locate says where a compiled closure keeps a variable, if that can be told.
func (s *subject) locate(variable *types.Var, compiled *compiledFunction) (capturedVariable, bool) {
	captured := capturedVariable{name: variable.Name(), t: variable.Type()}
	var found bool
	captured.offset, found = compiled.captured["&"+variable.Name()]
	if !found {
		// One that the closure loads into a variable of its own is a copy.
		captured.offset, found = compiled.captured[variable.Name()]
		return captured, found || s.layouts.of(variable.Type()).size == 0
	}
	fset := s.source.Program.Fset
	declared := fset.Position(variable.Pos())
	// The variable of a type switch is placed at its clause, which is its scope.
	first, last := declared.Line, declared.Line
	if scope := variable.Parent(); !scope.Contains(variable.Pos()) {
		first, last = fset.Position(scope.Pos()).Line, fset.Position(scope.End()).Line
	}
	answers := map[bool]bool{}
	file := path.Join(variable.Pkg().Path(), filepath.Base(declared.Filename))
	for _, remark := range s.program.remarks[capturedName{file, variable.Name()}] {
		if first <= remark.line && remark.line <= last {
			answers[remark.byAddress] = true
		}
	}
	captured.byAddress = answers[true]
	return captured, len(answers) == 1
}
