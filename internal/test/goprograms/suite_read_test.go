package goprograms_test

import (
	"fmt"
	"go/ast"
	"go/build"
	goimporter "go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nauxflow/nauxflow/internal/test/testenv"
)

// This file reads the programs of the Go installation's test folder, so that many can share one package.

// A suiteProgram is a file that starts with "// run".
type suiteProgram struct {
	// path is within the test folder.
	path, source string
	syntax       *ast.File
	// shown has the package-level names that it expects to see printed, which must stay as they are.
	shown []string
}

type suite struct {
	*testing.T
	files    *token.FileSet
	importer types.Importer
	programs []suiteProgram
}

func readSuite(t *testing.T) *suite {
	root := strings.TrimSpace(string(testenv.Must(exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output())(t)))
	folder := filepath.Join(root, "test")
	s := &suite{T: t, files: token.NewFileSet(), importer: goimporter.Default()}
	err := filepath.WalkDir(folder, func(file string, found fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case filepath.Ext(file) == ".dir":
			return fs.SkipDir
		case filepath.Ext(file) == ".go" && !found.IsDir():
			s.consider(folder, testenv.Must(filepath.Rel(folder, file))(t))
		}
		return nil
	})
	if err != nil {
		t.Skipf("this Go installation has no test folder to read: %v", err)
	}
	return s
}

func (s *suite) consider(folder, name string) {
	source := string(testenv.Read(s, folder, name))
	if first, _, _ := strings.Cut(source, "\n"); strings.TrimSpace(first) != "// run" {
		return
	}
	isBuilt, err := build.Default.MatchFile(filepath.Split(filepath.Join(folder, name)))
	testenv.Check(s, err)
	syntax := testenv.Must(parser.ParseFile(s.files, name, source, parser.SkipObjectResolution))(s)
	if isBuilt && !isConcurrent(syntax) && !startsOtherPrograms(syntax) {
		s.programs = append(s.programs, suiteProgram{filepath.ToSlash(name), source, syntax, shownNames(source)})
	}
}

var qualifiedName = regexp.MustCompile(`\bmain\.(?:\(\*)?(\w+)`)

func shownNames(source string) (names []string) {
	for _, match := range qualifiedName.FindAllStringSubmatch(source, -1) {
		if match[1] != "main" && types.Universe.Lookup(match[1]) == nil {
			names = append(names, match[1])
		}
	}
	return names
}

func (p suiteProgram) imports() string {
	var paths []string
	for _, imported := range p.syntax.Imports {
		paths = append(paths, imported.Path.Value)
	}
	slices.Sort(paths)
	return strings.Join(paths, " ")
}

func (p suiteProgram) clashesWith(other suiteProgram) bool {
	return slices.ContainsFunc(p.shown, func(name string) bool { return slices.Contains(other.shown, name) }) ||
		p.hasDotImport() && len(other.shown) > 0 || other.hasDotImport() && len(p.shown) > 0
}

func (p suiteProgram) hasDotImport() bool {
	return slices.ContainsFunc(p.syntax.Imports, func(i *ast.ImportSpec) bool { return i.Name.String() == "." })
}

// inBatches puts programs with like imports together, as each entry pays for all those of its package.
func inBatches(programs []suiteProgram, size int) (batches [][]suiteProgram) {
	byImports := func(a, b suiteProgram) int { return strings.Compare(a.imports(), b.imports()) }
	for _, p := range slices.SortedStableFunc(slices.Values(programs), byImports) {
		i := slices.IndexFunc(batches, func(batch []suiteProgram) bool {
			return len(batch) < size && !slices.ContainsFunc(batch, p.clashesWith)
		})
		if i < 0 {
			i, batches = len(batches), append(batches, nil)
		}
		batches[i] = append(batches[i], p)
	}
	return batches
}

func isConcurrent(file *ast.File) bool {
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.GoStmt, *ast.ChanType, *ast.SelectStmt, *ast.SendStmt:
			return true
		case *ast.UnaryExpr:
			if node.Op == token.ARROW {
				return true
			}
		}
	}
	return false
}

// startsOtherPrograms finds the tests of the go command and of cgo, whose real subject is not in the file.
func startsOtherPrograms(file *ast.File) bool {
	for _, imported := range file.Imports {
		if name := imported.Path.Value; name == `"os/exec"` || name == `"C"` || name == `"runtime/cgo"` {
			return true
		}
	}
	return false
}

var notInNames = regexp.MustCompile(`\W`)

// suffix ends each of the program's package-level names.
func (p suiteProgram) suffix() string {
	return "_" + notInNames.ReplaceAllString(strings.TrimSuffix(p.path, path.Ext(p.path)), "_")
}

// renamed returns a program's source with its suffix on its package-level names, main among them.
// Local names that are spelled alike get it too, and so do the fields that embed a renamed type.
func (s *suite) renamed(p suiteProgram) (string, error) {
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	checked, err := (&types.Config{Importer: s.importer}).Check("main", s.files, []*ast.File{p.syntax}, info)
	if err != nil {
		return "", fmt.Errorf("checking %s: %w", p.path, err)
	}
	var text strings.Builder
	copied := 0
	for node := range ast.Preorder(p.syntax) {
		name, isName := node.(*ast.Ident)
		if !isName || name == p.syntax.Name || checked.Scope().Lookup(name.Name) == nil ||
			slices.Contains(p.shown, name.Name) {
			continue
		}
		if object := info.ObjectOf(name); object == nil || object.Pkg() == checked && !isPlainMember(object) {
			end := s.files.File(name.Pos()).Offset(name.End())
			text.WriteString(p.source[copied:end] + p.suffix())
			copied = end
		}
	}
	return text.String() + p.source[copied:], nil
}

func isPlainMember(object types.Object) bool {
	switch object := object.(type) {
	case *types.Var:
		return object.IsField() && !object.Embedded()
	case *types.Func:
		return object.Signature().Recv() != nil
	}
	return false
}
